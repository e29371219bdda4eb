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

}  // namespace leafkeep
