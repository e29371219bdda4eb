// What was signed, as a file that holds its own signature shows it.

#ifndef LEAFKEEP_CLI_AUDIT_CARRIED_MESSAGES_H_
#define LEAFKEEP_CLI_AUDIT_CARRIED_MESSAGES_H_

#include <string>
#include <string_view>
#include <vector>

#include "cli/shell/files.h"

namespace leafkeep::cli {

struct CarriedMessage {
  std::string how;        // Such as "the digest of this wolfBoot image".
  Bytes bytes;            // The message.
  std::string_view hash;  // If it is a digest, which ECDSA signs as such.
  std::string caveat;     // A sentence on what a match would not show.
};

// Of a wolfBoot or MCUboot image, a RAUC bundle, or a large CMS or an attached COSE signature. An
// image's digest is computed anew, so an altered image matches nothing.
absl::StatusOr<std::vector<CarriedMessage>> MessagesCarriedBy(const InputFile& file);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_CARRIED_MESSAGES_H_
