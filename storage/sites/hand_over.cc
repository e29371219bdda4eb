// The side that gives a range.

#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "storage/custody/operation.h"
#include "storage/rules/range_moves.h"
#include "storage/sites/ranges.h"

namespace leafkeep {
namespace {

// More than any site can sign, and few enough for thousands of hand-overs.
constexpr uint64_t kStatelessShare = uint64_t{1} << 48;

// One version on its way to one site.
class Giver {
 public:
  static absl::StatusOr<Giver> For(Operations& operations, const VersionRef& ref, const Site& to) {
    RETURN_IF_ERROR(operations.KeepPaired().status());
    ASSIGN_OR_RETURN(const WitnessIdentity own, operations.witness().Identity());
    if (to.witness == own.id || own.replaces.contains(to.witness)) {
      return Error(
          Reason::kBadRequest,
          "--to names this very site. Run `leafkeepd site` at the one that is to receive.");
    }
    Tables& tables = operations.tables();
    ASSIGN_OR_RETURN(const VersionRow row, tables.ReadVersion(ref));
    RETURN_IF_ERROR(row.CheckEnabled());
    ASSIGN_OR_RETURN(VersionSecrets secrets, tables.ReadSecrets(row.id));
    if (!secrets.exportable) {
      return Error(Reason::kNotAllowed, Describe(row.ref),
                   " is not exportable, and cannot become so. That needs --exportable when a key "
                   "is made or imported.");
    }
    Giver giver(operations, to, std::move(secrets));
    giver.lineage_.primary = row.primary();
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, tables.ReadVersionsOf(ref.key));
    for (const VersionRow& one : rows) giver.lineage_.versions.insert(one.fingerprint);
    return giver;
  }

  // What would happen now. The lock is not held while the operator reads it.
  absl::Status Propose(std::optional<uint64_t> leaves, ConfirmHandOver confirm) {
    VersionState trial;
    uint64_t next_leaf = 0;
    {
      Operation operation = operations_.Begin();
      ASSIGN_OR_RETURN(const LockedVersion* locked, Lock(operation));
      trial = locked->state();
      next_leaf = trial.row.next_leaf;
      RETURN_IF_ERROR(Move(*locked, leaves, trial));
    }
    const Gap& range = trial.gaps.back();
    return confirm(HeaderFor(range.first, range.count), range.first - next_leaf);
  }

  absl::StatusOr<Consignment> GiveUp(std::optional<uint64_t> leaves) {
    Operation operation = operations_.Begin();
    ASSIGN_OR_RETURN(LockedVersion* const locked, Lock(operation));
    LeafRange range{.received = false, .site = to_.Fingerprint(), .at = absl::Now()};
    Description what{ApprovalNeed::None(), EventOf("hand-over", "", locked->row().ref)};
    what.move = [&](VersionState& version) { return Move(*locked, leaves, version); };
    what.then = [&](WritableTables& rows, std::string& detail) {
      range.first = locked->state().gaps.back().first;
      range.count = locked->state().gaps.back().count;
      range.package = HeaderFor(range.first, range.count).Fingerprint();
      locked->NotePackage(range.package);
      rows.InsertRange(locked->key(), range);
      detail = DetailOf(range);
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(operation.Perform(std::move(what)));
    return ConsignmentOf(range);
  }

  // As with a replay, the witness must vouch for the row. With `record`, that is an event.
  absl::StatusOr<Consignment> Find(std::optional<uint64_t> first, bool record) {
    Operation operation = operations_.Begin();
    ASSIGN_OR_RETURN(const LockedVersion* locked, Lock(operation));
    const VersionRef& ref = locked->row().ref;
    RETURN_IF_ERROR(locked->row().CheckEnabled());
    RETURN_IF_ERROR(moves::CheckMark(locked->state()));
    ASSIGN_OR_RETURN(const auto ranges, operation.rows().ReadRangesOf(locked->key()));
    for (const LeafRange& range : std::views::reverse(ranges)) {
      if (range.received || !range.tag_valid || range.first != first.value_or(range.first) ||
          range.package != HeaderFor(range.first, range.count).Fingerprint()) {
        continue;
      }
      if (record) {
        RETURN_IF_ERROR(operation.Perform(
            {ApprovalNeed::None(), EventOf("hand-over", "", ref, "again: " + DetailOf(range))}));
      }
      return ConsignmentOf(range);
    }
    return Error(Reason::kBadRequest, "the database has no record that ", Describe(ref), " handed ",
                 first ? absl::StrCat("a range from leaf ", *first) : "any range",
                 " to this site. `leafkeep key show` lists the ranges. A range cannot be addressed "
                 "to another site.");
  }

 private:
  Giver(Operations& operations, const Site& to, VersionSecrets secrets)
      : operations_(operations), to_(to), secrets_(std::move(secrets)) {}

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

  Consignment ConsignmentOf(const LeafRange& range) const {
    return {HeaderFor(range.first, range.count), Secret(secrets_.secret.view())};
  }

  // The leaves that are given up must be those of the secret that is sealed.
  absl::StatusOr<LockedVersion*> Lock(Operation& operation) const {
    ASSIGN_OR_RETURN(LockedVersion* const locked,
                     operation.Lock({secrets_.name, secrets_.version}));
    RETURN_IF_ERROR(locked->key().CheckUsable());
    if (locked->key().fingerprint == secrets_.fingerprint && !secrets_.pending &&
        secrets_.secret.size() > 0) {
      return locked;
    }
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

  Operations& operations_;
  const Site& to_;
  VersionSecrets secrets_;
  Lineage lineage_;
};

}  // namespace

absl::StatusOr<Consignment> GiveUpRange(Operations& operations, const VersionRef& ref,
                                        std::optional<uint64_t> leaves, const Site& to,
                                        ConfirmHandOver confirm) {
  ASSIGN_OR_RETURN(Giver giver, Giver::For(operations, ref, to));
  RETURN_IF_ERROR(giver.Propose(leaves, confirm));
  RETURN_IF_ERROR(operations.CheckNoOtherDatabase());
  return giver.GiveUp(leaves);
}

absl::StatusOr<Consignment> FindGivenRange(Operations& operations, const VersionRef& ref,
                                           std::optional<uint64_t> first, const Site& to,
                                           ConfirmHandOver confirm) {
  ASSIGN_OR_RETURN(Giver giver, Giver::For(operations, ref, to));
  ASSIGN_OR_RETURN(const Consignment found, giver.Find(first, /*record=*/false));
  RETURN_IF_ERROR(confirm(found.header, 0));
  return giver.Find(found.header.first, /*record=*/true);
}

}  // namespace leafkeep
