// The side that gives a range.

#include <ranges>

#include "absl/time/clock.h"
#include "storage/acts/act.h"
#include "storage/custody/installation.h"
#include "storage/custody/other_databases.h"
#include "storage/records/range_rows.h"
#include "storage/rules/range_moves.h"
#include "storage/sites/sealing.h"
#include "storage/sites/sites.h"

namespace leafkeep {
namespace {

// More than any site can sign, and few enough for thousands of hand-overs.
constexpr uint64_t kStatelessShare = uint64_t{1} << 48;

// One version on its way to one site.
class Giver {
 public:
  static absl::StatusOr<Giver> For(Custody& custody, const VersionRef& ref, const Site& to) {
    RETURN_IF_ERROR(KeepPaired(custody.database, *custody.witness).status());
    ASSIGN_OR_RETURN(const WitnessIdentity own, custody.witness->Identity());
    if (to.witness == own.id || own.replaces.contains(to.witness)) {
      return Error(
          Reason::kBadRequest,
          "--to names this very site. Run `leafkeepd site` at the one that is to receive.");
    }
    ASSIGN_OR_RETURN(const VersionRow row, ReadVersion(custody.database, ref));
    RETURN_IF_ERROR(row.CheckEnabled());
    ASSIGN_OR_RETURN(const sql::Result selected, custody.database.Run(SelectSecrets(row.id)));
    ASSIGN_OR_RETURN(VersionSecrets secrets, UnwrapSecrets(custody.keks, selected));
    if (!secrets.exportable) {
      return Error(Reason::kNotAllowed, Describe(row.ref),
                   " is not exportable, and cannot become so. Only a key that is made or imported "
                   "with --exportable is.");
    }
    Giver giver(custody, to, std::move(secrets));
    giver.lineage_.primary = row.primary();
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, ReadVersionsOf(custody.database, ref.key));
    for (const VersionRow& one : rows) giver.lineage_.versions.insert(one.fingerprint);
    RETURN_IF_ERROR(Seal({}, to, Bytes(1)).status());  // A key that is no key must cost no leaf.
    return giver;
  }

  // What would happen now. The lock is not held while the operator reads it.
  absl::Status Propose(std::optional<uint64_t> leaves, ConfirmHandOver confirm) {
    VersionState trial;
    uint64_t next_leaf = 0;
    {
      sql::Transaction transaction(custody_.database);
      ASSIGN_OR_RETURN(LockedVersion locked, Lock(transaction));
      RETURN_IF_ERROR(locked.Reconcile());
      trial = locked.state();
      next_leaf = trial.row.next_leaf;
      RETURN_IF_ERROR(Move(locked, leaves, trial));
    }
    const Gap& range = trial.gaps.back();
    return confirm(HeaderFor(range.first, range.count), range.first - next_leaf);
  }

  absl::StatusOr<LeafRange> GiveUp(std::optional<uint64_t> leaves) {
    Act act(custody_, secrets_.name, "hand-over", "");
    ASSIGN_OR_RETURN(LockedVersion locked, Lock(act.transaction()));
    RETURN_IF_ERROR(act.Begin());
    RETURN_IF_ERROR(
        locked.Apply([&](VersionState& version) { return Move(locked, leaves, version); }));
    const Gap gap = locked.state().gaps.back();
    const LeafRange range{
        gap.first,          gap.count,
        /*received=*/false, to_.Fingerprint(), HeaderFor(gap.first, gap.count).Fingerprint(),
        absl::Now()};
    locked.NotePackage(range.package);
    RETURN_IF_ERROR(act.Commit(locked, DetailOf(range), {InsertRange(locked.key(), range)}));
    return range;
  }

  // As with a replay, the witness must vouch for the row. With `record`, that is an event.
  absl::StatusOr<LeafRange> Find(std::optional<uint64_t> first, bool record) {
    Act act(custody_, secrets_.name, "hand-over", "");
    ASSIGN_OR_RETURN(LockedVersion locked, Lock(act.transaction()));
    RETURN_IF_ERROR(locked.Reconcile());
    RETURN_IF_ERROR(locked.row().CheckEnabled());
    RETURN_IF_ERROR(moves::CheckMark(locked.state()));
    ASSIGN_OR_RETURN(const sql::Result selected,
                     act.transaction().Run(SelectRanges({&secrets_.id, 1})));
    const std::vector<LeafRange> ranges = ParseRanges(locked.key(), selected);
    for (const LeafRange& range : std::views::reverse(ranges)) {
      if (range.received || !range.tag_valid || range.first != first.value_or(range.first) ||
          range.package != HeaderFor(range.first, range.count).Fingerprint()) {
        continue;
      }
      if (record) RETURN_IF_ERROR(act.Begin());
      if (record) RETURN_IF_ERROR(act.Commit(locked, "again: " + DetailOf(range)));
      return range;
    }
    return Error(
        Reason::kBadRequest, "the database has no record that ", Describe(locked.row().ref),
        " handed ", first ? absl::StrCat("a range from leaf ", *first) : "any range",
        " to this site. `leafkeep key show` lists the ranges. One is never given to another site.");
  }

