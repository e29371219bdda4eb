// A generation that is interrupted.

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

// With the portable kernels, each of its three computations takes seconds.
constexpr const char* kSlow = "HSS-SHA256_M32_H15_W4_L2";
const Strings kSlowly = {kImpatient, "--cpu=portable"};

class GenerationTest : public CustodyTest {
 protected:
  Replica& Begin() {
    Replica& replica = Start(kSlowly);
    Must(replica.ImportKey(Proto("key: 'k' algorithm: '", kSlow, "' next_leaf: 0 secret: '",
                                 std::string(48, 's'), "'")));
    return replica;
  }
  bool WaitForDrafts(const std::string& aggregate) const {
    return WaitUntil([&] {
      return SqlNumber(stores_.database, "SELECT (" + aggregate + ")::int FROM tree_draft") == 1;
    });
  }
};

TEST_F(GenerationTest, GoesOnFromItsDraftsAndTrustsNoneThatWasEdited) {
  Replica& first = Begin();
  ASSERT_TRUE(WaitForDrafts("count(*) >= 2"));
  first.Kill();
  const std::string first_piece = "SELECT xmin::text FROM tree_draft WHERE layer = 1 AND start = 0";
  const Table written = Sql(stores_.database, first_piece);

  // The lower tree is computed twice, and neither computation may build on the other.
  first.Relaunch();
  ASSERT_TRUE(WaitForDrafts("count(*) FILTER (WHERE layer = 0 AND start = 0) = 2"));
  first.Kill();
  EXPECT_EQ(Sql(stores_.database, first_piece), written);
  Sql(stores_.database,
      "UPDATE tree_draft SET nodes = set_byte(nodes, 0, 255 - get_byte(nodes, 0)) WHERE start > 0");

  Replica& last = Start();
  Must(last.WaitForKey("k"));
  EXPECT_EQ(SignNew(last, 1), Range(0, 1));
  EXPECT_FALSE(Mentions(last.Log(), "self_check_failed"));
  EXPECT_TRUE(WaitForDrafts("count(*) = 0"));

  const FreshStores elsewhere;
  Replica& unbroken = StartOn(elsewhere);
  Must(Import(unbroken, "k", kSlow));
  EXPECT_EQ(Must(last.GetPublicKey(Proto("key: 'k'"))).public_key(),
            Must(unbroken.GetPublicKey(Proto("key: 'k'"))).public_key());
}

TEST_F(GenerationTest, DestroyingAPendingVersionDropsItsDrafts) {
  Replica& replica = Begin();
  ASSERT_TRUE(WaitForDrafts("count(*) > 0"));
  Must(replica.DestroyKeyVersion(Proto("key: 'k' version: 1")));
  EXPECT_TRUE(WaitForDrafts("count(*) = 0"));
}

}  // namespace
}  // namespace leafkeep::harness
