// KeyManager: changing a key. Each call locks the row, takes any approval that it needs, writes the
// witness, and then commits with its event.

#include <list>

#include "storage/acts/act.h"
#include "storage/anchor/anchor.h"
#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/custody/other_databases.h"
#include "storage/keys/key_manager.h"
#include "storage/keys/succession.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

struct Change {
  std::string_view method;
  absl::FunctionRef<absl::Status(VersionState&)> move;
  std::string detail;
  bool guarded = true;
};

// A guarded move that would fail opens no request. One that would change nothing needs none, so a
// call whose reply was lost can be repeated.
absl::Status ApproveAndApply(Act& act, LockedVersion& locked, const Change& change) {
  if (change.guarded && act.approvals_needed() > 0) {
    RETURN_IF_ERROR(locked.Reconcile());
    ASSIGN_OR_RETURN(const bool changes, locked.WouldChange(change.move));
    if (!changes) return act.Begin();
    Subject subject = SubjectOf(locked.key());
    subject.detail = change.detail;
    RETURN_IF_ERROR(BindIfUnconfirmed(locked, subject));
    RETURN_IF_ERROR(act.Approve(std::move(subject)));
  }
  RETURN_IF_ERROR(act.Begin());
  return locked.Apply(change.move);
}

absl::StatusOr<VersionInfo> Move(Custody& custody, const VersionRef& ref, std::string_view caller,
                                 const Change& change) {
  VersionRef moved;
  {
    Act act(custody, ref.key, change.method, caller);
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody, act.transaction(), ref));
    RETURN_IF_ERROR(ApproveAndApply(act, locked, change));
    RETURN_IF_ERROR(act.Commit(locked, change.detail));
    moved = locked.row().ref;
  }
  return RefreshVersion(custody, moved);
}

// A limit counts from leaf 0 and can never rise. Where that is far from counting what the version
// has signed here, it would take away leaves that nobody meant to give up.
absl::Status CheckLimitFits(const VersionRow& row, uint64_t limit) {
  if (limit >= row.leaf_limit || row.erased()) return absl::OkStatus();
  if (row.range_end != 0 || row.elsewhere > 0) {
    return Error(Reason::kBadRequest, Describe(row.ref),
                 " shares its leaves with another site, so max_signatures cannot count this one's "
                 "signatures. Use a reserve, or leaves_per_day in the policy.");
  }
  const uint64_t signed_here = row.next_leaf - std::min(row.skipped, row.next_leaf);
  if (limit > row.next_leaf || signed_here >= limit || row.next_leaf >= row.end()) {
    return absl::OkStatus();
  }
  return Error(Reason::kBadRequest, "max_signatures counts from leaf 0, and ", Describe(row.ref),
               " has skipped ", row.skipped, " leaves, so ", limit,
               " would leave it none for good. For that many signatures here, give ",
               limit + row.skipped, ".");
}

