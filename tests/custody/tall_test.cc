// A key that is too slow to generate in every run of the tests.

#include <future>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

TEST_F(CustodyTest, NewReplicaSignsWithAKeyOfHeightTwentyFromItsStoredTree) {
  Replica& first = Start();
  Must(first.CreateKey(Proto("key: 'k' algorithm: 'LMS-SHA256_M32_H20_W2'")));
  ASSERT_TRUE(WaitUntil([&] { return Version(first).state() == v1::KEY_STATE_ENABLED; },
                        absl::Minutes(10)));
  first.Kill();

  Replica& second = Start();
  auto signing = std::async(std::launch::async, [&] { return SignNew(second, 1); });
  do {
    EXPECT_EQ(second.Get("/healthz").status, 200);
  } while (signing.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready);
  EXPECT_EQ(signing.get(), Range(0, 1));
  EXPECT_FALSE(Mentions(second.Log(), "tree_rebuilt"));

  // What the log would have said, had the replica repeated the key generation.
  second.Kill();
  Sql(stores_.database, "DELETE FROM tree_part");
  Replica& third = Start();
  TrySign(third).IgnoreError();
  EXPECT_TRUE(WaitUntil([&] { return Mentions(third.Log(), "tree_rebuilt"); }, absl::Minutes(10)));
}

}  // namespace
}  // namespace leafkeep::harness
