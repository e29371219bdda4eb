// PostgresTables: the ledger, with its notes and its tags, and the quotas that a batch counts.

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/postgres/migrations.h"
#include "storage/tables/postgres_tables.h"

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
  if (entry.has_note()) fields.Add(sql::Pack(entry.labels)).Add(sql::Pack(entry.approvers));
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

PostgresTables::Entries ParseEntries(const OpenVersion& key,
                                     const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  std::vector<LedgerEntry> entries(selected->size());
  Mac mac = key.tagger.ForManyRows();
  for (int i = 0; i < selected->size(); ++i) {
    sql::Row row = (*selected)[i];
    LedgerEntry& entry = entries[i];
    entry = {row.Next(),
             row.Next(),
             row.Next<EntryKind>(),
             ToBytes(row.NextBytes()),
             ToBytes(row.NextBytes()),
             row.NextText(),
             row.NextTime()};
    const View tag = row.NextBytes();
    entry.labels = sql::UnpackLabels(row.NextBytes());
    entry.approvers = sql::UnpackTexts(row.NextBytes());
    entry.tag_valid = ConstantTimeEqual(mac.TagOf(FieldsOf(key, entry).bytes()), tag);
  }
  return entries;
}

// The key's versions share these rows, so it locks them in a fixed order.
// A row may rightly be of tomorrow: its transaction began after midnight, and this one before. One
// from further ahead was written under a wrong clock, and becomes today's.
sql::Statement LockQuotas(const std::string& key, const std::set<std::string_view>& callers) {
  return {
      "INSERT INTO quota SELECT $1, caller, (now() AT TIME ZONE 'UTC')::date, 0"
      " FROM unnest($2) AS caller ON CONFLICT (name, caller) DO UPDATE"
      " SET used = CASE WHEN quota.day < excluded.day THEN 0 ELSE quota.used END,"
      " day = CASE WHEN quota.day = excluded.day + 1 THEN quota.day ELSE excluded.day END"
      " RETURNING caller, used",
      {key, sql::Param::Array(callers)}};
}

}  // namespace

absl::StatusOr<BatchStart> PostgresTables::LockBatch(const OpenVersion& key,
                                                     std::span<const View> retry_keys,
                                                     const std::set<std::string_view>& limited) {
  std::vector<sql::Statement> reads = {{"SELECT * FROM begin_batch($1, $2)",
                                        {key.id, sql::Param::Array(retry_keys)},
                                        "begin_batch"}};
  if (!limited.empty()) reads.push_back(LockQuotas(key.ref.key, limited));
  ASSIGN_OR_RETURN(const auto results, session_.transaction->RunAll(std::move(reads)));

  BatchStart start;
  if (results[0].empty()) {  // Either the version is gone, or a restore is under way.
    RETURN_IF_ERROR(ReadPairing().status());
    return start;
  }
  sql::Row row = results[0][0];
  start.row = NextVersion(row);
  start.witness = row.Next();
  RETURN_IF_ERROR(CheckKnownDatabaseSchema(row.Next()));
  for (int i = 0; !limited.empty() && i < results[1].size(); ++i) {
    sql::Row quota = results[1][i];
    std::string caller = quota.NextText();
    start.quotas.emplace(std::move(caller), quota.Next());
  }
  if (const bool has_retries = row.Next<bool>(); has_retries) {
    ASSIGN_OR_RETURN(start.earlier, ReadByRetryKey(key, retry_keys));
  }
  return start;
}

void PostgresTables::RecordBatch(const OpenVersion& key, const Standing& after,
                                 std::span<const LedgerEntry> entries, const Quotas& quotas) {
  std::vector<sql::Param> params = TaggedColumns(key, entries);
  params.insert(params.end(), {after.next_leaf, StateTag(key, after)});
  session_.Write({"SELECT record_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
                  std::move(params), "record_batch"});
  if (std::ranges::any_of(entries, &LedgerEntry::has_note)) {
    const auto column = [&](auto field) { return sql::Param::Array(entries, field); };
    session_.Write(
        {"INSERT INTO ledger_note SELECT $1, * FROM unnest($2, $3, $4)"
         " AS note (leaf, labels, approvers) WHERE labels <> '' OR approvers <> ''",
         {key.id, column(&LedgerEntry::leaf),
          column([](const LedgerEntry& entry) { return sql::Pack(entry.labels); }),
          column([](const LedgerEntry& entry) { return sql::Pack(entry.approvers); })}});
  }
  if (quotas.empty()) return;
  session_.Write(
      {"UPDATE quota SET used = spent.used FROM unnest($2, $3) AS spent (caller, used)"
       " WHERE name = $1 AND quota.caller = spent.caller",
       {key.ref.key, sql::Param::Array(quotas, &Quotas::value_type::first),
        sql::Param::Array(quotas, &Quotas::value_type::second)}});
}