// An update needs approval if it lowers a limit, anchors the key, lets it promote its successors,
// or brings such a promotion forward.
absl::Status ChangeKey(Custody& custody, const std::string& name, const KeySettings& changes,
                       std::string_view caller) {
  if (changes.max_signatures.has_value() || changes.anchored == true) {
    RETURN_IF_ERROR(CheckNoOtherDatabase(custody));
  }
  Act act(custody, name, "UpdateKey", caller);
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(act.transaction(), name));
  const VersionRow& oldest = rows.front();
  ASSIGN_OR_RETURN(const Algorithm* algorithm, custody.options.find_algorithm(oldest.algorithm));
  ASSIGN_OR_RETURN(const KeySettings settings,
                   ChangeSettings(oldest.settings, changes, algorithm->info()));

  bool guarded = settings.max_signatures != oldest.settings.max_signatures;
  guarded |= *settings.auto_promote && *settings.reserve > *oldest.settings.reserve;
  const bool anchors = changes.anchored == true;
  if (anchors && custody.anchor == nullptr) return NoAnchor();
  std::list<LockedVersion> moved;
  for (const VersionRow& row : rows) {
    if (!(changes.max_signatures.has_value() || anchors) || row.state == KeyState::kDestroyed)
      continue;
    ASSIGN_OR_RETURN(LockedVersion locked,
                     LockedVersion::Lock(custody, act.transaction(), row.ref));
    // The settings have no tag, so it is the version that tells whether anything would change.
    guarded |= locked.row().leaf_limit > changes.max_signatures.value_or(kMaxCapacity);
    RETURN_IF_ERROR(locked.Reconcile());
    RETURN_IF_ERROR(CheckLimitFits(locked.row(), changes.max_signatures.value_or(kMaxCapacity)));
    guarded |= anchors && !locked.state().mark.anchored && !locked.row().erased();
    moved.push_back(std::move(locked));
  }
  bool turns_on = false;
  if (changes.auto_promote == true) {
    ASSIGN_OR_RETURN(const bool approved, AutoPromotionIsApproved(custody, act, name));
    turns_on = !approved || !*oldest.settings.auto_promote;
  }
  if (act.approvals_needed() > 0 && (guarded || turns_on)) {
    // The reserve says when a promotion is due, so those who turn that on agree to it too.
    KeySettings agreed = changes;
    if (turns_on && *settings.reserve > 0) agreed.reserve = settings.reserve;
    Subject subject{.ref = {name},
                    .fingerprint = oldest.fingerprint,
                    .algorithm = algorithm->info().name,
                    .detail = Describe(agreed)};
    for (const LockedVersion& locked : moved) RETURN_IF_ERROR(BindIfUnconfirmed(locked, subject));
    RETURN_IF_ERROR(act.Approve(std::move(subject)));
  }

  RETURN_IF_ERROR(act.Begin());
  for (LockedVersion& locked : moved) {
    RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
      moves::LowerLimit(version, changes.max_signatures.value_or(kMaxCapacity));
      return anchors ? moves::Anchor(version) : absl::OkStatus();
    }));
    RETURN_IF_ERROR(locked.Write());
  }
  std::vector<sql::Statement> writes = {SaveSettings(name, settings)};
  if (turns_on || changes.auto_promote == false) {
    writes.push_back(RecordAutoPromotion(act, name, turns_on));
  }
  RETURN_IF_ERROR(act.Commit(Describe(changes), std::move(writes)));
  for (LockedVersion& locked : moved) locked.Announce();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<KeyInfo> KeyManager::Update(const std::string& name, const KeySettings& settings,
                                           std::string_view caller) {
  RETURN_IF_ERROR(ChangeKey(custody_, name, settings, caller));
  custody_.sweep_now.Ring();  // A successor may now be due.
  return RefreshKey(custody_, name);
}

absl::StatusOr<VersionInfo> KeyManager::Promote(const VersionRef& ref, std::string_view caller) {
  VersionRef chosen = ref;
  {
    Act act(custody_, ref.key, "PromoteKeyVersion", caller);
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(act.transaction(), ref.key));
    if (chosen.version == 0) chosen.version = rows.back().ref.version;
    ASSIGN_OR_RETURN(LockedVersion locked,
                     LockedVersion::Lock(custody_, act.transaction(), chosen));
    RETURN_IF_ERROR(locked.Reconcile());
    RETURN_IF_ERROR(locked.row().CheckEnabled());
    if (act.approvals_needed() > 0 && !locked.row().primary()) {
      Subject subject = SubjectOf(locked.key());
      RETURN_IF_ERROR(BindIfUnconfirmed(locked, subject));
      RETURN_IF_ERROR(act.Approve(std::move(subject)));
    }
    RETURN_IF_ERROR(act.Begin());
    RETURN_IF_ERROR(act.Commit(locked, "", {MakePrimary(chosen)}));
  }
  return RefreshVersion(custody_, chosen);
}

absl::StatusOr<VersionInfo> KeyManager::Disable(const VersionRef& ref, std::string_view caller) {
  return Move(custody_, ref, caller,
              {.method = "DisableKeyVersion", .move = moves::Disable, .guarded = false});
}

absl::StatusOr<VersionInfo> KeyManager::Enable(const VersionRef& ref, std::string_view caller) {
  return Move(custody_, ref, caller, {"EnableKeyVersion", moves::Enable});
}

absl::StatusOr<VersionInfo> KeyManager::Destroy(const VersionRef& ref, std::string_view caller) {
  RETURN_IF_ERROR(CheckNoOtherDatabase(custody_));
  return Move(custody_, ref, caller, {"DestroyKeyVersion", moves::Destroy});
}

absl::StatusOr<VersionInfo> KeyManager::Advance(const VersionRef& ref, uint64_t next_leaf,
                                                std::string_view caller) {
  RETURN_IF_ERROR(CheckNoOtherDatabase(custody_));
  const auto advance = [&](VersionState& version) { return moves::Advance(version, next_leaf); };
  ASSIGN_OR_RETURN(VersionInfo version,
                   Move(custody_, ref, caller,
                        {"AdvanceKeyVersion", advance, absl::StrCat("next_leaf=", next_leaf)}));
  custody_.sweep_now.Ring();  // A successor may now be due.
  return version;
}

}  // namespace leafkeep
