#include "cli/audit/export_signature.h"

#include "cli/commands/file_source.h"
#include "companions/ecdsa.h"
#include "core/verifier.h"
#include "formats/signature.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

constexpr std::string_view kHash = "sha512";

bool SignsDigest(const Algorithm& algorithm, const InputFile& file) {
  return algorithm.info().family->usage == Usage::kStateless && file.size() > kMaxMessageSize &&
         !companions::IsEcdsa(algorithm.info());
}

}  // namespace

absl::StatusOr<client::Signature> SignExport(const client::RemoteKey& key, const InputFile& file) {
  if (!SignsDigest(key.algorithm(), file)) return key.Sign(FileSource(file));
  ASSIGN_OR_RETURN(const Bytes digest, file.Digest(kHash));
  return key.Sign(digest);
}

absl::StatusOr<bool> VerifyExport(const Registry& registry, const InputFile& file,
                                  const ExportSigner& signer) {
  ASSIGN_OR_RETURN(const Bytes key_file, ReadFile(signer.public_key, "the public key"));
  ASSIGN_OR_RETURN(const Bytes signature_file,
                   ReadFile(signer.signature, "the export's signature"));
  ASSIGN_OR_RETURN(
      const formats::KeyAndSignature read,
      formats::ReadKeyAndSignature(registry, signer.algorithm, key_file, signature_file));
  Verifier verifier(*read.algorithm, read.public_key, read.signature.bytes);
  if (SignsDigest(*read.algorithm, file)) {
    ASSIGN_OR_RETURN(const Bytes digest, file.Digest(kHash));
    return std::move(verifier).Finish(digest).valid;
  }
  RETURN_IF_ERROR(file.Read("Verifying", [&](View piece) {
    verifier.Update(piece);
    return absl::OkStatus();
  }));
  return std::move(verifier).Finish().valid;
}

}  // namespace leafkeep::cli
