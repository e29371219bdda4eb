#include "storage/trees/tree_record.h"

#include <gtest/gtest.h>

namespace leafkeep {
namespace {

TEST(TreeRecord, IsAcceptedOnlyWholeAndInItsOwnPlace) {
  const Tagger tagger(1, {}, Bytes(32, 1));
  const TreeShape shape{.node_size = 4, .height = 1};
  const Bytes nodes(12, 2), endorsement = {3};
  const Bytes tag = TreeTag(tagger, {0, 5}, {Tree(shape, nodes), endorsement});
  EXPECT_TRUE(Equal(DecodeTree(tagger, {0, 5}, shape, nodes, endorsement, tag).value().tree.nodes(),
                    nodes));

  EXPECT_FALSE(DecodeTree(tagger, {0, 6}, shape, nodes, endorsement, tag));
  EXPECT_FALSE(DecodeTree(tagger, {1, 5}, shape, nodes, endorsement, tag));
  EXPECT_FALSE(DecodeTree(tagger, {0, 5}, {.node_size = 12, .height = 0}, nodes, endorsement, tag));
  EXPECT_FALSE(DecodeTree(tagger, {0, 5}, shape, Bytes(12, 4), endorsement, tag));
  EXPECT_FALSE(DecodeTree(tagger, {0, 5}, shape, Bytes(11, 2), endorsement, tag));
  EXPECT_FALSE(DecodeTree(tagger, {0, 5}, shape, nodes, {}, tag));
  EXPECT_FALSE(DecodeTree(Tagger(2, {}, Bytes(32, 1)), {0, 5}, shape, nodes, endorsement, tag));
}

}  // namespace
}  // namespace leafkeep
