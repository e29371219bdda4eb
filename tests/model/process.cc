#include "tests/model/process.h"

#include <string>

#include "storage/keys/new_version.h"
#include "storage/ledger/batch.h"
#include "tests/model/toy.h"

namespace leafkeep::model {

absl::StatusOr<Signature> Process::Sign(const VersionRef& ref, int message) {
  const std::string text = absl::StrCat(message);
  const SpendRequest request{
      .ref = ref, .message = ToBytes(AsView(text)), .caller = kCaller, .request_id = text};
  ASSIGN_OR_RETURN(const VersionCache::Resolved resolved, versions.Resolve(ref));
  const OpenVersion& key = *resolved.key;
  RETURN_IF_ERROR(key.CheckUsable());
  ASSIGN_OR_RETURN(const Claim claim, Claim::For(key, request));
  Breaker breaker;  // A new one never pauses.
  absl::StatusOr<BatchResult> result =
      CommitBatch(operations, resolved.key, breaker, {&request, 1}, {&claim, 1});
  if (!result.ok() || result->stale) versions.Forget(ref);
  RETURN_IF_ERROR(result.status());
  if (result->stale) return Sign(ref, message);
  ASSIGN_OR_RETURN(const Allotted allotted, result->outcomes.front());

  Signature signature{key.ref.version, std::string(AsText(key.public_key))};
  if (key.usage() == Usage::kStateful) signature.leaf = allotted.leaf;
  if (const uint64_t under = LeavesPerTopLeaf(*key.signer); under > 1) {
    signature.top_leaf = allotted.leaf / under;
    signature.lower_tree = absl::StrCat(under);
  }
  return signature;
}

absl::Status Process::Generate(int64_t id) {
  ASSIGN_OR_RETURN(VersionSecrets secrets, operations.tables().ReadSecrets(id));
  const Bytes found = ToyPublicKey(**FindToyAlgorithm(secrets.algorithm), secrets.secret.view());
  if (secrets.public_key.empty()) secrets.public_key = found;
  ASSIGN_OR_RETURN(const auto key, versions.Make(secrets));
  if (secrets.public_key != found) return FailGeneration(operations, key, "another public key");
  return FinishGeneration(operations, secrets, key,
                          [](const VersionRow&) { return absl::OkStatus(); });
}

absl::Status Process::Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf) {
  ASSIGN_OR_RETURN(const ConfirmationPlan plan, keys.PlanConfirmation(ref, next_leaf));
  return keys.Confirm(ref, next_leaf, plan.stamps, kCaller).status();
}

}  // namespace leafkeep::model
