// Has a certificate, a CRL or an envelope signed, and writes it.

#ifndef LEAFKEEP_CLI_COMMANDS_SIGN_DRAFT_H_
#define LEAFKEEP_CLI_COMMANDS_SIGN_DRAFT_H_

#include <string>
#include <vector>

#include "cli/shell/session.h"
#include "client/remote_key.h"
#include "formats/pki/draft.h"

namespace leafkeep::cli {

pki::Signatory SignatoryOf(Session& session, const RemoteKey& key);

struct Delivery {
  std::string path;
  bool binary;                      // Otherwise PEM.
  std::vector<std::string> inputs;  // Paths that the output must not replace.
  std::string request_id;
  Labels labels;
  std::string file_name;  // For approvers.
};

// Spends a leaf, after the last check.
absl::StatusOr<Exit> SignDraft(Session& session, const RemoteKey& key, const pki::Draft& draft,
                               const Delivery& delivery);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_SIGN_DRAFT_H_