absl::Status PostgresTables::RedateQuotas() {
  return session_.pool
      .RunLightly(
          {"UPDATE quota SET day = (now() AT TIME ZONE 'UTC')::date WHERE (name, caller) IN"
           " (SELECT name, caller FROM quota WHERE day > (now() AT TIME ZONE 'UTC')::date + 1"
           " FOR NO KEY UPDATE SKIP LOCKED)"})
      .status();
}

void PostgresTables::InsertEntries(const OpenVersion& key, std::span<const LedgerEntry> entries) {
  session_.Write(
      {"INSERT INTO ledger (key, leaf, span, kind, digest, retry_key, caller, at, tag)"
       " SELECT $1, leaf, span, kind, digest, nullif(retry_key, ''), caller, at, tag"
       " FROM unnest($2, $3, $4, $5, $6, $7, $8, $9)"
       " AS entry (leaf, span, kind, digest, retry_key, caller, at, tag)",
       TaggedColumns(key, entries)});
}

void PostgresTables::ReplaceEntries(const OpenVersion& key, const LedgerEntry& entry) {
  const uint64_t end = entry.leaf + entry.span;
  for (const char* table : {"ledger", "ledger_note"}) {
    session_.Write(
        {absl::StrCat("DELETE FROM ", table, " WHERE key = $1 AND leaf >= $2 AND leaf < $3"),
         {key.id, entry.leaf, end}});
  }
  InsertEntries(key, {&entry, 1});
  if (entry.kind != EntryKind::kPruned) return;
  // A pin is needed only while its tree has leaves that may sign or be replayed.
  if (key.signer == nullptr) return session_.Write({"DELETE FROM pin WHERE key = $1", {key.id}});
  for (int layer = 0; layer < key.signer->layers() - 1; ++layer) {
    session_.Write({"DELETE FROM pin WHERE key = $1 AND layer = $2 AND tree < $3",
                    {key.id, layer, key.signer->TreeFor(end, layer).index}});
  }
}

PostgresTables::Entries PostgresTables::ReadEntries(const OpenVersion& key,
                                                    const WhichEntries& which) {
  const std::string condition =
      absl::StrCat("key = $1 AND leaf >= $2",
                   which.kind ? absl::StrCat(" AND kind = ", static_cast<int>(*which.kind)) : "",
                   " ORDER BY leaf", which.from_the_end ? " DESC" : "", " LIMIT $3");
  return ParseEntries(
      key,
      session_.Run({Select(condition), {key.id, std::min(which.from, kMaxCapacity), which.count}}));
}

// The kinds are spelt out, to match the index ledger_unrecorded.
PostgresTables::Entries PostgresTables::ReadUnrecorded(const OpenVersion& key, size_t count) {
  return ParseEntries(
      key, session_.Run(
               {Select("key = $1 AND kind IN (3, 4) ORDER BY leaf LIMIT $2"), {key.id, count}}));
}

// This form leaves the planner nothing but one probe of the retry index for each key. With "= ANY"
// it scans a ledger of some thousand rows whole. Without "+ 0", statistics from before a key's
// first signatures can lead it to the primary key, and through all of that key's rows.
PostgresTables::Entries PostgresTables::ReadByRetryKey(const OpenVersion& key,
                                                       std::span<const View> retry_keys) {
  const std::string select =
      absl::StrCat("SELECT entry.* FROM unnest($2) AS wanted, LATERAL (",
                   Select("retry_key = wanted AND key + 0 = $1 OFFSET 0"), ") AS entry");
  return ParseEntries(key, session_.Run({select, {key.id, sql::Param::Array(retry_keys)}}));
}

