#include "storage/ledger/audit.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "storage/custody/lost_versions.h"
#include "storage/custody/operation.h"
#include "storage/ledger/claim.h"
#include "storage/tables/postgres_tables.h"

namespace leafkeep {
namespace {

constexpr size_t kCheckedPerPage = 10'000;
constexpr size_t kMostUnrecorded = 10'000;
constexpr uint64_t kSearchedPerPage = 250'000;  // A fraction of a second, for a shared thread.

absl::Status NoLedger(const VersionRef& ref) {
  return Error(Reason::kKeyNotReady, Describe(ref),
               " has no ledger here, but a later version has.");
}

Finding FindingOf(const LostVersion& version) {
  return {Finding::kLostVersion, 0, version.mark.next_leaf, version.Problem(),
          version.mark.written_off};
}

// For a version without a ledger, which `absence` explains: the witness may know that it had one.
absl::StatusOr<LedgerCheck> CheckAbsent(Operations& operations, const VersionRef& ref,
                                        absl::Status absence) {
  const absl::StatusOr<std::vector<LostVersion>> lost = FindLostVersions(operations);
  if (ReasonOf(lost.status()) == Reason::kWitnessBehind) return absence;  // Each ledger says so.
  RETURN_IF_ERROR(lost.status());
  for (const LostVersion& version : *lost) {
    if (version.ref.key != ref.key || version.ref.version < ref.version) continue;
    if (version.ref != ref && ref.version != 0) return NoLedger(ref);
    if (version.ref != ref && !absl::IsNotFound(absence)) break;
    return LedgerCheck{.version = version.ref.version, .findings = {FindingOf(version)}};
  }
  return absence;
}

absl::StatusOr<std::vector<LedgerEntry>> ReadReceived(Tables& tables, const OpenVersion& key) {
  ASSIGN_OR_RETURN(const std::vector<LeafRange> ranges, tables.ReadRangesOf(key));
  std::vector<LedgerEntry> entries;
  for (const LeafRange& range : ranges) {
    if (!range.received) continue;
    entries.push_back({.leaf = range.first,
                       .span = range.count,
                       .kind = EntryKind::kReceived,
                       .digest = ToBytes(range.package),
                       .at = range.at,
                       .tag_valid = range.tag_valid});
  }
  return entries;
}

// `filter.caller` is as it is recorded.
bool Meets(const LedgerEntry& entry, const LedgerFilter& filter) {
  return entry.at >= filter.since.value_or(absl::InfinitePast()) &&
         entry.at < filter.until.value_or(absl::InfiniteFuture()) &&
         (filter.caller.empty() || entry.caller == filter.caller) &&
         entry.leaf == filter.leaf.value_or(entry.leaf) &&
         std::ranges::includes(entry.labels, filter.labels) &&
         (filter.digests.empty() || std::ranges::count(filter.digests, entry.digest) > 0);
}

// An auditor may have copied the name from a certificate, or from an entry.
std::string Unescaped(const std::string& caller) {
  std::string name;
  return absl::CUnescape(caller, &name) && RecordedCaller(name) == caller ? name : caller;
}

Finding Hole(uint64_t first, uint64_t end) {
  return {Finding::kHole, first, end - first,
          absl::StrCat("no entry covers leaves ", first, " to ", end - 1)};
}

void Count(const LedgerEntry& entry, LedgerCheck& check) {
  ++check.entries;
  if (!entry.tag_valid) {
    check.findings.push_back({Finding::kBadTag, entry.leaf, entry.span,
                              absl::StrCat("the entry for leaf ", entry.leaf, " has a bad tag")});
  } else if (entry.kind == EntryKind::kSigned) {
    check.signed_leaves += entry.span;
  } else if (entry.IsOtherSites()) {
    check.elsewhere_leaves += entry.span;
  } else if (entry.kind == EntryKind::kPruned) {
    check.pruned_leaves += entry.span;
  } else {
    check.skipped_leaves += entry.span;
  }
  if (!entry.tag_valid || entry.kind != EntryKind::kLost) return;
  check.findings.push_back(
      {Finding::kLost, entry.leaf, entry.span,
       absl::StrCat(DescribeLeaves(entry.leaf, entry.leaf + entry.span),
                    " have no record, and may have signed: the database went back, as in "
                    "a restore"),
       !entry.IsOpenLoss()});
}

// Under the row's lock no batch is half done, so ledger, row and mark must end together.
absl::Status CheckEnd(Operation operation, const OpenVersion& key, LedgerCheck& check) {
  ASSIGN_OR_RETURN(const VersionRow row, operation.LockRow(key.id));
  ASSIGN_OR_RETURN(const uint64_t end, operation.rows().ReadLedgerEnd(key, UINT64_MAX));
  if (end < row.next_leaf) check.findings.push_back(Hole(end, row.next_leaf));
  if (end > row.next_leaf) {
    check.findings.push_back(
        {Finding::kDisagreement, row.next_leaf, end - row.next_leaf,
         absl::StrCat("entries go on to leaf ", end - 1,
                      ", but the key's row says that the next is ", row.next_leaf)});
    return absl::OkStatus();
  }

  const absl::StatusOr<LockedVersion*> locked = operation.Open();
  absl::Status status = locked.ok() ? operation.CatchUp() : locked.status();
  if (status.ok()) {
    for (const Gap& gap : (*locked)->state().gaps) Count(EntryFor(gap, ""), check);
    status = moves::CheckAgreement((*locked)->state());
  }
  if (ReasonOf(status) != Reason::kWitnessBehind && !absl::IsDataLoss(status)) return status;
  check.findings.push_back({.kind = Finding::kDisagreement, .text = std::string(status.message())});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const OpenVersion>> Audit::Open(const VersionRef& ref) {
  const absl::StatusOr<VersionRow> row = tables_.ReadVersion(ref);
  if (absl::IsNotFound(row.status()) && ref.version != 0) {
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, tables_.ReadVersionsOf(ref.key));
    if (rows.back().ref.version > ref.version) return NoLedger(ref);
  }
  RETURN_IF_ERROR(row.status());
  return versions_.Open(*row);
}

absl::StatusOr<LedgerPage> Audit::List(const VersionRef& ref, uint64_t from, size_t count) {
  ASSIGN_OR_RETURN(const auto key, Open(ref));
  LedgerPage page{key->ref.version, &key->algorithm};
  ASSIGN_OR_RETURN(page.entries, tables_.ReadEntries(*key, {from, count + 1}));
  if (page.entries.size() > count) {
    page.next = page.entries.back().leaf;
    page.entries.pop_back();
  }
  if (from == 0) {
    ASSIGN_OR_RETURN(page.received, ReadReceived(tables_, *key));
  }
  return page;
}

absl::StatusOr<LedgerPage> Audit::Search(const VersionRef& ref, uint64_t from, size_t count,
                                         const LedgerFilter& filter) {
  ASSIGN_OR_RETURN(const auto opened, Open(ref));
  const OpenVersion& key = *opened;
  const std::string caller = Unescaped(filter.caller);
  LedgerFilter recorded = filter;
  recorded.caller = RecordedCaller(caller);

  const bool by_id = !filter.request_id.empty();
  const RetryKeys retry = RetryKeysOf(caller, filter.request_id);
  const uint64_t first = filter.leaf.value_or(from);
  const uint64_t end = first + (filter.leaf ? 1 : kSearchedPerPage);
  LedgerPage page{key.ref.version, &key.algorithm};
  ASSIGN_OR_RETURN(page.entries, by_id ? tables_.ReadByRetryKey(key, retry.All())
                                       : tables_.Search(key, first, end, count + 1, recorded));
  if (page.entries.size() > count) {
    page.next = page.entries.back().leaf;
    page.entries.pop_back();
  } else if (!by_id && !filter.leaf) {
    ASSIGN_OR_RETURN(page.next, tables_.ReadFirstLeafFrom(key, end));
  }
  std::erase_if(page.entries, [&](const LedgerEntry& entry) { return !Meets(entry, recorded); });
  if (from == 0) {
    ASSIGN_OR_RETURN(page.unrecorded, tables_.ReadUnrecorded(key, kMostUnrecorded));
  }
  return page;
}

absl::StatusOr<LedgerCheck> Audit::Check(const VersionRef& ref, uint64_t from) {
  absl::StatusOr<LedgerPage> listed = List(ref, from, kCheckedPerPage);
  if (absl::IsNotFound(listed.status()) || ReasonOf(listed.status()) == Reason::kKeyNotReady) {
    return CheckAbsent(operations_, ref, listed.status());
  }
  ASSIGN_OR_RETURN(const LedgerPage page, std::move(listed));
  ASSIGN_OR_RETURN(const auto key, Open({ref.key, page.version}));
  // Asking again at each page allows for a prune in between.
  ASSIGN_OR_RETURN(uint64_t end, tables_.ReadLedgerEnd(*key, from));

  LedgerCheck check{.version = page.version, .next = page.next};
  for (const LedgerEntry& range : page.received) {
    if (range.tag_valid) continue;
    check.findings.push_back(
        {Finding::kBadTag, range.leaf, range.span,
         absl::StrCat("the range received from leaf ", range.leaf, " has a bad tag")});
  }
  for (const LedgerEntry& entry : page.entries) {
    if (entry.leaf > end) check.findings.push_back(Hole(end, entry.leaf));
    if (entry.leaf < end) {
      check.findings.push_back({Finding::kOverlap, entry.leaf,
                                std::min(end - entry.leaf, entry.span),
                                absl::StrCat("two entries cover leaf ", entry.leaf)});
    }
    Count(entry, check);
    end = entry.leaf + entry.span;
  }
  if (!page.next.has_value()) RETURN_IF_ERROR(CheckEnd(operations_.Begin(), *key, check));
  return check;
}

absl::StatusOr<std::vector<Audit::Loss>> Audit::LostVersions() {
  ASSIGN_OR_RETURN(const std::vector<LostVersion> lost, FindLostVersions(operations_));
  std::vector<Loss> losses;
  losses.reserve(lost.size());
  for (const LostVersion& version : lost) losses.push_back({version.ref, FindingOf(version)});
  return losses;
}

}  // namespace leafkeep
