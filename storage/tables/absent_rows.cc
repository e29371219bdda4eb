// PostgresTables: leaves and versions that are not here, because another site has them or a restore
// lost them.

#include <optional>
#include <span>
#include <string>

#include "storage/tables/postgres_tables.h"
#include "storage/witness/number_rows.h"

namespace leafkeep {
namespace {

Fields FieldsOf(const OpenVersion& key, const LeafRange& range) {
  Fields fields = key.tagger.Begin("leafkeep range");
  fields.Add(range.first).Add(range.count).Add(range.received ? 1 : 0).Add(range.site);
  fields.Add(range.package).Add(absl::ToUnixMicros(range.at));
  return fields;
}

}  // namespace

void PostgresTables::InsertRange(const OpenVersion& key, const LeafRange& range) {
  session_.Write(
      {"INSERT INTO leaf_range VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
       {key.id, range.first, range.received, range.count, range.site, range.package,
        sql::Stored(range.at), key.tagger.Tag(FieldsOf(key, range))}});
}

absl::StatusOr<RangesByVersion> PostgresTables::ReadRanges(std::span<const int64_t> ids,
                                                           const OpenVersion* key) {
  ASSIGN_OR_RETURN(
      const sql::Result selected,
      session_.Run({"SELECT key, first, span, received, site, package, at, tag FROM leaf_range"
                    " WHERE key = ANY($1) ORDER BY first, received DESC",
                    {sql::Param::Array(ids)}}));
  RangesByVersion ranges;
  for (int i = 0; i < selected.size(); ++i) {
    sql::Row row = selected[i];
    LeafRange& range = ranges[row.Next<int64_t>()].emplace_back();
    range = {row.Next(),
             row.Next(),
             row.Next<bool>(),
             row.NextArray<Digest>(),
             row.NextArray<Digest>(),
             row.NextTime()};
    range.tag_valid = key != nullptr && key->tagger.Matches(FieldsOf(*key, range), row.NextBytes());
  }
  return ranges;
}

// Naming the key makes this fail halfway through a restore, when every version looks lost and the
// table has no key yet. Rows added then would keep the restore from making one.
void PostgresTables::SaveLost(const VersionNumbers& numbers, const MarkTable& marks) {
  session_.Write(
      {"INSERT INTO lost_number SELECT * FROM unnest($1, $2, $3)"
       " ON CONFLICT (name, version) DO NOTHING",
       {sql::Param::Array(numbers, [](const auto& number) { return number.first.key; }),
        sql::Param::Array(numbers, [](const auto& number) { return number.first.version; }),
        sql::Param::Array(numbers, &VersionNumbers::value_type::second)}});
  const auto column = [&](auto field) {
    return sql::Param::Array(marks, [&](const auto& entry) { return entry.second.*field; });
  };
  session_.Write(
      {"INSERT INTO lost_mark AS noted SELECT * FROM unnest($1, $2, $3, $4, $5, $6)"
       " ON CONFLICT (fingerprint) DO UPDATE SET"
       " binding = greatest(noted.binding, excluded.binding),"
       " next_leaf = greatest(noted.next_leaf, excluded.next_leaf),"
       " leaf_limit = least(noted.leaf_limit, excluded.leaf_limit),"
       " range_end = greatest(noted.range_end, excluded.range_end),"
       " state = greatest(noted.state, excluded.state)"
       " WHERE excluded.next_leaf > noted.next_leaf OR excluded.leaf_limit < noted.leaf_limit"
       " OR excluded.range_end > noted.range_end OR excluded.state > noted.state",
       {sql::Param::Array(marks, &MarkTable::value_type::first), column(&Mark::binding),
        column(&Mark::next_leaf), column(&Mark::leaf_limit), column(&Mark::range_end),
        column(&Mark::state)}});
}

absl::StatusOr<VersionNumbers> PostgresTables::ReadLostNumbers(const std::string& key) {
  return ParseNumbers(session_.Run(SelectNumbers("lost_number", key)));
}

absl::StatusOr<MarkTable> PostgresTables::ReadLostMarks(std::optional<Digest> fingerprint) {
  ASSIGN_OR_RETURN(
      const sql::Result selected,
      session_.Run(
          {"SELECT fingerprint, binding, next_leaf, leaf_limit, range_end, state FROM lost_mark"
           " WHERE ($1::bytea IS NULL OR fingerprint = $1) AND NOT EXISTS"
           " (SELECT FROM key_version WHERE fingerprint = lost_mark.fingerprint AND state <> 0)",
           {fingerprint}}));
  MarkTable marks;
  for (int i = 0; i < selected.size(); ++i) {
    sql::Row row = selected[i];
    Mark& mark = marks[row.NextArray<Digest>()];
    mark.condition = Mark::kIntact;
    mark.binding = row.NextArray<Digest>();
    mark.next_leaf = row.Next();
    mark.leaf_limit = row.Next();
    mark.range_end = row.Next();
    mark.state = row.Next<KeyState>();
  }
  return marks;
}

}  // namespace leafkeep