  PackageHeader HeaderFor(uint64_t first, uint64_t count) const {
    return {to_.Fingerprint(),
            to_.witness,
            {secrets_.name, secrets_.version},
            secrets_.algorithm,
            secrets_.public_key,
            secrets_.derivation,
            first,
            first + count,
            lineage_};
  }

  absl::StatusOr<Package> PackageFor(const LeafRange& range) const {
    return Seal(HeaderFor(range.first, range.count), to_, secrets_.secret.view());
  }

 private:
  Giver(Custody& custody, const Site& to, VersionSecrets secrets)
      : custody_(custody), to_(to), secrets_(std::move(secrets)) {}

  // The leaves that are given up must be those of the secret that is sealed.
  absl::StatusOr<LockedVersion> Lock(sql::Transaction& transaction) {
    ASSIGN_OR_RETURN(LockedVersion locked,
                     LockedVersion::Lock(custody_, transaction, {secrets_.name, secrets_.version}));
    RETURN_IF_ERROR(locked.key().CheckUsable());
    if (locked.key().fingerprint == secrets_.fingerprint && !secrets_.pending &&
        secrets_.secret.size() > 0)
      return locked;
    return Error(Reason::kKeyNotReady, "the database was just restored. Run this again.");
  }

  absl::Status Move(const LockedVersion& locked, std::optional<uint64_t> leaves,
                    VersionState& version) const {
    const OpenVersion& key = locked.key();
    if (!leaves.has_value() && VersionInfo::IsBounded(key.algorithm, version.row.end())) {
      return Error(Reason::kBadRequest,
                   "say with --leaves how many signatures the other site may make.");
    }
    RETURN_IF_ERROR(moves::HandOver(version, LayoutOf(*key.signer),
                                    leaves.value_or(kStatelessShare),
                                    *locked.row().settings.reserve));
    const auto held = to_.closed_below.find(key.fingerprint);
    if (held == to_.closed_below.end() || held->second <= version.gaps.back().first) {
      return absl::OkStatus();
    }
    return Error(
        Reason::kBadRequest, "that site made ", Describe(key.ref),
        ", has destroyed it, or holds a later range of it, so it could not use these leaves. "
        "Nothing was given up. Sign with them here, or hand them to another site.");
  }

  static std::string DetailOf(const LeafRange& range) {
    return absl::StrCat(DescribeLeaves(range.first, range.end()), " site=", ToHex(range.site),
                        " package=", ToHex(range.package));
  }

  Custody& custody_;
  const Site& to_;
  VersionSecrets secrets_;
  Lineage lineage_;
};

}  // namespace

absl::StatusOr<Package> HandOver(const StoreOptions& options, Observer& observer,
                                 const VersionRef& ref, std::optional<uint64_t> leaves,
                                 const Site& to, ConfirmHandOver confirm) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  ASSIGN_OR_RETURN(Giver giver, Giver::For(*custody, ref, to));
  RETURN_IF_ERROR(giver.Propose(leaves, confirm));
  RETURN_IF_ERROR(CheckNoOtherDatabase(*custody));
  ASSIGN_OR_RETURN(const LeafRange range, giver.GiveUp(leaves));
  return giver.PackageFor(range);
}

absl::StatusOr<Package> HandOverAgain(const StoreOptions& options, Observer& observer,
                                      const VersionRef& ref, std::optional<uint64_t> first,
                                      const Site& to, ConfirmHandOver confirm) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  ASSIGN_OR_RETURN(Giver giver, Giver::For(*custody, ref, to));
  ASSIGN_OR_RETURN(const LeafRange found, giver.Find(first, /*record=*/false));
  RETURN_IF_ERROR(confirm(giver.HeaderFor(found.first, found.count), 0));
  ASSIGN_OR_RETURN(const LeafRange range, giver.Find(found.first, /*record=*/true));
  return giver.PackageFor(range);
}

}  // namespace leafkeep
