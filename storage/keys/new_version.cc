#include "storage/keys/new_version.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "storage/custody/lost_versions.h"
#include "storage/rules/import_range.h"

namespace leafkeep {
namespace {

constexpr size_t kTagKeySize = 32;

absl::Status CheckRoomFor(Tables& tables, const Digest& fingerprint) {
  ASSIGN_OR_RETURN(const auto holders, tables.ReadVersions({.fingerprint = fingerprint}));
  // Without its name: the caller may have no right to that key.
  if (!holders.empty()) {
    return Error(Reason::kSecretAlreadyHeld,
                 "this secret is already held as another key, or was held by one that is now "
                 "destroyed. A second "
                 "copy would reuse its leaves: make a new key instead.");
  }
  ASSIGN_OR_RETURN(const int64_t count, tables.CountVersions());
  if (count < kMaxKeyVersions) return absl::OkStatus();
  return Error(Reason::kBadRequest, "this database holds its limit of ", kMaxKeyVersions,
               " key versions. Put further keys in another one.");
}

absl::StatusOr<ImportRange> SafeRangeOf(const Algorithm& algorithm, const ImportedSecret& source) {
  if (source.range_end != 0) return ImportRange{source.next_leaf, algorithm.info().capacity, 1};
  ASSIGN_OR_RETURN(const auto signer, algorithm.NewSigner(Secret(source.secret.view())));
  // A public key of XMSS^MT names the whole set, and one of HSS only the top tree and the count.
  const bool in_public_key = !source.public_key.empty() && algorithm.info().family->name != "HSS";
  return moves::SafeRange({.next_leaf = source.next_leaf,
                           .leaf_limit = source.leaf_limit.value_or(kMaxCapacity),
                           .capacity = algorithm.info().capacity,
                           .layers = signer->layers(),
                           .leaves_per_top_leaf = LeavesPerTopLeaf(*signer),
                           .levels_known = source.levels_known || in_public_key,
                           .has_last_signature = !source.last_signature.empty()});
}

absl::Status CheckLimitLeavesAny(const Standing& row, const KeySettings& settings) {
  if (row.next_leaf < settings.max_signatures.value_or(UINT64_MAX)) return absl::OkStatus();
  return Error(Reason::kBadRequest,
               "max_signatures counts from leaf 0, and this key goes on at leaf ", row.next_leaf,
               ", so ", *settings.max_signatures,
               " would leave it no signature, for good. For that many more signatures, give ",
               row.next_leaf + *settings.max_signatures, ".");
}

// Makes a move of a pending version. `then` runs if that has made it a key.
absl::StatusOr<VersionRow> MovePending(
    Operations& operations, const std::shared_ptr<const OpenVersion>& key,
    absl::FunctionRef<void(VersionState&)> move,
    const std::function<absl::Status(WritableTables&, const VersionRef&, bool primary)>& then =
        nullptr) {
  Operation operation = operations.Begin();
  if (then != nullptr) RETURN_IF_ERROR(operation.LockKey(key->ref.key).status());
  const absl::StatusOr<VersionRow> row = operation.LockRow(key->id);
  if (absl::IsNotFound(row.status())) return Withdrawn();
  RETURN_IF_ERROR(row.status());
  if (row->generated() || row->failed()) return Withdrawn();
  ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Open(Operation::Start::kAsFound, key));
  const VersionRow& moved = locked->row();
  RETURN_IF_ERROR(operation.Perform({.approval = ApprovalNeed::None(),
                                     .move =
                                         [&](VersionState& version) {
                                           move(version);
                                           return absl::OkStatus();
                                         },
                                     .then =
                                         [&](WritableTables& rows, std::string&) {
                                           return moved.generated()
                                                      ? then(rows, moved.ref, row->primary())
                                                      : absl::OkStatus();
                                         }}));
  if (moved.failed()) return Withdrawn();
  return moved;
}

}  // namespace

ImportedSecret FreshSecret(const Algorithm& algorithm) {
  ImportedSecret fresh{Secret(algorithm.info().secret_size)};
  FillRandom(fresh.secret.out());
  return fresh;
}

absl::StatusOr<LockedVersion*> AddVersion(Operations& operations, Operation& operation,
                                          const std::string& name, const Algorithm& algorithm,
                                          const KeySettings& settings, ImportedSecret source,
                                          Description& what) {
  ASSIGN_OR_RETURN(const ImportRange range, SafeRangeOf(algorithm, source));
  VersionSecrets secrets{.id = RandomId(),
                         .name = name,
                         .fingerprint = FingerprintOf(algorithm, source.secret.view()),
                         .algorithm = algorithm.info().name,
                         .public_key = std::move(source.public_key),
                         .last_signature = std::move(source.last_signature),
                         .exportable = *settings.exportable,
                         .secret = std::move(source.secret),
                         .tag_key = Secret(kTagKeySize),
                         .made_by = std::move(source.made_by)};
  FillRandom(secrets.tag_key.out());
  Tables& tables = operation.rows();
  RETURN_IF_ERROR(CheckRoomFor(tables, secrets.fingerprint));
  ASSIGN_OR_RETURN(secrets.version, ChooseNumber(tables, operations.witness(), name,
                                                 secrets.fingerprint, source.wanted_version));
  ASSIGN_OR_RETURN(const MarkTable lost, tables.ReadLostMarks(secrets.fingerprint));
  what.event->ref = {name, secrets.version};
  what.move = [=](VersionState& version) {
    for (const auto& [fingerprint, noted] : lost) moves::Recall(version.mark, noted);
    RETURN_IF_ERROR(moves::Admit(version, range.first_leaf));
    RETURN_IF_ERROR(CheckLimitLeavesAny(version.row, settings));
    // A mark that is adrift waits for `reseed --next-leaf`, which needs this row.
    return *settings.anchored && !version.mark.adrift ? moves::Anchor(version) : absl::OkStatus();
  };
  return operation.Add(
      secrets, algorithm,
      {.leaf_limit = std::min(range.leaf_limit, settings.max_signatures.value_or(kMaxCapacity)),
       .advance_step = range.advance_step,
       .range_end = source.range_end});
}

absl::Status FinishGeneration(Operations& operations, VersionSecrets& secrets,
                              const std::shared_ptr<const OpenVersion>& key,
                              absl::FunctionRef<absl::Status(const VersionRow&)> store_trees) {
  ASSIGN_OR_RETURN(const VersionRow bound, MovePending(operations, key, moves::Bind));
  RETURN_IF_ERROR(store_trees(bound));
  return MovePending(operations, key, moves::Finish,
                     [&](WritableTables& rows, const VersionRef& ref, bool primary) {
                       secrets.version = ref.version;
                       secrets.pending = false;
                       secrets.last_signature.clear();
                       if (primary) rows.MakePrimary(ref);
                       return rows.SaveSecrets(secrets);
                     })
      .status();
}

absl::Status FailGeneration(Operations& operations, const std::shared_ptr<const OpenVersion>& key,
                            std::string_view why) {
  return MovePending(operations, key, [&](VersionState& version) { moves::Fail(version, why); })
      .status();
}

}  // namespace leafkeep
