// Triggers with which a test holds up every daemon on a database, at two points.

#ifndef LEAFKEEP_TESTS_HARNESS_GATES_H_
#define LEAFKEEP_TESTS_HARNESS_GATES_H_

#include <string>

#include "tests/harness/postgres.h"

namespace leafkeep::harness {

// The gates are open until they are shut, and again once the object goes. They are in every later
// backup of the database, and stay as they are through its restore.
class Gates {
 public:
  // The database must have its tables.
  explicit Gates(const std::string& database);

  // No daemon starts on a pending version.
  void HoldGeneration(bool held) { Set(1, held); }
  // Rows for signatures fail, as on a disk that is nearly full. Those for skipped leaves commit.
  void FailSignedRows(bool failing) { Set(2, failing); }

 private:
  void Set(int gate, bool shut);

  SqlSession session_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_GATES_H_
