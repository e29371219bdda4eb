#include "core/algorithm.h"

#include "core/signer.h"

namespace leafkeep {

bool Algorithm::Verify(View public_key, View message, View signature) const {
  const std::unique_ptr<Digester> digester = StartVerify(public_key, signature);
  if (digester == nullptr) return false;
  digester->Update(message);
  return VerifyDigest(public_key, digester->Finish(), signature);
}

absl::StatusOr<std::unique_ptr<Signer>> Algorithm::NewSigner(Secret secret,
                                                             Derivation derivation) const {
  if (secret.size() != info_.secret_size) {
    return Error(Reason::kBadRequest, "a secret for ", info_.name, " has ", info_.secret_size,
                 " bytes, not ", secret.size(), ". Check the algorithm and the format.");
  }
  if (!TakesSecret(secret.view())) {
    return Error(Reason::kBadRequest, "the secret is out of range for ", info_.name,
                 ". Check the algorithm and the format.");
  }
  if (!Supports(derivation)) {
    return Error(Reason::kBadRequest, info_.name, " has no such key derivation.");
  }
  return MakeSigner(std::move(secret), derivation);
}

}  // namespace leafkeep
