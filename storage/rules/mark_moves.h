// The custody state machine: every change to a mark, and every decision from a row and its mark.
//
// Each function is pure. Its caller holds the row's lock and the mark's, stores the mark first and
// the row second, and stores neither after an error. Whatever the order of calls, none lowers a
// next leaf, raises a limit or revives a destroyed version. docs/custody.md explains the rules.
//
// A move may make the mark current on the word of the row. So before the caller stores such a mark,
// and while it holds the mark's lock, it must see that it still holds the row's.

#ifndef LEAFKEEP_STORAGE_RULES_MARK_MOVES_H_
#define LEAFKEEP_STORAGE_RULES_MARK_MOVES_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "storage/rules/mark.h"
#include "storage/rules/standing.h"

namespace leafkeep {

// Leaves that a move took the row past. Each gap becomes one entry in the ledger.
struct Gap {
  enum Cause : uint8_t {
    kGivenUp,    // By an import or an advance.
    kWasted,     // Granted to a batch that never committed.
    kLost,       // The database went back, so they may have signed.
    kHanded,     // To another site.
    kElsewhere,  // They come before a range that was received.
  };

  uint64_t first;
  uint64_t count;
  Cause cause;

  bool IsOtherSites() const { return cause == kHanded || cause == kElsewhere; }
  bool operator==(const Gap&) const = default;
};

// One key version, as the two stores and this daemon know it.
struct VersionState {
  Standing row;
  Mark mark;
  Digest binding{};  // Of the row's algorithm and public key; zeros if it has none yet.
  // The end of the last batch that this daemon committed with the secret. Read it before the mark.
  uint64_t remembered = 0;
  std::vector<Gap> gaps = {};
  uint64_t witness = 0;    // Its id.
  bool stateless = false;  // Then its leaves are only serial numbers.

  bool row_current() const { return witness != 0 && row.stamped_beside == witness; }
};

namespace moves {

// Decisions.

// Whether something that cannot have gone back knows the version's true next leaf.
bool IsConfirmed(const VersionState& version);
// WITNESS_BEHIND or KEY_UNCONFIRMED, unless a generated version may go on from its mark. The
// witness is always written first, so this holds without a lock if the row was read first.
absl::Status CheckMark(const VersionState& version);
// The same, whether or not it is confirmed.
absl::Status CheckAgreement(const VersionState& version);
// Whether Reconcile would change nothing.
bool InStep(const VersionState& version);
// Whether the row's next leaf has only its own tag to vouch for it. One that is at or behind a
// generated mark is safe whatever it says.
bool RestsOnCounter(const Standing& row, const Mark& mark);
// Whether a batch may ask for a grant at the row's next leaf. If not, it must reconcile.
bool MayAskForGrant(const Standing& row, uint64_t witness, uint64_t remembered);
// Whether a reconciled version can take over from the primary one, below this leaf.
bool MayTakeOver(const VersionState& version, uint64_t reserve_start);

// Signing.

// Moves an enabled and current mark with this binding from `first` to `first + count`, within its
// limit and its range, and says whether it did. The PostgreSQL witness has the same condition in
// SQL, to save a round trip.
bool Grant(Mark& mark, const Digest& binding, uint64_t first, uint64_t count);
// Notes that the database has committed every leaf below `next_leaf`.
void NoteCommitted(Mark& mark, uint64_t next_leaf);
// Gives both stores the stricter state and limit, and the row the mark's counter. A mark that is
// behind gets the stricter state too, and a floor, but is never raised. If the two then agree and
// the version is confirmed, both become current.
void Reconcile(VersionState& version);

// A version's birth. Bind and Finish may instead leave the row failed, which is also to be stored.

// Lets a new pending row, and no earlier one, generate the key. The row starts at `first_leaf`.
// The mark takes neither that nor the limit yet, so an import that fails costs nothing.
// A row that has a range is one that was received. Both start current, unless there is a mark that
// is not.
absl::Status Admit(VersionState& version, uint64_t first_leaf);
// Ties the secret to the public key that generation has found, once and for all.
void Bind(VersionState& version);
// Makes the version a key that can sign, unless its mark is stricter.
void Finish(VersionState& version);
// Ends the generation of a pending version for good.
void Fail(VersionState& version, std::string_view why);

// Administration. Each of these reconciles first.

absl::Status Disable(VersionState& version);
absl::Status Enable(VersionState& version);
// Destroys a disabled version, or abandons a pending one.
absl::Status Destroy(VersionState& version);
// Gives up the leaves below `next_leaf`, rounded up to the row's step.
absl::Status Advance(VersionState& version, uint64_t next_leaf);
void LowerLimit(VersionState& version, uint64_t leaf_limit);
// From now on the version signs only beside this daemon's TPM.
absl::Status Anchor(VersionState& version);
// Takes a person's word that no leaf from `next_leaf` on is used: by default, from the last that
// either store knows of. It makes both current, and raises a mark that went back.
absl::Status Confirm(VersionState& version, std::optional<uint64_t> next_leaf);

// The operator's commands.

// Makes or raises the mark of a generated version from its row, and leaves neither current.
absl::Status Reseed(VersionState& version, bool key_is_anchored = false);
// Reseed and Confirm in one, with `next_leaf` rounded up to a multiple of `step`. A version that
// was anchored stays so if there is a TPM, whether or not that knows it.
absl::Status Vouch(VersionState& version, uint64_t next_leaf, uint64_t step, bool key_is_anchored,
                   bool has_tpm);
// Gives a mark what the database has noted of an earlier one, whose version it had lost.
void Recall(Mark& mark, const Mark& noted);
// Accepts that the database has no row for the mark's secret.
void WriteOff(Mark& mark);

// For the moves in other files.

// Records the leaves from the row's next up to `next_leaf`, if there are any, as a gap.
void SkipTo(VersionState& version, uint64_t next_leaf, Gap::Cause cause);
// Moves the mark up to the row's next leaf, in such a way that a lost commit is no rollback.
void FollowRow(VersionState& version);
inline uint64_t RoundUp(uint64_t leaf, uint64_t step) { return (leaf + step - 1) / step * step; }

}  // namespace moves
}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_MARK_MOVES_H_
