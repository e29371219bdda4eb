// The CMS and COSE side of `leafkeep sign`. An envelope holds a signature, and may hold its
// content.

#ifndef LEAFKEEP_CLI_COMMANDS_ENVELOPE_H_
#define LEAFKEEP_CLI_COMMANDS_ENVELOPE_H_

#include <string>

#include "cli/commands/sign_draft.h"
#include "cli/shell/files.h"

namespace leafkeep::cli {

// Of content that is held in memory. With its envelope, it still fits kMaxLargeFileSize.
inline constexpr size_t kMaxEnvelopedSize = size_t{240} << 20;
absl::StatusOr<Bytes> ReadEnveloped(const InputFile& content);

struct EnvelopeJob {
  std::string input;               // A path.
  std::string signer_certificate;  // Likewise, for CMS. Without one, it is COSE.
  bool attached;
};
absl::StatusOr<Exit> SignEnvelope(Session& session, const RemoteKey& key, const EnvelopeJob& job,
                                  const Delivery& delivery);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_ENVELOPE_H_
