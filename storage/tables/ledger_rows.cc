#include "storage/tables/ledger_rows.h"

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"

namespace leafkeep {
namespace {

constexpr std::string_view kSelect =
    "SELECT leaf, span, kind, digest, retry_key, caller, at, tag FROM ledger ";

Fields FieldsOf(const OpenVersion& key, const LedgerEntry& entry) {
  Fields fields = key.tagger.Begin("leafkeep ledger");
  fields.Add(entry.leaf).Add(entry.span).Add(static_cast<uint64_t>(entry.kind));
  fields.Add(entry.digest).Add(entry.retry_key).Add(entry.caller).Add(absl::ToUnixMicros(entry.at));
  return fields;
}

// The database keeps microseconds.
absl::Time StoredTime(const LedgerEntry& entry) {
  return absl::FromUnixMicros(absl::ToUnixMicros(entry.at));
}

}  // namespace

std::string RecordedCaller(std::string_view caller) { return absl::CEscape(caller); }

LedgerEntry EntryFor(const Gap& gap, std::string_view caller) {
  return {.leaf = gap.first,
          .span = gap.count,
          .kind = gap.cause == Gap::kLost ? EntryKind::kLost : EntryKind::kSkipped,
          .caller = RecordedCaller(gap.cause == Gap::kGivenUp ? caller : ""),
          .at = absl::Now(),
          .tag_valid = true};
}

sql::Statement InsertEntries(const OpenVersion& key, std::span<const LedgerEntry> entries) {
  const auto column = [&](auto field) { return sql::Param::Array(entries, field); };
  const auto tag = [&](const LedgerEntry& entry) { return key.tagger.Tag(FieldsOf(key, entry)); };
  return {
      "INSERT INTO ledger (key, leaf, span, kind, digest, retry_key, caller, at, tag)"
      " SELECT $1, leaf, span, kind, digest, nullif(retry_key, ''), caller, at, tag"
      " FROM unnest($2, $3, $4, $5, $6, $7, $8, $9)"
      " AS entry (leaf, span, kind, digest, retry_key, caller, at, tag)",
      {key.id, column(&LedgerEntry::leaf), column(&LedgerEntry::span), column(&LedgerEntry::kind),
       column(&LedgerEntry::digest), column(&LedgerEntry::retry_key), column(&LedgerEntry::caller),
       column(StoredTime), column(tag)}};
}

sql::Statement SelectEntries(const OpenVersion& key, uint64_t from, size_t count) {
  return {absl::StrCat(kSelect, "WHERE key = $1 AND leaf >= $2 ORDER BY leaf LIMIT $3"),
          {key.id, std::min(from, kMaxCapacity), count}};
}

sql::Statement SelectLostEntries(const OpenVersion& key) {
  return {absl::StrCat(kSelect, "WHERE key = $1 AND kind = $2"), {key.id, EntryKind::kLost}};
}

// This form leaves the planner nothing but one probe of the retry index for each key. With "= ANY"
// it scans a ledger of some thousand rows whole. Without "+ 0", statistics from before a key's
// first signatures can lead it to the primary key, and through all of that key's rows.
sql::Statement SelectEntriesByRetryKey(const OpenVersion& key, std::span<const View> retry_keys) {
  return {absl::StrCat("SELECT entry.* FROM unnest($2) AS wanted, LATERAL (", kSelect,
                       "WHERE retry_key = wanted AND key + 0 = $1 OFFSET 0) AS entry"),
          {key.id, sql::Param::Array(retry_keys)}};
}

std::vector<LedgerEntry> ParseEntries(const OpenVersion& key, const sql::Result& selected) {
  std::vector<LedgerEntry> entries(selected.size());
  for (int i = 0; i < selected.size(); ++i) {
    sql::Row row = selected[i];
    LedgerEntry& entry = entries[i];
    entry = {row.Next(),
             row.Next(),
             row.Next<EntryKind>(),
             ToBytes(row.NextBytes()),
             ToBytes(row.NextBytes()),
             row.NextText(),
             row.NextTime()};
    entry.tag_valid = key.tagger.Matches(FieldsOf(key, entry), row.NextBytes());
  }
  return entries;
}

sql::Statement SelectEntryBefore(const OpenVersion& key, uint64_t from) {
  return {"SELECT leaf, span FROM ledger WHERE key = $1 AND leaf < $2 ORDER BY leaf DESC LIMIT 1",
          {key.id, std::min(from, kMaxCapacity)}};
}

sql::Statement SelectLedgerEnd(const OpenVersion& key) {
  return {
      "SELECT leaf + span FROM ledger WHERE key = $1"
      " ORDER BY leaf DESC LIMIT 1",
      {key.id}};
}

sql::Statement DeleteEntries(const OpenVersion& key, uint64_t first, uint64_t end) {
  return {"DELETE FROM ledger WHERE key = $1 AND leaf >= $2 AND leaf < $3", {key.id, first, end}};
}

sql::Statement DeleteLostEntries(const OpenVersion& key, std::span<const LedgerEntry> entries) {
  return {
      "DELETE FROM ledger WHERE key = $1 AND leaf = ANY($2)"
      " AND kind = $3",
      {key.id, sql::Param::Array(entries, &LedgerEntry::leaf), EntryKind::kLost}};
}

sql::Statement DeleteLedger(int64_t id) { return {"DELETE FROM ledger WHERE key = $1", {id}}; }

}  // namespace leafkeep
