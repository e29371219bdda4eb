// A named statement keeps its plan, and still runs whatever becomes of that.

#include <gtest/gtest.h>

#include "base/lock_wait.h"
#include "storage/postgres/pool.h"
#include "tests/harness/postgres.h"

namespace leafkeep::harness {
namespace {

// The pool has one connection, since one thread uses it.
class NamedStatement : public testing::Test {
 protected:
  absl::StatusOr<uint64_t> Double(int number) {
    ASSIGN_OR_RETURN(const sql::Result result, pool_.Run(Doubling(number)));
    return result[0].Next();
  }
  static sql::Statement Doubling(int number) { return {"SELECT 2 * $1", {number}, "double"}; }

  const std::string uri_ = Postgres::Shared().NewDatabase();
  sql::Pool pool_{{uri_, "database", Reason::kDatabaseUnavailable, absl::Seconds(30)}};
};

TEST_F(NamedStatement, IsPreparedOnceOnADirectConnection) {
  for (const int number : {1, 2, 3}) EXPECT_EQ(Double(number).value(), 2 * number);
  const sql::Result runs =
      pool_.Run({"SELECT generic_plans + custom_plans FROM pg_prepared_statements"}).value();
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0].Next(), 3);
}

TEST_F(NamedStatement, FailsOnlyOnceIfTheServerForgetsIt) {
  ASSERT_EQ(Double(1).value(), 2);
  ASSERT_TRUE(pool_.Run({"DEALLOCATE ALL"}).ok());
  EXPECT_EQ(ReasonOf(Double(2).status()), Reason::kDatabaseUnavailable);
  EXPECT_EQ(Double(3).value_or(0), 6);
}

TEST_F(NamedStatement, RunsAfterALockKeptItFromBeingPrepared) {
  SqlSession holder(uri_);
  ASSERT_TRUE(holder.Run("SELECT pg_advisory_lock(1)").ok());
  {
    const LockWait wait(absl::Milliseconds(1));
    sql::Transaction transaction(pool_);
    ASSERT_TRUE(
        IsHeld(transaction.RunAll({{"SELECT pg_advisory_xact_lock(1)"}, Doubling(1)}).status()));
  }
  EXPECT_EQ(Double(2).value_or(0), 4);
}

}  // namespace
}  // namespace leafkeep::harness
