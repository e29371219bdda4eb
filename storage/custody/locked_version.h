// Runs the moves of mark_moves.h on the real stores: the witness first, then the database.

#ifndef LEAFKEEP_STORAGE_CUSTODY_LOCKED_VERSION_H_
#define LEAFKEEP_STORAGE_CUSTODY_LOCKED_VERSION_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/instant.h"
#include "storage/custody/custody.h"
#include "storage/rules/mark_moves.h"
#include "storage/tables/version_row.h"

namespace leafkeep {

// The error for a commit that failed after the witness had kept it waiting this long. The database
// ends a transaction that idles, which is then not the database's fault.
absl::Status BlameSlowWitness(const Custody& custody, absl::Duration waited, absl::Status commit);

// A version whose row is locked in a transaction, has a good tag, and belongs with the witness.
class LockedVersion {
 public:
  // Whether a row of schema 1, which has no tag, must be borne out by its mark.
  enum class Untagged : uint8_t { kCompare, kTrust };

  static absl::StatusOr<LockedVersion> Lock(Custody& custody, sql::Transaction& transaction,
                                            const VersionRef& ref);
  // For a row that `transaction` has locked. Generation brings a key of its own.
  static absl::StatusOr<LockedVersion> Of(Custody& custody, sql::Transaction& transaction,
                                          const VersionRow& row,
                                          std::shared_ptr<const OpenVersion> key = nullptr,
                                          Untagged untagged = Untagged::kCompare);

  const OpenVersion& key() const { return *key_; }
  // As the moves so far have left them.
  const VersionRow& row() const { return row_; }
  const VersionState& state() const { return state_; }
  // Whether the row differs from the stored one.
  bool changed() const;

  // Makes the move under the mark's lock, and stores the mark. The row follows with Commit.
  absl::Status Apply(absl::FunctionRef<absl::Status(VersionState&)> move);
  // moves::Reconcile, which writes to the witness only if the mark must change.
  absl::Status Reconcile();
  // Whether the move would change the row, or why it would fail. Reconcile first.
  absl::StatusOr<bool> WouldChange(absl::FunctionRef<absl::Status(VersionState&)> move) const;
  // Reconciles, and commits if the row changed. Otherwise the transaction stays open.
  absl::Status CatchUp();

  // Names the state of the row and the mark, so that a person's word or an approval holds for that
  // state alone. It changes with any restart, restore or write of either.
  absl::StatusOr<std::string> Stamps() const;

  // The fingerprint that goes into the entry for leaves that are handed over.
  void NotePackage(const Digest& package) { package_ = package; }

  // Writes the row and a ledger entry for each gap, and erases the secret of a version that is
  // destroyed or has failed. `caller` goes into the entries for leaves that were given up, and
  // `more` into the same commit.
  absl::Status Commit(std::string_view caller = "", std::vector<sql::Statement> more = {});
  // The same in two halves, for a transaction that goes on: before its commit, and after.
  absl::Status Write();
  void Announce();

 private:
  LockedVersion(Custody& custody, sql::Transaction& transaction,
                std::shared_ptr<const OpenVersion> key, const VersionRow& row, WitnessId witness);

  absl::Status Adopt(Untagged untagged);
  std::vector<sql::Statement> Writes(std::string_view caller) const;
  absl::Status CheckCounter(const Mark& mark) const;
  void Keep(VersionState state);

  Custody& custody_;
  sql::Transaction& transaction_;
  std::shared_ptr<const OpenVersion> key_;
  VersionRow stored_;
  VersionRow row_;
  VersionState state_;
  Digest package_{};
  Instant locked_at_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_LOCKED_VERSION_H_
