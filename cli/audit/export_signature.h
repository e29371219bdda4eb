// The signature of an export. It is an ordinary one of the file, which `leafkeep verify` takes too.
// A stateless key cannot sign a stream, so above 4 MiB it signs the file's SHA-512.

#ifndef LEAFKEEP_CLI_AUDIT_EXPORT_SIGNATURE_H_
#define LEAFKEEP_CLI_AUDIT_EXPORT_SIGNATURE_H_

#include <string>

#include "cli/shell/files.h"
#include "client/remote_key.h"

namespace leafkeep::cli {

absl::StatusOr<client::Signature> SignExport(const client::RemoteKey& key, const InputFile& file);

struct ExportSigner {
  std::string public_key, signature;  // Paths.
  std::string algorithm;              // May be empty.
};
absl::StatusOr<bool> VerifyExport(const Registry& registry, const InputFile& file,
                                  const ExportSigner& signer);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_EXPORT_SIGNATURE_H_
