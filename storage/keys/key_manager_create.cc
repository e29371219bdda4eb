// KeyManager: creating and importing.

#include "storage/acts/act.h"
#include "storage/anchor/anchor.h"
#include "storage/custody/key_report.h"
#include "storage/custody/other_databases.h"
#include "storage/keys/estimate.h"
#include "storage/keys/key_manager.h"
#include "storage/keys/new_version.h"
#include "storage/keys/succession.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

struct Plan {
  const Algorithm* algorithm;
  KeySettings settings;
};

absl::StatusOr<Plan> PlanFor(Custody& custody, const NewKey& key) {
  RETURN_IF_ERROR(CheckKeyName(key.name));
  ASSIGN_OR_RETURN(const Algorithm* algorithm, custody.options.find_algorithm(key.algorithm));
  ASSIGN_OR_RETURN(const KeySettings settings, ChangeSettings({}, key.settings, algorithm->info()));
  if (*settings.anchored && custody.anchor == nullptr) return NoAnchor();
  return Plan{algorithm, settings};
}

absl::Status CheckFree(const std::string& name, const absl::StatusOr<sql::Result>& taken) {
  RETURN_IF_ERROR(taken.status());
  if (taken->empty()) return absl::OkStatus();
  return Error(Reason::kKeyExists, "there is already a key ", name,
               ". Choose another name, or add a version with `leafkeep key rotate`.");
}

absl::Status CheckImport(const Algorithm& algorithm, const ImportedSecret& imported) {
  const AlgorithmInfo& info = algorithm.info();
  RETURN_IF_ERROR(algorithm.NewSigner(Secret(imported.secret.view())).status());
  if (imported.next_leaf > info.capacity) {
    return Error(Reason::kBadRequest, info.name, " has ", info.capacity,
                 " leaves, so the next one cannot be ", imported.next_leaf, ". Check next_leaf.");
  }
  if (!imported.public_key.empty() && imported.public_key.size() != info.public_key_size) {
    return Error(Reason::kBadRequest, "a raw public key of ", info.name, " has ",
                 info.public_key_size, " bytes, not ", imported.public_key.size(),
                 ". Check the algorithm.");
  }
  if (imported.last_signature.empty()) return absl::OkStatus();
  const std::optional<uint64_t> last = algorithm.LeafOf(imported.last_signature);
  if (!last.has_value() || imported.last_signature.size() != info.signature_size) {
    return Error(Reason::kBadRequest, "the last signature is not a stateful signature of ",
                 info.name, ". Check the algorithm, or leave the signature out.");
  }
  if (*last < imported.next_leaf) return absl::OkStatus();
  return Error(Reason::kBadRequest, "the last signature used leaf ", *last,
               ", so next_leaf must be above that.");
}

// All that an import brings. Nothing that is shown or stored gives the secret away.
Subject SubjectOfImport(const Algorithm& algorithm, const ImportedSecret& imported) {
  Subject subject{.fingerprint = FingerprintOf(algorithm, imported.secret.view()),
                  .detail = absl::StrCat(" next_leaf=", imported.next_leaf)};
  if (imported.leaf_limit) absl::StrAppend(&subject.detail, " leaf_limit=", *imported.leaf_limit);
  if (imported.levels_known) absl::StrAppend(&subject.detail, " levels_known=true");
  for (const auto& [name, bytes] : {std::pair("public_key", View(imported.public_key)),
                                    std::pair("last_signature", View(imported.last_signature))}) {
    if (bytes.empty()) continue;
    absl::StrAppend(&subject.detail, " ", name, "_sha256=", ToHex(Sha256Of({bytes})));
  }
  subject.digest = ToBytes(Sha256Of({Fields("leafkeep import").bytes(), imported.secret.view()}));
  return subject;
}

// Without `imported`, the key gets a fresh secret.
absl::Status AddKey(Custody& custody, const NewKey& key, std::optional<ImportedSecret> imported,
                    std::string_view caller) {
  ASSIGN_OR_RETURN(const Plan plan, PlanFor(custody, key));
  const Algorithm& algorithm = *plan.algorithm;
  if (imported) RETURN_IF_ERROR(CheckImport(algorithm, *imported));
  Subject subject = imported ? SubjectOfImport(algorithm, *imported) : Subject();
  subject.ref = {key.name};
  subject.algorithm = algorithm.info().name;
  subject.detail =
      absl::StrCat("algorithm=", subject.algorithm, " ", Describe(plan.settings), subject.detail);

  // An import takes over the secret's mark, if there is one.
  if (imported) RETURN_IF_ERROR(CheckNoOtherDatabase(custody));
  Act act(custody, key.name, imported ? "ImportKey" : "CreateKey", caller);
  sql::Transaction& transaction = act.transaction();
  RETURN_IF_ERROR(LockCreation(custody, transaction));
  RETURN_IF_ERROR(CheckFree(key.name, transaction.Run(SelectTaken(key.name))));
  if (act.approvals_needed() > 0 && (imported || *plan.settings.auto_promote)) {
    RETURN_IF_ERROR(act.Approve(subject));
  }
  ImportedSecret source = imported ? *std::move(imported) : FreshSecret(algorithm);
  RETURN_IF_ERROR(
      DeleteFailed(transaction, key.name, FingerprintOf(algorithm, source.secret.view())));
  RETURN_IF_ERROR(transaction.Run(SaveSettings(key.name, plan.settings)).status());
  ASSIGN_OR_RETURN(LockedVersion added,
                   AddVersion(custody, act, key.name, algorithm, plan.settings, std::move(source)));
  return act.Commit(added, subject.detail,
                    {RecordAutoPromotion(act, key.name, *plan.settings.auto_promote)});
}

}  // namespace

absl::StatusOr<KeyInfo> KeyManager::Create(const NewKey& key, std::string_view caller) {
  RETURN_IF_ERROR(AddKey(custody_, key, std::nullopt, caller));
  custody_.generate_now.Ring();
  return RefreshKey(custody_, key.name);
}

absl::StatusOr<KeyInfo> KeyManager::Import(const NewKey& key, ImportedSecret imported,
                                           std::string_view caller) {
  RETURN_IF_ERROR(AddKey(custody_, key, std::move(imported), caller));
  custody_.generate_now.Ring();
  return RefreshKey(custody_, key.name);
}

absl::StatusOr<VersionInfo> KeyManager::Rotate(const std::string& name, std::string_view caller) {
  ASSIGN_OR_RETURN(const std::optional<uint32_t> version, AddSuccessor(custody_, name, caller));
  return RefreshVersion(custody_, {name, *version});
}

absl::StatusOr<absl::Duration> KeyManager::EstimateCreate(const NewKey& key) {
  ASSIGN_OR_RETURN(const Plan plan, PlanFor(custody_, key));
  RETURN_IF_ERROR(CheckFree(key.name, custody_.database.Run(SelectTaken(key.name))));
  return EstimateGeneration(*plan.algorithm);
}

}  // namespace leafkeep