// There is no index but the leaves', since each further one would slow signing. A search for labels
// walks the notes, and looks up only the entries of those that fit.
PostgresTables::Entries PostgresTables::Search(const OpenVersion& key, uint64_t from, uint64_t end,
                                               size_t count, const LedgerFilter& filter) {
  sql::Statement search{"", {key.id, from, end, count}};
  if (filter.since) search.Append(" AND at >= ", *filter.since);
  if (filter.until) search.Append(" AND at < ", *filter.until);
  if (!filter.caller.empty()) search.Append(" AND caller = ", filter.caller);
  if (!filter.digests.empty())
    search.Append(" AND digest = ANY(", sql::Param::Array(filter.digests), ")");
  const std::string of_entry = std::exchange(search.text, "");
  for (const auto& label : filter.labels)
    search.Append(" AND position(", sql::Pack(Labels{label}), " IN labels) > 0");
  const std::string of_note = search.text;

  constexpr std::string_view kRange = "key = $1 AND leaf >= $2 AND leaf < $3";
  constexpr std::string_view kPage = " ORDER BY leaf LIMIT $4";
  search.text =
      of_note.empty()
          ? Select(absl::StrCat(kRange, of_entry, kPage))
          : absl::StrCat(
                "SELECT leaf, entry.*, labels, approvers FROM ledger_note AS note, LATERAL"
                " (SELECT span, kind, digest, retry_key, caller, at, tag FROM ledger"
                " WHERE (key, leaf, kind) = (note.key, note.leaf, 1)",
                of_entry, " OFFSET 0) AS entry WHERE ", kRange, of_note, kPage);
  return ParseEntries(key, session_.Run(std::move(search)));
}

absl::StatusOr<std::optional<uint64_t>> PostgresTables::ReadFirstLeafFrom(const OpenVersion& key,
                                                                          uint64_t from) {
  ASSIGN_OR_RETURN(
      const sql::Result first,
      session_.Run({"SELECT min(leaf) FROM ledger WHERE key = $1 AND leaf >= $2", {key.id, from}}));
  return first[0].NextOptional();
}

absl::StatusOr<uint64_t> PostgresTables::ReadLedgerEnd(const OpenVersion& key, uint64_t leaf) {
  ASSIGN_OR_RETURN(
      const sql::Result last,
      session_.Run(
          {"SELECT leaf, span FROM ledger WHERE key = $1 AND leaf < $2 ORDER BY leaf DESC LIMIT 1",
           {key.id, std::min<uint64_t>(leaf, INT64_MAX)}}));
  if (last.empty()) return 0;
  sql::Row row = last[0];
  return row.Next() + row.Next();
}

// A forecast must not hold up a sweep while someone has locked the ledger.
absl::StatusOr<Tables::Glimpses> PostgresTables::GlimpseEntries(
    std::span<const LedgerPlace> places) {
  ASSIGN_OR_RETURN(
      const sql::Result found,
      session_.pool.RunLightly(
          {"SELECT number, entry.* FROM unnest($1, $2) WITH ORDINALITY AS place (key, leaf, "
           "number),"
           " LATERAL (SELECT leaf, span, kind, at FROM ledger"
           " WHERE key = place.key AND leaf <= place.leaf ORDER BY leaf DESC LIMIT 1) AS entry",
           {sql::Param::Array(places, &LedgerPlace::version_id),
            sql::Param::Array(places, &LedgerPlace::leaf)}}));
  Glimpses glimpses(places.size());
  for (int i = 0; i < found.size(); ++i) {
    sql::Row row = found[i];
    std::optional<EntryGlimpse>& glimpse = glimpses.at(row.Next() - 1);
    glimpse = EntryGlimpse{row.Next(), row.Next(), row.Next<EntryKind>(), row.NextTime()};
  }
  return glimpses;
}

absl::StatusOr<uint64_t> PostgresTables::ReadLedgerBytes() {
  ASSIGN_OR_RETURN(
      const sql::Result size,
      session_.pool.RunLightly(
          {"SELECT pg_total_relation_size('ledger') + pg_total_relation_size('ledger_note')"}));
  return size[0].Next();
}

}  // namespace leafkeep
