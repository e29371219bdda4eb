// Operation: step 1, and what a caller may then look at.

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "storage/custody/operation.h"
#include "storage/custody/upgrade.h"

namespace leafkeep {

void LockedVersion::Keep(VersionState state) {
  row_.skipped += state.row.next_leaf - row_.next_leaf;
  row_.elsewhere = stored_.elsewhere;
  for (const Gap& gap : state.gaps) row_.elsewhere += gap.IsOtherSites() ? gap.count : 0;
  static_cast<Standing&>(row_) = state.row;
  state_ = std::move(state);
}

// Two orders of locking could deadlock.
void Operation::Enter(Stage stage) { LK_CHECK(std::exchange(stage_, stage) <= stage); }

absl::StatusOr<Pairing> Operation::LockPairing() {
  Enter(Stage::kInstallation);
  return transaction_->rows().LockPairing();
}

absl::Status Operation::LockCreation() {
  Enter(Stage::kInstallation);
  return transaction_->rows().LockCreation();
}

absl::StatusOr<std::vector<VersionRow>> Operation::LockKey(const std::string& name) {
  Enter(Stage::kKey);
  RETURN_IF_ERROR(CheckKeyName(name));
  transaction_->rows().LockKey(name);
  return rows().ReadVersionsOf(name);
}

absl::StatusOr<VersionRow> Operation::LockRow(int64_t id) {
  Enter(Stage::kVersion);
  ASSIGN_OR_RETURN(auto found, transaction_->rows().LockVersions({.id = id}));
  if (found.empty()) return VersionIsGone();
  return last_locked_.emplace(std::move(found.front()));
}

absl::StatusOr<BatchStart> Operation::LockBatch(std::shared_ptr<const OpenVersion> key,
                                                std::vector<View> retry_keys,
                                                const std::set<std::string_view>& limited) {
  Enter(Stage::kVersion);
  batch_key_ = std::move(key);
  AddRetryKeysOfSchema1(*batch_key_, retry_keys);
  ASSIGN_OR_RETURN(BatchStart start,
                   transaction_->rows().LockBatch(*batch_key_, retry_keys, limited));
  locked_at_ = Instant::Now();
  named_witness_ = start.witness;
  last_locked_ = start.row;
  if (start.row.has_value()) {
    TagRowOfSchema1(*batch_key_, *start.row);
    RETURN_IF_ERROR(parts_.observer.Noted(start.row->ref, CheckStateTag(*batch_key_, *start.row)));
  }
  return start;
}

absl::StatusOr<LockedVersion*> Operation::Lock(const VersionRef& ref, Start start) {
  Enter(Stage::kVersion);
  ASSIGN_OR_RETURN(last_locked_, transaction_->rows().LockVersion(ref));
  return Open(start);
}

absl::StatusOr<LockedVersion*> Operation::Add(const VersionSecrets& secrets,
                                              const Algorithm& algorithm, const Standing& row) {
  ASSIGN_OR_RETURN(auto key, OpenVersion::Make(secrets, algorithm));
  RETURN_IF_ERROR(transaction_->rows().InsertPending(secrets, *key, row));
  RETURN_IF_ERROR(LockRow(secrets.id).status());
  adds_ = true;
  return Open(Start::kAsFound, std::move(key));
}

absl::StatusOr<LockedVersion*> Operation::Open(Start start,
                                               std::shared_ptr<const OpenVersion> key) {
  LockedVersion locked;
  VersionRow& row = locked.stored_ = std::exchange(last_locked_, std::nullopt).value();
  if (key == nullptr) {
    ASSIGN_OR_RETURN(key, parts_.versions.OpenAny(row, rows()));
  }
  locked.upgraded_ = TagRowOfSchema1(*key, row);
  RETURN_IF_ERROR(parts_.observer.Noted(row.ref, CheckStateTag(*key, row)));
  ASSIGN_OR_RETURN(const WitnessId witness, CheckPairing());
  locked_at_ = Instant::Now();
  locked.row_ = row;
  locked.state_ = {.row = row.standing(),
                   .binding = key->Binding(),
                   .remembered = operations_.Remembered(key->fingerprint),
                   .witness = witness,
                   .stateless = key->usage() == Usage::kStateless};
  locked.key_ = std::move(key);

  if (locked.upgraded_) {
    ASSIGN_OR_RETURN(locked.state_.row.advance_step, GuessAdvanceStep(rows(), locked.key(), row));
    RETURN_IF_ERROR(Apply(locked, [&](VersionState& version) {
      const absl::Status adopted = moves::Adopt(version);
      return start == Start::kOnItsWord ? absl::OkStatus()
                                        : parts_.observer.Noted(row.ref, adopted);
    }));
  }
  if (start == Start::kReconciled) RETURN_IF_ERROR(Reconcile(locked));
  return &versions_.emplace_back(std::move(locked));
}

absl::Status Operation::CheckCounter(const LockedVersion& locked, const Mark& mark) const {
  return parts_.observer.Noted(locked.row_.ref,
                               CheckCounterTag(locked.key(), locked.stored_, mark));
}

// It writes to the witness only if the mark must change.
absl::Status Operation::Reconcile(LockedVersion& locked) {
  locked.reconciled_ = true;
  VersionState next = locked.state_;
  ASSIGN_OR_RETURN(const Mark seen, parts_.witness.Read(locked.key().fingerprint));
  RETURN_IF_ERROR(CheckCounter(locked, seen));
  next.mark = seen;
  moves::Reconcile(next);
  if (next.mark == seen) {
    locked.Keep(std::move(next));
    return absl::OkStatus();
  }
  return Apply(locked, [](VersionState& version) {
    moves::Reconcile(version);
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<ApprovalCase>> Operation::ReadRequests(const WhichRequests& which) {
  ASSIGN_OR_RETURN(std::vector<ApprovalRequest> requests, transaction_->approvals().Read(which));
  std::vector<ApprovalCase> cases;
  if (requests.empty()) return cases;
  std::vector<int64_t> ids(requests.size());
  std::ranges::transform(requests, ids.begin(), &ApprovalRequest::id);
  ASSIGN_OR_RETURN(const WitnessId witness, CheckPairing());
  ASSIGN_OR_RETURN(const std::set<int64_t> closed, parts_.witness.ClosedAmong(ids));

  for (ApprovalRequest& request : requests) {
    request.closed = closed.contains(request.id);
    if (!request.tag_valid) {
      parts_.observer.Report(
          Event::kStateCorrupt, request.subject.ref,
          "approval request " + ApprovalIdText(request.id) + " was damaged or edited");
    }
    Quorum quorum = parts_.options.quorum_for(request.subject.ref.key, request.subject.kind());
    cases.push_back({std::move(request), std::move(quorum), witness, absl::Now()});
  }
  return cases;
}

absl::StatusOr<std::string> Operation::Stamps(LockedVersion& locked) {
  if (!locked.stamps_.empty()) return locked.stamps_;
  ASSIGN_OR_RETURN(const Bytes mark, parts_.witness.WritingOf(locked.key().fingerprint));
  const Digest hash = Sha256Of({Fields("leafkeep stamps")
                                    .Add(locked.stored_.writing)
                                    .Add(locked.state_.witness)
                                    .Add(mark)
                                    .bytes()});
  return locked.stamps_ = ToHex(View(hash).first(8));
}

absl::StatusOr<bool> Operation::MayPromoteItself(const std::string& key) {
  const size_t needed = parts_.options.quorum_for(key, Guarded::kAdmin).count;
  if (needed == 0) return true;
  ASSIGN_OR_RETURN(const Approvers approvers,
                   transaction_->approvals().ReadPromotionApprovers(key));
  return approvers.size() >= needed;
}

}  // namespace leafkeep
