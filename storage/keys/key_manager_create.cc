// KeyManager: creating and importing.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/request_id.h"
#include "storage/keys/creation.h"
#include "storage/keys/generator.h"
#include "storage/keys/key_manager.h"
#include "storage/keys/new_version.h"
#include "storage/keys/succession.h"
#include "storage/witness/anchor.h"

namespace leafkeep {
namespace {

struct Plan {
  const Algorithm* algorithm;
  KeySettings settings;
};

absl::StatusOr<Plan> PlanFor(Operations& operations, const NewKey& key) {
  RETURN_IF_ERROR(CheckKeyName(key.name));
  ASSIGN_OR_RETURN(const Algorithm* algorithm, operations.options().find_algorithm(key.algorithm));
  ASSIGN_OR_RETURN(const KeySettings settings,
                   moves::ChangeSettings({}, key.settings, algorithm->info()));
  if (*settings.anchored && !operations.witness().HasAnchor()) return NoAnchor();
  return Plan{algorithm, settings};
}

absl::Status CheckFree(Tables& tables, const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, tables.ReadVersions({name}));
  if (std::ranges::all_of(rows, &Standing::failed)) return absl::OkStatus();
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
absl::Status AddKey(Operations& operations, const NewKey& key,
                    std::optional<ImportedSecret> imported, std::string_view caller) {
  ASSIGN_OR_RETURN(const Plan plan, PlanFor(operations, key));
  const auto& [algorithm, settings] = plan;
  if (imported) RETURN_IF_ERROR(CheckImport(*algorithm, *imported));
  Subject subject = imported ? SubjectOfImport(*algorithm, *imported) : Subject();
  subject.ref = {key.name};
  subject.algorithm = algorithm->info().name;
  subject.detail =
      absl::StrCat("algorithm=", subject.algorithm, " ", Describe(settings), subject.detail);
  ASSIGN_OR_RETURN(
      const Creation creation,
      Creation::For(caller, key.request_id, Concat({AsView(subject.detail), subject.digest})));
  Description what{
      .approval = ApprovalNeed::ByEffect(
          {.imports = imported.has_value(), .starts_promoting = *settings.auto_promote}, subject),
      .event = EventOf(imported ? "ImportKey" : "CreateKey", caller, {}, subject.detail),
      .auto_promotes = settings.auto_promote};

  // An import takes over the secret's mark, if there is one.
  if (imported) RETURN_IF_ERROR(operations.CheckNoOtherDatabase());
  ImportedSecret source = imported ? *std::move(imported) : FreshSecret(*algorithm);
  source.made_by = creation.name();
  Operation operation = operations.Begin();
  RETURN_IF_ERROR(operation.LockCreation());
  WritableTables& rows = operation.rows();
  ASSIGN_OR_RETURN(const std::optional<uint32_t> earlier, creation.FindEarlier(rows, key.name));
  if (earlier.has_value()) return operation.Perform({ApprovalNeed::None()});
  RETURN_IF_ERROR(CheckFree(rows, key.name));
  RETURN_IF_ERROR(rows.DeleteFailed(key.name, FingerprintOf(*algorithm, source.secret.view())));
  rows.SaveSettings(key.name, settings);
  RETURN_IF_ERROR(
      AddVersion(operations, operation, key.name, *algorithm, settings, std::move(source), what)
          .status());
  return operation.Perform(std::move(what));
}

}  // namespace

absl::StatusOr<KeyInfo> KeyManager::Create(const NewKey& key, std::string_view caller) {
  RETURN_IF_ERROR(AddKey(operations_, key, std::nullopt, caller));
  return Get(key.name);
}

absl::StatusOr<KeyInfo> KeyManager::Import(const NewKey& key, ImportedSecret imported,
                                           std::string_view caller) {
  RETURN_IF_ERROR(AddKey(operations_, key, std::move(imported), caller));
  return Get(key.name);
}

absl::StatusOr<VersionInfo> KeyManager::Rotate(const std::string& name, std::string_view caller,
                                               std::string_view request_id) {
  ASSIGN_OR_RETURN(const std::optional<uint32_t> version,
                   AddSuccessor(operations_, versions_, name, caller, request_id));
  return reports_.RefreshVersion({name, *version});
}

absl::StatusOr<absl::Duration> KeyManager::EstimateCreate(const NewKey& key) {
  ASSIGN_OR_RETURN(const Plan plan, PlanFor(operations_, key));
  RETURN_IF_ERROR(CheckRequestId(key.request_id));
  RETURN_IF_ERROR(CheckFree(operations_.tables(), key.name));
  return EstimateGeneration(*plan.algorithm);
}

}  // namespace leafkeep
