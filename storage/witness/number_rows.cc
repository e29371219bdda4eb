#include "storage/witness/number_rows.h"

namespace leafkeep {

sql::Statement SelectNumbers(std::string_view table, const std::string& key) {
  return {
      absl::StrCat("SELECT name, version, fingerprint FROM ", table, " WHERE name = $1 OR $1 = ''"),
      {key}};
}

absl::StatusOr<VersionNumbers> ParseNumbers(const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  VersionNumbers numbers;
  for (int i = 0; i < selected->size(); ++i) {
    sql::Row row = (*selected)[i];
    VersionRef ref{row.NextText(), row.Next<uint32_t>()};
    if (CheckKeyName(ref.key).ok()) numbers.emplace(std::move(ref), row.NextArray<Digest>());
  }
  return numbers;
}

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

}  // namespace leafkeep
