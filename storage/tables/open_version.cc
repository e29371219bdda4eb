#include "storage/tables/open_version.h"

namespace leafkeep {

Digest FingerprintOf(const Algorithm& algorithm, View secret) {
  const View seed = secret.first(algorithm.info().seed_size);
  std::array<uint8_t, 8> size;
  StoreBe(seed.size(), size);
  return Sha256Of({Fields("leafkeep fingerprint").bytes(), size, seed});
}

absl::StatusOr<std::shared_ptr<const OpenVersion>> OpenVersion::Make(const VersionSecrets& secrets,
                                                                     const Algorithm& algorithm) {
  const VersionRef ref{secrets.name, secrets.version};
  std::unique_ptr<Signer> signer;
  std::unique_ptr<Signer> checker;
  if (secrets.secret.size() > 0) {
    ASSIGN_OR_RETURN(signer,
                     algorithm.NewSigner(Secret(secrets.secret.view()), secrets.derivation));
    ASSIGN_OR_RETURN(checker,
                     algorithm.NewSigner(Secret(secrets.secret.view()), secrets.derivation));
    if (FingerprintOf(algorithm, secrets.secret.view()) != secrets.fingerprint) {
      return Error(Reason::kStateCorrupt, "the secret of ", Describe(ref),
                   " does not match its fingerprint. Restore the database from a backup.");
    }
  }
  return std::make_shared<const OpenVersion>(
      secrets.id, ref, algorithm, secrets.fingerprint, secrets.public_key, secrets.exportable,
      Tagger(secrets.id, secrets.fingerprint, secrets.tag_key.view()), std::move(signer),
      std::move(checker));
}

Digest OpenVersion::Binding() const {
  if (public_key.empty()) return {};
  return Sha256Of({Fields("leafkeep binding").Add(algorithm.info().name).Add(public_key).bytes()});
}

absl::Status OpenVersion::CheckUsable() const {
  if (signer == nullptr) {
    return Error(Reason::kKeyDestroyed, Describe(ref), " is destroyed. Use another version.");
  }
  if (!halted) return absl::OkStatus();
  return Error(Reason::kSelfCheckFailed, Describe(ref),
               " is stopped on this daemon, which keeps computing a root other than the recorded "
               "one. Use another replica, and have this machine checked before you restart it.");
}

uint64_t LeavesPerTopLeaf(const Signer& signer) {
  return signer.layers() == 1 ? 1 : signer.FirstLeafOf({signer.layers() - 2, 1});
}

Layout LayoutOf(const Signer& signer) {
  if (signer.layers() == 1) return {};
  return {signer.FirstLeafOf({0, 1}), LeavesPerTopLeaf(signer), /*layered=*/true};
}

}  // namespace leafkeep
