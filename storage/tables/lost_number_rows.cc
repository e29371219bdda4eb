#include "storage/tables/lost_number_rows.h"

namespace leafkeep {

// Naming the key makes this fail halfway through a restore, when every version looks lost and the
// table has no key yet. Rows added then would keep the restore from making one.
sql::Statement InsertLostNumbers(const VersionNumbers& numbers) {
  return {
      "INSERT INTO lost_number SELECT * FROM unnest($1, $2, $3)"
      " ON CONFLICT (name, version) DO NOTHING",
      {sql::Param::Array(numbers, [](const auto& number) { return number.first.key; }),
       sql::Param::Array(numbers, [](const auto& number) { return number.first.version; }),
       sql::Param::Array(numbers, &VersionNumbers::value_type::second)}};
}

sql::Statement SaveLostMarks(const MarkTable& marks) {
  const auto column = [&](auto field) {
    return sql::Param::Array(marks, [&](const auto& entry) { return entry.second.*field; });
  };
  return {
      "INSERT INTO lost_mark AS noted SELECT * FROM unnest($1, $2, $3, $4, $5, $6)"
      " ON CONFLICT (fingerprint) DO UPDATE SET binding = greatest(noted.binding, "
      "excluded.binding),"
      " next_leaf = greatest(noted.next_leaf, excluded.next_leaf),"
      " leaf_limit = least(noted.leaf_limit, excluded.leaf_limit),"
      " range_end = greatest(noted.range_end, excluded.range_end),"
      " state = greatest(noted.state, excluded.state)"
      " WHERE excluded.next_leaf > noted.next_leaf OR excluded.leaf_limit < noted.leaf_limit"
      " OR excluded.range_end > noted.range_end OR excluded.state > noted.state",
      {sql::Param::Array(marks, &MarkTable::value_type::first), column(&Mark::binding),
       column(&Mark::next_leaf), column(&Mark::leaf_limit), column(&Mark::range_end),
       column(&Mark::state)}};
}

sql::Statement SelectLostMarks(std::optional<Digest> fingerprint) {
  return {
      "SELECT fingerprint, binding, next_leaf, leaf_limit, range_end, state FROM lost_mark"
      " WHERE ($1::bytea IS NULL OR fingerprint = $1) AND NOT EXISTS"
      " (SELECT FROM key_version WHERE fingerprint = lost_mark.fingerprint AND state <> 0)",
      {fingerprint}};
}

absl::StatusOr<MarkTable> ParseLostMarks(const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  MarkTable marks;
  for (int i = 0; i < selected->size(); ++i) {
    sql::Row row = (*selected)[i];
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
