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

}  // namespace leafkeep
