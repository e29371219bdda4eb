#include "storage/tables/ledger_rows.h"

#include <array>

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "storage/postgres/packed_texts.h"

namespace leafkeep {
namespace {

// The entries that `condition` selects, with their notes. Restoring a dump of an older schema can
// leave a note behind, at a leaf that then starts an entry for lost ones.
std::string Select(std::string_view condition) {
  return absl::StrCat(
      "SELECT leaf, span, kind, digest, retry_key, caller, at, tag, labels, approvers"
      " FROM (SELECT * FROM ledger WHERE ",
      condition,
      ") AS entry LEFT JOIN LATERAL (SELECT labels, approvers FROM ledger_note AS note"
      " WHERE (note.key, note.leaf, entry.kind) = (entry.key, entry.leaf, 1) OFFSET 0) AS note"
      " ON true ORDER BY leaf");
}

Fields FieldsOf(const OpenVersion& key, const LedgerEntry& entry) {
  Fields fields = key.tagger.Begin("leafkeep ledger");
  fields.Add(entry.leaf).Add(entry.span).Add(static_cast<uint64_t>(entry.kind));
  fields.Add(entry.digest).Add(entry.retry_key).Add(entry.caller).Add(absl::ToUnixMicros(entry.at));
  if (entry.has_note()) fields.Add(Pack(entry.labels)).Add(Pack(entry.approvers));
  return fields;
}

absl::Time StoredTime(const LedgerEntry& entry) { return sql::Stored(entry.at); }

std::vector<sql::Param> TaggedColumns(const OpenVersion& key,
                                      std::span<const LedgerEntry> entries) {
  const auto column = [&](auto field) { return sql::Param::Array(entries, field); };
  Mac mac = key.tagger.ForManyRows();
  const auto tag = [&](const LedgerEntry& entry) {
    return mac.TagOf(FieldsOf(key, entry).bytes());
  };
  return {key.id,
          column(&LedgerEntry::leaf),
          column(&LedgerEntry::span),
          column(&LedgerEntry::kind),
          column(&LedgerEntry::digest),
          column(&LedgerEntry::retry_key),
          column(&LedgerEntry::caller),
          column(StoredTime),
          column(tag)};
}

}  // namespace

std::string RecordedCaller(std::string_view caller) { return absl::CEscape(caller); }

std::vector<std::string> RecordedCallers(std::span<const std::string> callers) {
  std::vector<std::string> recorded(callers.size());
  std::ranges::transform(callers, recorded.begin(), RecordedCaller);
  return recorded;
}

LedgerEntry EntryFor(const Gap& gap, std::string_view caller, View package) {
  // In the order of Gap::Cause.
  using enum EntryKind;
  constexpr std::array kKinds = {kSkipped, kSkipped, kLost, kHanded, kElsewhere};
  return {.leaf = gap.first,
          .span = gap.count,
          .kind = kKinds.at(gap.cause),
          .digest = ToBytes(gap.cause == Gap::kHanded ? package : View()),
          .caller = RecordedCaller(gap.cause == Gap::kGivenUp ? caller : ""),
          .at = absl::Now(),
          .tag_valid = true};
}

sql::Statement InsertEntries(const OpenVersion& key, std::span<const LedgerEntry> entries) {
  return {
      "INSERT INTO ledger (key, leaf, span, kind, digest, retry_key, caller, at, tag)"
      " SELECT $1, leaf, span, kind, digest, nullif(retry_key, ''), caller, at, tag"
      " FROM unnest($2, $3, $4, $5, $6, $7, $8, $9)"
      " AS entry (leaf, span, kind, digest, retry_key, caller, at, tag)",
      TaggedColumns(key, entries)};
}

sql::Statement RecordBatch(const OpenVersion& key, std::span<const LedgerEntry> entries,
                           uint64_t next_leaf, View state_tag) {
  std::vector<sql::Param> params = TaggedColumns(key, entries);
  params.insert(params.end(), {next_leaf, state_tag});
  return {"SELECT record_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)", std::move(params),
          "record_batch"};
}

sql::Statement InsertNotes(const OpenVersion& key, std::span<const LedgerEntry> entries) {
  const auto column = [&](auto field) { return sql::Param::Array(entries, field); };
  return {
      "INSERT INTO ledger_note SELECT $1, * FROM unnest($2, $3, $4)"
      " AS note (leaf, labels, approvers) WHERE labels <> '' OR approvers <> ''",
      {key.id, column(&LedgerEntry::leaf),
       column([](const LedgerEntry& entry) { return Pack(entry.labels); }),
       column([](const LedgerEntry& entry) { return Pack(entry.approvers); })}};
}

sql::Statement SelectEntries(const OpenVersion& key, uint64_t from, size_t count) {
  return {Select("key = $1 AND leaf >= $2 ORDER BY leaf LIMIT $3"),
          {key.id, std::min(from, kMaxCapacity), count}};
}

sql::Statement SelectLostEntries(const OpenVersion& key) {
  return {Select("key = $1 AND kind = $2"), {key.id, EntryKind::kLost}};
}

// The kinds are spelt out, to match the index ledger_unrecorded.
sql::Statement SelectUnrecorded(const OpenVersion& key, size_t count) {
  return {Select("key = $1 AND kind IN (3, 4) ORDER BY leaf LIMIT $2"), {key.id, count}};
}

sql::Statement SelectLastSigned(const OpenVersion& key) {
  return {Select("key = $1 AND kind = $2 ORDER BY leaf DESC LIMIT 1"),
          {key.id, EntryKind::kSigned}};
}

// This form leaves the planner nothing but one probe of the retry index for each key. With "= ANY"
// it scans a ledger of some thousand rows whole. Without "+ 0", statistics from before a key's
// first signatures can lead it to the primary key, and through all of that key's rows.
sql::Statement SelectEntriesByRetryKey(const OpenVersion& key, std::span<const View> retry_keys) {
  return {absl::StrCat("SELECT entry.* FROM unnest($2) AS wanted, LATERAL (",
                       Select("retry_key = wanted AND key + 0 = $1 OFFSET 0"), ") AS entry"),
          {key.id, sql::Param::Array(retry_keys)}};
}

// There is no index but the leaves', since each further one would slow signing. A search for labels
// walks the notes, and looks up only the entries of those that fit.
sql::Statement SearchEntries(const OpenVersion& key, uint64_t from, uint64_t end, size_t count,
                             const LedgerFilter& filter) {
  std::vector<sql::Param> params = {key.id, from, end, count};
  const auto param = [&](sql::Param value) {
    params.push_back(std::move(value));
    return absl::StrCat("$", params.size());
  };
  std::string of_entry;
  if (filter.since) absl::StrAppend(&of_entry, " AND at >= ", param(*filter.since));
  if (filter.until) absl::StrAppend(&of_entry, " AND at < ", param(*filter.until));
  if (!filter.caller.empty()) absl::StrAppend(&of_entry, " AND caller = ", param(filter.caller));
  if (!filter.digests.empty()) {
    absl::StrAppend(&of_entry, " AND digest = ANY(", param(sql::Param::Array(filter.digests)), ")");
  }
  std::string of_note;
  for (const auto& label : filter.labels) {
    absl::StrAppend(&of_note, " AND position(", param(Pack(Labels{label})), " IN labels) > 0");
  }

  constexpr std::string_view kRange = "key = $1 AND leaf >= $2 AND leaf < $3";
  constexpr std::string_view kPage = " ORDER BY leaf LIMIT $4";
  if (of_note.empty()) return {Select(absl::StrCat(kRange, of_entry, kPage)), std::move(params)};
  return {absl::StrCat("SELECT leaf, entry.*, labels, approvers FROM ledger_note AS note, LATERAL"
                       " (SELECT span, kind, digest, retry_key, caller, at, tag FROM ledger"
                       " WHERE (key, leaf, kind) = (note.key, note.leaf, 1)",
                       of_entry, " OFFSET 0) AS entry WHERE ", kRange, of_note, kPage),
          std::move(params)};
}

sql::Statement SelectFirstLeafFrom(const OpenVersion& key, uint64_t from) {
  return {"SELECT min(leaf) FROM ledger WHERE key = $1 AND leaf >= $2", {key.id, from}};
}

std::vector<LedgerEntry> ParseEntries(const OpenVersion& key, const sql::Result& selected) {
  std::vector<LedgerEntry> entries(selected.size());
  Mac mac = key.tagger.ForManyRows();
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
    const View tag = row.NextBytes();
    entry.labels = UnpackLabels(row.NextBytes());
    entry.approvers = UnpackTexts(row.NextBytes());
    entry.tag_valid = ConstantTimeEqual(mac.TagOf(FieldsOf(key, entry).bytes()), tag);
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

sql::Statement DeleteNotes(const OpenVersion& key, uint64_t first, uint64_t end) {
  return {"DELETE FROM ledger_note WHERE key = $1 AND leaf >= $2 AND leaf < $3",
          {key.id, first, end}};
}

sql::Statement DeleteLostEntries(const OpenVersion& key, std::span<const LedgerEntry> entries) {
  return {
      "DELETE FROM ledger WHERE key = $1 AND leaf = ANY($2)"
      " AND kind = $3",
      {key.id, sql::Param::Array(entries, &LedgerEntry::leaf), EntryKind::kLost}};
}

sql::Statement DeleteLedger(int64_t id) { return {"DELETE FROM ledger WHERE key = $1", {id}}; }

}  // namespace leafkeep
