// Asking the user before a step that cannot be undone.

#ifndef LEAFKEEP_BASE_COMMAND_CONSENT_H_
#define LEAFKEEP_BASE_COMMAND_CONSENT_H_

#include <string_view>

#include "absl/status/status.h"

namespace leafkeep {

struct Consent {
  // Succeeds with --yes, or if a user at a terminal agrees to what `consequence` describes.
  absl::Status Confirm(std::string_view consequence) const;
  // The same where the user vouches for something. A variable that was set for something else must
  // not say so, so only a --yes that was typed will do.
  absl::Status Vouch(std::string_view question) const;

  bool yes = false;
  bool typed = false;  // On the command line, and not in a variable or a settings file.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_COMMAND_CONSENT_H_
