// The side that receives a range.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/clock.h"
#include "storage/keys/new_version.h"
#include "storage/rules/range_moves.h"
#include "storage/sites/ranges.h"

namespace leafkeep {
namespace {

absl::Status CheckFits(const PackageHeader& header, const Algorithm& algorithm, View secret) {
  ASSIGN_OR_RETURN(const auto signer, algorithm.NewSigner(Secret(secret)));
  const uint64_t step = LeavesPerTopLeaf(*signer);
  if (header.end <= algorithm.info().capacity && header.first % step == 0 &&
      header.end % step == 0 && header.public_key.size() == algorithm.info().public_key_size) {
    return absl::OkStatus();
  }
  return Error(Reason::kBadRequest, "the package's range or public key does not fit ",
               algorithm.info().name, ", so no Leafkeep made it.");
}

class Receiver {
 public:
  Receiver(Operations& operations, const Consignment& consignment, const Algorithm& algorithm,
           const Reception& how)
      : operations_(operations),
        header_(consignment.header),
        algorithm_(algorithm),
        secret_(consignment.secret.view()),
        how_(how),
        name_(how.key.empty() ? header_.ref.key : how.key) {}

  // Without `commit`, it says what would happen.
  absl::StatusOr<Receipt> Take(bool commit) {
    Operation operation = operations_.Begin();
    RETURN_IF_ERROR(operation.LockCreation());
    ASSIGN_OR_RETURN(const WitnessId witness, operation.CheckPairing());
    RETURN_IF_ERROR(moves::CheckAddressee(header_.witness, witness));
    const Digest fingerprint = FingerprintOf(algorithm_, secret_);
    RETURN_IF_ERROR(operation.rows().DeleteFailed(name_, fingerprint));
    ASSIGN_OR_RETURN(const auto holder,
                     operation.rows().ReadVersions({.fingerprint = fingerprint}));
    return holder.empty() ? TakeFirst(operation, commit)
                          : TakeFurther(operation, holder[0].id, commit);
  }

  int64_t id() const { return id_; }

 private:
  absl::StatusOr<Receipt> TakeFirst(Operation& operation, bool commit) {
    ASSIGN_OR_RETURN(const KeySettings settings, SettingsOfKey(operation));
    Receipt receipt{.ref = {name_},
                    .algorithm = &algorithm_,
                    .is_new = true,
                    .next_leaf = header_.first,
                    .end = header_.end,
                    .is_first = true};
    if (!commit) return receipt;
    operation.rows().SaveSettings(name_, settings);
    Description what = Begin();
    ImportedSecret source{.secret = Secret(secret_),
                          .next_leaf = header_.first,
                          .public_key = header_.public_key,
                          .range_end = header_.end,
                          .wanted_version = header_.ref.version};
    ASSIGN_OR_RETURN(
        const LockedVersion* added,
        AddVersion(operations_, operation, name_, algorithm_, settings, std::move(source), what));
    RETURN_IF_ERROR(Perform(operation, *added, std::move(what)));
    return receipt;
  }

  // Whether a key that is here came from the same key as this package. One of format 1 does not
  // say, so the operator must, by naming the key.
  bool IsSameKey(std::span<const VersionRow> rows) const {
    return rows.front().algorithm == algorithm_.info().name &&
           std::ranges::any_of(rows, [&](const VersionRow& row) {
             return row.range_end != 0 && (header_.lineage.has_value()
                                               ? header_.lineage->versions.contains(row.fingerprint)
                                               : !how_.key.empty());
           });
  }

  absl::StatusOr<KeySettings> SettingsOfKey(Operation& operation) const {
    const absl::StatusOr<std::vector<VersionRow>> rows = operation.LockKey(name_);
    if (!absl::IsNotFound(rows.status())) RETURN_IF_ERROR(rows.status());
    KeySettings settings;
    if (rows.ok()) {
      if (!IsSameKey(*rows)) {
        return Error(Reason::kKeyExists, "this site has another key called ", name_,
                     ". Give this one a name with --key. Nothing was received.",
                     header_.lineage.has_value()
                         ? ""
                         : " The package is from an older release, and does not say which key it "
                           "belongs to. If it is a version of that one, give its name with --key.");
      }
      settings = rows->front().settings;
    }
    settings.exportable = true;
    if (how_.anchored) settings.anchored = true;
    if (header_.first < settings.max_signatures.value_or(kMaxCapacity))
      return moves::ChangeSettings({}, settings, algorithm_.info());
    return Error(Reason::kKeyExhausted, "key ", name_,
                 " has a limit here that lies before this range. Give another name with --key.");
  }

