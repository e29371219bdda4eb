#include "storage/rules/mark_moves.h"

#include <algorithm>

namespace leafkeep::moves {
namespace {

using enum KeyState;

constexpr std::string_view kRunbook = "follow \"Unconfirmed keys\" in the runbook.";

absl::Status Behind(const Standing& row, std::string_view finding) {
  return Error(Reason::kWitnessBehind, "the witness's mark for ", Describe(row.ref), " ", finding,
               ", so it will not sign. Check --witness, then ", kRunbook);
}

std::string ConfirmCommand(const Standing& row) {
  return absl::StrCat("`leafkeep key confirm ", row.ref.key, "`");
}

absl::Status Unconfirmed(const VersionState& version) {
  const Mark& mark = version.mark;
  return Error(
      Reason::kKeyUnconfirmed, Describe(version.row.ref),
      " may have signed more than its stores know: both were restarted, restored, copied, "
      "reseeded or upgraded.",
      mark.floor > mark.next_leaf ? absl::StrCat(" It had reached leaf ", mark.floor, ".") : "",
      " It signs again once an administrator has run ", ConfirmCommand(version.row), ".");
}

absl::Status AlreadyHeld(std::string_view how) {
  return Error(Reason::kSecretAlreadyHeld, "this secret ", how,
               ". A second copy would reuse its leaves: make a new key instead.");
}

bool HasAnotherKey(const VersionState& version) {
  return version.mark.bound() && version.mark.binding != version.binding;
}

bool IsAttemptOf(const Mark& mark, const Standing& row) {
  return mark.intact() && (mark.attempt == row.id || mark.attempt == Mark::kAnyAttempt);
}

// Whether this pending row is an older copy of one that became a key.
bool WasFinished(const VersionState& version) {
  return IsAttemptOf(version.mark, version.row) && version.mark.finished;
}

absl::Status CheckNotAdrift(const Standing& row, const Mark& mark) {
  if (!mark.adrift) return absl::OkStatus();
  return Error(Reason::kWitnessBehind, Describe(row.ref),
               " is anchored in a TPM, and there is no --anchor, or one that does not know it. So "
               "it will not sign. Check --anchor, then ",
               kRunbook);
}

// Whether the mark is this version's at all. Only a reseed makes one that is.
absl::Status CheckBelongs(const VersionState& version) {
  const Standing& row = version.row;
  const Mark& mark = version.mark;
  if (mark.condition == Mark::kMissing) return Behind(row, "is missing");
  if (mark.condition == Mark::kDamaged) return Behind(row, "is damaged");
  if (!mark.generated()) return Behind(row, "is from before the key was generated");
  if (HasAnotherKey(version)) return Behind(row, "belongs to another public key");
  return CheckNotAdrift(row, mark);
}

absl::Status CheckCounter(const VersionState& version) {
  RETURN_IF_ERROR(CheckBelongs(version));
  const Standing& row = version.row;
  const Mark& mark = version.mark;
  if (mark.range_end < row.range_end) return Behind(row, "is from before its latest range");
  if (mark.next_leaf >= row.next_leaf) return absl::OkStatus();
  return Behind(
      row, absl::StrCat("is at leaf ", mark.next_leaf, ", behind the database's ", row.next_leaf));
}

void SetCurrent(VersionState& version, bool current) {
  version.mark.current = current;
  version.row.stamped_beside = current ? version.witness : 0;
}

// Whatever its stamp says, a store that is below the floor does not hold the true next leaf.
void DropRefutedStamps(VersionState& version) {
  if (version.mark.next_leaf < version.mark.floor) version.mark.current = false;
  if (version.row.next_leaf < version.mark.floor) version.row.stamped_beside = 0;
}

absl::Status CheckInUse(const Standing& row) {
  return row.state == kDestroyed ? row.CheckEnabled() : row.CheckGenerated();
}

// Gives the mark all that a generated row says, whatever it held before.
void RaiseMark(VersionState& version) {
  const Standing& row = version.row;
  Mark& mark = version.mark;
  if (!mark.intact()) mark = {.condition = Mark::kIntact, .attempt = row.id};
  if (mark.next_leaf < row.next_leaf) mark.last_grant = 0;
  mark.binding = version.binding;
  mark.next_leaf = std::max(mark.next_leaf, row.next_leaf);
  mark.leaf_limit = std::min(mark.leaf_limit, row.leaf_limit);
  mark.range_end = std::max(mark.range_end, row.range_end);
  mark.state = std::max(mark.state, row.state);
  mark.finished |= IsAttemptOf(mark, row);
}

void ReconcilePending(VersionState& version) {
  Standing& row = version.row;
  Mark& mark = version.mark;
  if (!mark.intact()) return;
  if (!row.failed() && (!IsAttemptOf(mark, row) || mark.state == kDestroyed)) {
    row.failure =
        "after this backup was made, it was abandoned or destroyed, or its secret imported again.";
  }
  if (row.failed()) {
    if (IsAttemptOf(mark, row)) mark.attempt = Mark::kNoAttempt;
    return;
  }
  if (WasFinished(version)) mark.leaf_limit = std::min(mark.leaf_limit, row.leaf_limit);
  if (mark.generated()) {  // The secret has been a key, in a database that is gone.
    row.leaf_limit = std::min(row.leaf_limit, mark.leaf_limit);
    row.range_end = std::max(row.range_end, mark.range_end);
    SkipTo(version, mark.next_leaf, Gap::kLost);
  }
  // A mark that is behind would go on to vouch for an older copy of this row.
  const bool row_vouches = version.row_current() && mark.next_leaf >= row.next_leaf;
  if (mark.current || row_vouches) SetCurrent(version, true);
  // A pending row has no state in which to keep a disabling.
  if (mark.state > kEnabled) row.stamped_beside = 0;
  DropRefutedStamps(version);
}

// Takes the row up to its mark, and says of the leaves in between how they were spent.
void CatchUp(VersionState& version) {
  Standing& row = version.row;
  const Mark& mark = version.mark;
  const bool one_move =
      row.next_leaf + mark.last_grant >= mark.next_leaf && row.next_leaf >= version.remembered;
  if (one_move && mark.range_end > row.range_end && mark.next_leaf == mark.range_first) {
    SkipTo(version, std::min(mark.range_first, row.range_end), Gap::kGivenUp);
    SkipTo(version, mark.range_first, Gap::kElsewhere);
  }
  SkipTo(version, mark.next_leaf, one_move ? Gap::kWasted : Gap::kLost);
  row.range_end = std::max(row.range_end, mark.range_end);
}

// Raises both stores to a leaf that a person has vouched for.
absl::Status GoOnAt(VersionState& version, uint64_t next_leaf, uint64_t step) {
  const Standing& row = version.row;
  const uint64_t known = std::max(row.next_leaf, version.mark.floor);
  const uint64_t most = std::max(row.leaf_limit, known);
  if (next_leaf < known || next_leaf > most) {
    return Error(Reason::kBadRequest, Describe(row.ref), " is known to have reached leaf ", known,
                 ", with any ranges that it handed over. Give --next-leaf from ", known, " to ",
                 most, ".");
  }
  SkipTo(version, std::min(RoundUp(next_leaf, step), most), Gap::kLost);
  RaiseMark(version);
  SetCurrent(version, true);
  return absl::OkStatus();
}

// Fails the row unless generation may go on.
bool MayGenerate(VersionState& version) {
  Reconcile(version);
  const Standing& row = version.row;
  if (row.generated() || row.failed()) return false;
  // Without its mark, nothing tells this row from an old copy of a key that has signed since.
  if (!version.mark.intact() || (WasFinished(version) && version.mark.next_leaf < row.next_leaf)) {
    Fail(version, Error(Reason::kWitnessBehind,
                        "the witness lost this version's mark. Check --witness, and start again.")
                      .message());
  } else if (HasAnotherKey(version)) {
    Fail(version, AlreadyHeld("was held under another algorithm or public key").message());
  }
  return !row.failed();
}

// A pending row may be an old copy of a key that has signed since. So it gets no mark, and one that
// is behind it must not let a still older copy generate.
absl::Status ReseedPending(VersionState& version) {
  if (version.mark.intact() && version.mark.next_leaf < version.row.next_leaf) {
    Fail(version, "the witness was reseeded before it was ready. Make or import it again.");
  }
  SetCurrent(version, false);
  return absl::OkStatus();
}

}  // namespace

void SkipTo(VersionState& version, uint64_t next_leaf, Gap::Cause cause) {
  Standing& row = version.row;
  if (next_leaf <= row.next_leaf) return;
  version.gaps.push_back({row.next_leaf, next_leaf - row.next_leaf, cause});
  row.next_leaf = next_leaf;
}

void FollowRow(VersionState& version) {
  const Standing& row = version.row;
  if (row.next_leaf <= version.mark.next_leaf) return;
  version.mark.next_leaf = row.next_leaf;
  version.mark.last_grant = 0;
  for (const Gap& gap : version.gaps) {
    version.mark.last_grant = gap.cause == Gap::kLost ? 0 : version.mark.last_grant + gap.count;
  }
}

bool IsConfirmed(const VersionState& version) {
  const Mark& mark = version.mark;
  return version.row_current() || mark.current || (mark.anchored && !mark.adrift) ||
         version.stateless;
}

absl::Status CheckAgreement(const VersionState& version) {
  RETURN_IF_ERROR(CheckCounter(version));
  const Mark& mark = version.mark;
  if (mark.next_leaf >= mark.floor) return absl::OkStatus();
  return Error(Reason::kWitnessBehind, Describe(version.row.ref), " had reached leaf ", mark.floor,
               ", but the database and the witness have both gone back, to leaf ", mark.next_leaf,
               ", so it will not sign. To bring it back with ", ConfirmCommand(version.row), ", ",
               kRunbook);
}

absl::Status CheckMark(const VersionState& version) {
  RETURN_IF_ERROR(CheckBelongs(version));
  if (version.row.state != kDestroyed && !IsConfirmed(version)) return Unconfirmed(version);
  return CheckAgreement(version);
}

bool InStep(const VersionState& version) {
  VersionState reconciled = version;
  Reconcile(reconciled);
  return reconciled.row == version.row && reconciled.mark == version.mark;
}

bool RestsOnCounter(const Standing& row, const Mark& mark) {
  return !row.generated() || !mark.generated() || row.next_leaf > mark.next_leaf;
}

bool MayAskForGrant(const Standing& row, uint64_t witness, uint64_t remembered) {
  // A grant would be safe without a current row, but the witness could then not restart.
  return row.state == kEnabled && row.stamped_beside == witness && row.next_leaf >= remembered;
}

bool MayTakeOver(const VersionState& version, uint64_t reserve_start) {
  return version.row.state == kEnabled && version.row.next_leaf < reserve_start &&
         CheckMark(version).ok();
}

bool Grant(Mark& mark, const Digest& binding, uint64_t first, uint64_t count) {
  if (!mark.intact() || mark.state != kEnabled || mark.binding != binding ||
      mark.next_leaf != first || mark.floor > first || first + count > mark.leaf_limit) {
    return false;
  }
  if (!mark.current) return false;
  if (mark.range_end != 0 && first + count > mark.range_end) return false;
  mark.next_leaf = first + count;
  mark.last_grant = count;
  return true;
}

void NoteCommitted(Mark& mark, uint64_t next_leaf) {
  if (mark.next_leaf == next_leaf) mark.last_grant = 0;
}

void Reconcile(VersionState& version) {
  Standing& row = version.row;
  Mark& mark = version.mark;
  if (!row.generated()) return ReconcilePending(version);
  if (!mark.intact()) {
    // A destroyed mark grants nothing, so it is the one kind that is safe to make.
    if (row.state == kDestroyed) RaiseMark(version);
    return;
  }
  if (HasAnotherKey(version)) return;

  mark.finished |= IsAttemptOf(mark, row);
  if (row.state != kEnabled) mark.state = std::max(mark.state, row.state);
  row.state = std::max(row.state, mark.state);
  row.leaf_limit = mark.leaf_limit = std::min(mark.leaf_limit, row.leaf_limit);
  // Others may have got further still, so this stops the key and does not repair it.
  const uint64_t reached = std::max(row.next_leaf, version.remembered);
  if (reached > mark.next_leaf) mark.floor = std::max(mark.floor, reached);
  if (version.stateless && mark.generated() && mark.floor > mark.next_leaf) {
    mark.next_leaf = mark.floor;  // A serial number that is given twice does no harm.
    mark.last_grant = 0;
  }
  CatchUp(version);

  DropRefutedStamps(version);
  if (row.state != kDestroyed && IsConfirmed(version) && CheckAgreement(version).ok()) {
    SetCurrent(version, true);
  }
}

absl::Status Admit(VersionState& version, uint64_t first_leaf) {
  Mark& mark = version.mark;
  if (mark.condition == Mark::kDamaged) {
    return Error(Reason::kWitnessBehind,
                 "the witness has a damaged mark for this secret, so nothing tells which leaves "
                 "are spent. Make a new key instead.");
  }
  if (!mark.intact()) mark = {.condition = Mark::kIntact, .current = true};
  if (mark.state == kDestroyed) return AlreadyHeld("belongs to a destroyed key");
  if (version.binding != Digest{} && HasAnotherKey(version)) {
    return AlreadyHeld("was held under another algorithm or public key");
  }
  const bool received = version.row.range_end != 0;
  if (received && mark.generated() && mark.range_end == 0) {
    return AlreadyHeld("has been this site's own key, and not a range of another's");
  }
  mark.attempt = version.row.id;
  mark.attempt_tagged = true;
  mark.finished = false;
  SkipTo(version, first_leaf, received ? Gap::kElsewhere : Gap::kGivenUp);
  Reconcile(version);
  return absl::OkStatus();
}

void Bind(VersionState& version) {
  if (MayGenerate(version)) version.mark.binding = version.binding;
}

void Finish(VersionState& version) {
  if (!MayGenerate(version)) return;
  version.row.state = kEnabled;
  version.mark.written_off = false;
  RaiseMark(version);
  Reconcile(version);
}

void Fail(VersionState& version, std::string_view why) {
  if (!version.row.generated() && !version.row.failed()) version.row.failure = why;
  Reconcile(version);
}

absl::Status Disable(VersionState& version) {
  Reconcile(version);
  RETURN_IF_ERROR(CheckInUse(version.row));
  version.row.state = kDisabled;
  Reconcile(version);
  return absl::OkStatus();
}

absl::Status Enable(VersionState& version) {
  Reconcile(version);
  RETURN_IF_ERROR(CheckInUse(version.row));
  RETURN_IF_ERROR(CheckAgreement(version));
  version.row.state = version.mark.state = kEnabled;
  return absl::OkStatus();
}

absl::Status Destroy(VersionState& version) {
  Reconcile(version);
  Standing& row = version.row;
  if (!row.generated()) {
    if (!row.failed() && WasFinished(version)) {  // Abandoning it would leave later backups alive.
      return Error(Reason::kKeyNotReady, Describe(row.ref),
                   " was ready before a restore, and is being generated again. When it is ready, "
                   "disable it and destroy it.");
    }
    Fail(version, "an administrator abandoned it.");
    return absl::OkStatus();
  }
  if (row.state == kEnabled) {
    return Error(
        Reason::kBadRequest, Describe(row.ref),
        " is enabled. Disable it first, and destroy it once you are sure that no caller needs it.");
  }
  row.state = kDestroyed;
  Reconcile(version);
  return absl::OkStatus();
}

absl::Status Advance(VersionState& version, uint64_t next_leaf) {
  Reconcile(version);
  const Standing& row = version.row;
  const Mark& mark = version.mark;
  RETURN_IF_ERROR(CheckInUse(row));
  RETURN_IF_ERROR(CheckCounter(version));  // Not the floor: an advance is the way past that.
  if (next_leaf == row.next_leaf) return absl::OkStatus();

  const uint64_t end = std::max({row.end(), row.next_leaf, mark.floor});
  const uint64_t step = row.advance_step;
  const uint64_t target = std::min(RoundUp(std::min(next_leaf, end), step), end);
  if (target < row.next_leaf || next_leaf > end) {
    return Error(Reason::kBadRequest, Describe(row.ref), " is at leaf ", row.next_leaf,
                 " and can only move forward, as far as ", row.end(), ".");
  }
  SkipTo(version, std::min(target, mark.floor), Gap::kLost);
  SkipTo(version, target, Gap::kGivenUp);
  FollowRow(version);
  return absl::OkStatus();
}

void LowerLimit(VersionState& version, uint64_t leaf_limit) {
  version.row.leaf_limit = std::min(version.row.leaf_limit, leaf_limit);
  Reconcile(version);
}

absl::Status Anchor(VersionState& version) {
  Reconcile(version);
  if (version.row.erased()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckNotAdrift(version.row, version.mark));  // The TPM would get no entry.
  if (version.row.generated()) RETURN_IF_ERROR(CheckMark(version));
  if (!IsConfirmed(version)) {
    return Error(Reason::kKeyUnconfirmed, Describe(version.row.ref),
                 " may have signed more than its stores know, so it cannot be anchored yet. Let it "
                 "be generated without --anchored, run ",
                 ConfirmCommand(version.row), ", and anchor it then.");
  }
  version.mark.anchored = true;
  if (version.mark.state == kPending) version.mark.first_for_anchor = version.row.next_leaf;
  return absl::OkStatus();
}

absl::Status Confirm(VersionState& version, std::optional<uint64_t> next_leaf) {
  Reconcile(version);
  const Standing& row = version.row;
  RETURN_IF_ERROR(CheckInUse(row));
  RETURN_IF_ERROR(CheckBelongs(version));
  const uint64_t leaf = next_leaf.value_or(std::max(row.next_leaf, version.mark.floor));
  return GoOnAt(version, leaf, leaf > row.next_leaf ? row.advance_step : 1);
}

absl::Status Reseed(VersionState& version, bool key_is_anchored) {
  const bool had_mark = version.mark.intact();
  Reconcile(version);
  if (!version.row.generated()) return ReseedPending(version);
  if (HasAnotherKey(version)) {
    return Error(Reason::kStateCorrupt, "the witness holds the secret of ",
                 Describe(version.row.ref), " under another public key. Retire this key.");
  }
  RaiseMark(version);
  Reconcile(version);
  SetCurrent(version, false);  // One sweep beside the real witness makes even a copy current.
  // A new mark is anchored as the old one was, and it takes the old entry to free it.
  if (!had_mark && key_is_anchored) version.mark.anchored = version.mark.adrift = true;
  return absl::OkStatus();
}

absl::Status Vouch(VersionState& version, uint64_t next_leaf, uint64_t step, bool key_is_anchored,
                   bool has_tpm) {
  RETURN_IF_ERROR(Reseed(version));
  RETURN_IF_ERROR(CheckInUse(version.row));
  RETURN_IF_ERROR(GoOnAt(version, next_leaf, step));
  version.mark.anchored = has_tpm && (key_is_anchored || version.mark.anchored);
  version.mark.adrift = false;
  return absl::OkStatus();
}

void Recall(Mark& mark, const Mark& noted) {
  if (mark.condition == Mark::kDamaged || (mark.generated() && mark.current)) return;
  if (!mark.intact()) mark = {.condition = Mark::kIntact};
  if (!mark.bound()) mark.binding = noted.binding;
  if (noted.next_leaf > mark.next_leaf) mark.last_grant = 0;
  mark.next_leaf = std::max(mark.next_leaf, noted.next_leaf);
  mark.leaf_limit = std::min(mark.leaf_limit, noted.leaf_limit);
  mark.range_end = std::max(mark.range_end, noted.range_end);
  mark.state = std::max(mark.state, noted.state);
  mark.current = false;
}

void WriteOff(Mark& mark) {
  if (mark.condition == Mark::kMissing) mark = {.condition = Mark::kIntact};
  mark.written_off = true;
}

}  // namespace leafkeep::moves
