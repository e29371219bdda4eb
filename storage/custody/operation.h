// The one way to change the stores. It owns the transaction, and the order of the durable steps:
//
//   1. Lock the rows, check their tags, and check that the witness is the database's.
//   2. Take the approval.
//   3. Lock the events.
//   4. Write the witness.
//   5. Close the approval there.
//   6. Commit.
//   7. Tell the caches and the observer.
//
// A caller asks for its locks, looks at what they hold, and hands Perform a description. Without
// that, the database stays as it was. docs/custody.md says why a crash between any two steps is
// safe.

#ifndef LEAFKEEP_STORAGE_CUSTODY_OPERATION_H_
#define LEAFKEEP_STORAGE_CUSTODY_OPERATION_H_

#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "storage/approvals/approval_moves.h"
#include "storage/custody/description.h"
#include "storage/custody/operations.h"

namespace leafkeep {

// A version whose row is locked, has a good tag, and belongs with the witness.
class LockedVersion {
 public:
  const OpenVersion& key() const { return *key_; }
  // As the moves so far have left them.
  const VersionRow& row() const { return row_; }
  const VersionState& state() const { return state_; }
  // Whether the row differs from the stored one.
  bool changed() const {
    return upgraded_ || state_.row != stored_.standing() || (row_.erased() && row_.has_secret);
  }

  // The fingerprint that goes into the entry for leaves that are handed over.
  void NotePackage(const Digest& package) { package_ = package; }

 private:
  friend class Operation;
  void Keep(VersionState state);

  std::shared_ptr<const OpenVersion> key_;
  VersionRow stored_;
  VersionRow row_;
  VersionState state_;
  Digest package_{};
  std::string stamps_;
  bool reconciled_ = false;
  bool upgraded_ = false;
};

// Not thread-safe. After an error, only destroy it.
class Operation {
 public:
  // The locks, in the order in which they must be taken.

  absl::StatusOr<Pairing> LockPairing();
  // Keeps every other creation out, and any reseed.
  absl::Status LockCreation();
  // The key's own row. The versions, oldest first, are only read.
  absl::StatusOr<std::vector<VersionRow>> LockKey(const std::string& name);
  // A version's row, and no more. A row that is gone is KEY_NOT_FOUND.
  absl::StatusOr<VersionRow> LockRow(int64_t id);
  // The same, with all that a batch reads. The row has passed its tag's check.
  absl::StatusOr<BatchStart> LockBatch(std::shared_ptr<const OpenVersion> key,
                                       std::vector<View> retry_keys,
                                       const std::set<std::string_view>& limited);

  enum class Start : uint8_t {
    kReconciled,
    kAsFound,   // The move will reconcile.
    kOnItsWord  // The same, and the witness need not bear out a row of schema 1.
  };
  // The rest of step 1, for the row that was locked last. Generation brings a key of its own.
  absl::StatusOr<LockedVersion*> Open(Start start = Start::kReconciled,
                                      std::shared_ptr<const OpenVersion> key = nullptr);
  // Each locks a version and opens it. The second makes it, as a pending one.
  absl::StatusOr<LockedVersion*> Lock(const VersionRef& ref, Start start = Start::kReconciled);
  absl::StatusOr<LockedVersion*> Add(const VersionSecrets& secrets, const Algorithm& algorithm,
                                     const Standing& row);

  // From both stores, each beside the policy of the moment. A bad tag raises the alarm.
  absl::StatusOr<std::vector<ApprovalCase>> ReadRequests(const WhichRequests& which);
  absl::StatusOr<OpenCounts> CountOpenRequests() { return transaction_->approvals().CountOpen(); }
  // Perform takes this lock if it has an event.
  absl::Status LockEvents();
  EventTable& events() { return transaction_->events(); }  // After that, to read.

  // What a caller may look at.

  WritableTables& rows() { return transaction_->rows(); }
  // The witness's id, if it is the database's.
  absl::StatusOr<WitnessId> CheckPairing() {
    return CheckPairing(rows().ReadPairing(), parts_.witness);
  }
  // Names the state of the row and the mark, which changes with any restart, restore or write of
  // either. An approval of this operation then holds for that state alone.
  absl::StatusOr<std::string> Stamps(LockedVersion& locked);
  // The setting auto_promote has no tag, and may be older than the policy. So where a key is
  // guarded, it counts only if enough approvers are on record as having agreed to it.
  absl::StatusOr<bool> MayPromoteItself(const std::string& key);
  // Whether so much of the database's patience is gone that a grant would be wasted.
  bool late() const { return Instant::Now() > GrantDeadline(); }

  // Steps 2 to 7. Without its approval it changes nothing, opens a request, and fails with
  // APPROVAL_REQUIRED. If the witness refuses a batch, the operation may go on with Open.
  absl::Status Perform(Description what);
  // What the witness answered to a batch, if it did.
  std::optional<bool> granted() const { return granted_; }
  // Commits what reconciling has changed. If that is nothing, the operation goes on.
  absl::Status CatchUp();

 private:
  friend class Operations;
  enum class Stage : uint8_t { kInstallation, kKey, kVersion, kEvents };
  using Move = absl::FunctionRef<absl::Status(VersionState&)>;

  explicit Operation(Operations& operations)
      : operations_(operations), parts_(operations.parts_), transaction_(parts_.database.Begin()) {}
  static absl::StatusOr<WitnessId> CheckPairing(const absl::StatusOr<Pairing>& pairing,
                                                Witness& witness);

  void Enter(Stage stage);
  absl::Status Reconcile(LockedVersion& locked);
  absl::Status Apply(LockedVersion& locked, Move move);
  absl::Status CheckCounter(const LockedVersion& locked, const Mark& mark) const;
  Instant GrantDeadline() const { return *locked_at_ + parts_.options.stall_timeout / 2; }
  absl::Status BlameSlowWitness(absl::Duration waited, absl::Status status) const;

  absl::Status TakeApproval(Description& what);
  absl::Status WriteWitness(const Description& what);
  absl::Status Grant(const Batch& batch);
  absl::Status TakeNumber(LockedVersion& locked);
  absl::Status WriteRows(Description& what);
  void AddEvent(AuditEvent event);
  absl::Status CloseRequests(const Description& what);
  absl::Status Commit();
  void Announce(const Description& what);
  void Announce(const LockedVersion& locked) const;

  Operations& operations_;
  const Operations::Parts& parts_;
  std::unique_ptr<Transaction> transaction_;
  Stage stage_ = Stage::kInstallation;

  std::optional<VersionRow> last_locked_;
  std::optional<Instant> locked_at_;
  std::list<LockedVersion> versions_;
  bool adds_ = false;
  Approvers approvers_;
  uint64_t last_event_ = 0;
  bool has_events_ = false;

  std::shared_ptr<const OpenVersion> batch_key_;
  WitnessId named_witness_ = 0;
  std::optional<bool> granted_;
  Instant asked_, answered_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_OPERATION_H_