  absl::StatusOr<Receipt> TakeFurther(Operation& operation, int64_t id, bool commit) {
    RETURN_IF_ERROR(operation.LockRow(id).status());
    ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Open());
    const OpenVersion& key = locked->key();
    if (key.fingerprint != FingerprintOf(algorithm_, secret_) ||
        key.algorithm.info().name != algorithm_.info().name ||
        key.public_key != header_.public_key || !(how_.key.empty() || how_.key == key.ref.key)) {
      return Error(Reason::kSecretAlreadyHeld, "this site holds the package's secret as ",
                   Describe(key.ref), ", which has another name, algorithm or public key.");
    }
    Description what = Begin();
    what.move = [&](VersionState& version) {
      return moves::Receive(version, header_.first, header_.end);
    };
    const Standing before = locked->row().standing();
    VersionState trial = locked->state();
    RETURN_IF_ERROR(what.move(trial));
    const bool is_new = trial.row.range_end != before.range_end;
    if (!is_new) RETURN_IF_ERROR(CheckIsRepeat(operation.rows(), *locked));
    const uint64_t left = before.end() - std::min(before.next_leaf, before.end());
    if (commit) RETURN_IF_ERROR(Perform(operation, *locked, std::move(what)));
    return Receipt{key.ref,           &algorithm_,         is_new,
                   is_new ? left : 0, trial.row.next_leaf, trial.row.end()};
  }

  // A package that adds no leaf is harmless only if it was received before. Otherwise its leaves
  // are lost, and someone must be told.
  absl::Status CheckIsRepeat(Tables& tables, const LockedVersion& locked) const {
    ASSIGN_OR_RETURN(const auto ranges, tables.ReadRangesOf(locked.key()));
    // The record of the latest range may have gone with a crash or a restore.
    bool repeat = header_.end == locked.row().range_end;
    for (const LeafRange& range : ranges) {
      if (range.received && range.package == header_.Fingerprint()) return absl::OkStatus();
      repeat &= range.end() != header_.end || (!range.received && range.first > header_.first);
    }
    if (repeat) return absl::OkStatus();
    return Error(Reason::kBadRequest, Describe(locked.row().ref),
                 " holds a range here that goes on to leaf ", locked.row().range_end - 1,
                 ", and cannot go back to ", DescribeLeaves(header_.first, header_.end),
                 ". Nothing was received, and no site can use them now. Receive packages in order, "
                 "and send the giving site a new file from `leafkeepd site` before each hand-over. "
                 "That file shows which ranges this site holds.");
  }

  Description Begin() const {
    const std::string detail = absl::StrCat(DescribeLeaves(header_.first, header_.end),
                                            " package=", ToHex(header_.Fingerprint()));
    return {ApprovalNeed::None(), EventOf("receive", "", {}, detail)};
  }

  absl::Status Perform(Operation& operation, const LockedVersion& locked, Description what) {
    id_ = locked.row().id;
    what.event->ref = locked.row().ref;
    what.then = [&](WritableTables& rows, std::string&) {
      // A package that comes after a later one gave this site nothing, so is not among its ranges.
      if (locked.row().range_end != header_.end) return absl::OkStatus();
      rows.InsertRange(locked.key(), {header_.first, header_.end - header_.first, /*received=*/true,
                                      header_.site, header_.Fingerprint(), absl::Now()});
      return absl::OkStatus();
    };
    return operation.Perform(std::move(what));
  }

  Operations& operations_;
  const PackageHeader& header_;
  const Algorithm& algorithm_;
  const View secret_;
  const Reception& how_;
  const std::string name_;
  int64_t id_ = 0;
};

// Generation checks that the secret yields the public key.
absl::StatusOr<VersionRow> AwaitKey(Tables& tables, int64_t id,
                                    absl::FunctionRef<void(int64_t)> generate) {
  for (bool tried = false;; tried = true) {
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, tables.ReadVersions({.id = id}));
    if (rows.empty())
      return Error(Reason::kKeyNotReady, "the database was just restored. Run this again.");
    if (rows[0].generated()) return rows[0];
    if (tried || rows[0].failed()) return rows[0].CheckGenerated();
    generate(id);
  }
}

}  // namespace

absl::StatusOr<Receipt> TakeRange(Operations& operations, KeyManager& keys,
                                  const Consignment& consignment, const Reception& how,
                                  absl::FunctionRef<void(int64_t)> generate) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm,
                   operations.options().find_algorithm(consignment.header.algorithm));
  RETURN_IF_ERROR(CheckFits(consignment.header, *algorithm, consignment.secret.view()));
  Receiver receiver(operations, consignment, *algorithm, how);
  ASSIGN_OR_RETURN(const Receipt proposed, receiver.Take(/*commit=*/false));
  RETURN_IF_ERROR(how.confirm(proposed));
  RETURN_IF_ERROR(operations.CheckNoOtherDatabase());
  if (how.anchored) {  // The versions that are here first. A new one then follows the setting.
    const absl::Status anchored = keys.Update(proposed.ref.key, {.anchored = true}, "").status();
    if (!absl::IsNotFound(anchored)) RETURN_IF_ERROR(anchored);
  }
  ASSIGN_OR_RETURN(Receipt receipt, receiver.Take(/*commit=*/true));
  ASSIGN_OR_RETURN(const VersionRow row, AwaitKey(operations.tables(), receiver.id(), generate));
  receipt.ref = row.ref;
  receipt.next_leaf = row.next_leaf;
  receipt.end = row.end();
  receipt.primary_version = row.primary_version;
  return receipt;
}

}  // namespace leafkeep
