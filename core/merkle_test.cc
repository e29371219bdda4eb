#include "core/merkle.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace leafkeep::merkle {
namespace {

constexpr size_t kSize = 8;

// A toy hash in which every argument matters, and the tree over it by plain recursion.
uint64_t Mix(uint64_t a, uint64_t b) { return std::rotl(a * 0x9e3779b97f4a7c15, 29) + b + 1; }
uint64_t Parent(int level, uint32_t index, uint64_t left, uint64_t right) {
  return Mix(Mix(Mix(level, index), left), right);
}
uint64_t Node(int level, uint32_t index) {
  if (level == 0) return Mix(index, 0);
  return Parent(level, index, Node(level - 1, 2 * index), Node(level - 1, 2 * index + 1));
}

struct ToyHasher final : TreeHasher {
  void Leaves(Indices indices, OutRows out) const override {
    for (size_t i = 0; i < indices.size(); ++i) StoreBe(Node(0, indices[i]), out[i]);
  }
  void Parents(int level, Indices indices, Rows pairs, OutRows out) const override {
    for (size_t i = 0; i < indices.size(); ++i) {
      StoreBe(
          Parent(level, indices[i], LoadBe(pairs[i].first(kSize)), LoadBe(pairs[i].last(kSize))),
          out[i]);
    }
  }
};
const ToyHasher kHasher;

Bytes ValuesOf(Indices leaves) {
  Bytes values(leaves.size() * kSize);
  kHasher.Leaves(leaves, OutRows(values, kSize));
  return values;
}

absl::Status RunBackwards(size_t count, absl::FunctionRef<void(size_t)> job) {
  while (count > 0) job(--count);
  return absl::OkStatus();
}

constexpr TreeShape kShapes[] = {{kSize, 1},       {kSize, 4, 1, 4}, {kSize, 7, 4, 2},
                                 {kSize, 6, 3, 1}, {kSize, 11},      {kSize, 11, 1, 10}};

TEST(Merkle, KeepsEveryNodeFromTheFloorUpWhateverTheOrderOfJobs) {
  for (const TreeShape& shape : kShapes) {
    const Tree tree = *Build(shape, kHasher, RunBackwards);
    for (int level = shape.floor; level <= shape.height; ++level) {
      for (uint32_t i = 0; i < shape.NodesAt(level); ++i) {
        ASSERT_EQ(LoadBe(tree.Level(level)[i]), Node(level, i)) << level << " " << i;
      }
    }
  }
}

TEST(Merkle, ResumedJobsGiveTheSameTreeFromTheFloorAlone) {
  for (const TreeShape& shape : kShapes) {
    const Tree whole = BuildHere(shape, kHasher);
    const auto resume = [&](size_t count, const TreeJobs& jobs) {
      Copy(whole.Level(shape.floor).bytes(), jobs.floor());
      for (size_t i = 0; i < count; ++i) i % 2 == 0 ? jobs.Resume(i) : jobs(i);
      return absl::OkStatus();
    };
    EXPECT_TRUE(Equal(Build(shape, kHasher, resume)->nodes(), whole.nodes()));
  }
}

TEST(Merkle, PassesOnACancelledBuild) {
  const auto cancel = [](size_t, absl::FunctionRef<void(size_t)>) {
    return absl::CancelledError();
  };
  EXPECT_TRUE(absl::IsCancelled(Build({kSize, 8}, kHasher, cancel).status()));
}

TEST(Merkle, NeighboursBelowTheFloorComputeEachLeafOnceOnAnyThread) {
  struct Counting final : TreeHasher {
    void Leaves(Indices indices, OutRows out) const override {
      computed += indices.size();
      kHasher.Leaves(indices, out);
    }
    void Parents(int level, Indices indices, Rows pairs, OutRows out) const override {
      kHasher.Parents(level, indices, pairs, out);
    }
    mutable std::atomic<size_t> computed = 0;
  } const counting;
  constexpr TreeShape kShape = {kSize, 10, 1, 3};
  const Tree tree = BuildHere(kShape, kHasher);
  const auto walk = [&](uint32_t first, uint32_t end) {
    for (uint32_t leaf = first; leaf < end; ++leaf) {
      Bytes bytes(kShape.height * kSize);
      const OutRows path(bytes, kSize);
      WritePaths(tree, counting, {&leaf, 1}, path);
      for (int level = 0; level < kShape.height; ++level) {
        ASSERT_EQ(LoadBe(path[level]), Node(level, (leaf >> level) ^ 1)) << leaf;
      }
    }
  };
  {
    const std::jthread other(walk, 0, 64);
    walk(0, 64);
  }
  EXPECT_EQ(counting.computed, 64);
  walk(64, 1024);
  walk(0, 8);  // By now, another has taken this one's place.
  EXPECT_EQ(counting.computed, 1024 + 8);
}

TEST(Merkle, PathsHoldTheSiblingsAndLeadToTheRoots) {
  for (const TreeShape& shape : kShapes) {
    const auto last = static_cast<uint32_t>(shape.NodesAt(0) - 1);
    const std::vector<uint32_t> leaves = {last, 0, last / 3, 1, last};
    Bytes bytes(leaves.size() * shape.height * kSize);
    const OutRows paths(bytes, kSize);
    WritePaths(*Build(shape, kHasher, RunSerially), kHasher, leaves, paths);
    Bytes values = ValuesOf(leaves);
    const OutRows nodes(values, kSize);
    Climb(kHasher, leaves, paths, nodes);
    for (size_t i = 0; i < leaves.size(); ++i) {
      for (int level = 0; level < shape.height; ++level) {
        ASSERT_EQ(LoadBe(paths[level * leaves.size() + i]), Node(level, (leaves[i] >> level) ^ 1));
      }
      EXPECT_EQ(LoadBe(nodes[i]), Node(shape.height, leaves[i] >> shape.height));
    }
  }
}

TEST(Octopus, ListsTheMissingNodesFromTheBottomLeft) {
  const Tree tree = *Build({kSize, 3}, kHasher, RunSerially);
  const Bytes octopus = Octopus(tree, kHasher, std::vector<uint32_t>{0, 1, 2, 7});
  const Rows nodes(octopus, kSize);
  ASSERT_EQ(nodes.count(), 3);
  EXPECT_EQ(LoadBe(nodes[0]), Node(0, 3));
  EXPECT_EQ(LoadBe(nodes[1]), Node(0, 6));
  EXPECT_EQ(LoadBe(nodes[2]), Node(1, 2));
}

TEST(Octopus, LeadsEverySetOfLeavesToTheRootAtOneLengthOnly) {
  constexpr int kHeight = 3;
  const Tree tree = *Build({kSize, kHeight, 1, 1}, kHasher, RunSerially);
  size_t longest[9] = {};
  for (unsigned set = 1; set < 256; ++set) {
    std::vector<uint32_t> leaves;
    for (uint32_t leaf = 0; leaf < 8; ++leaf) {
      if (set >> leaf & 1) leaves.push_back(leaf);
    }
    const Bytes values = ValuesOf(leaves);
    const auto climb = [&](View octopus) {
      return ClimbOctopus(kHasher, kHeight, leaves, Rows(values, kSize), octopus);
    };
    const Bytes octopus = Octopus(tree, kHasher, leaves);
    ASSERT_EQ(climb(octopus), ToBytes(tree.root())) << set;
    EXPECT_FALSE(climb(Concat({octopus, Bytes(1)})));
    EXPECT_FALSE(climb(Concat({octopus, Bytes(kSize)})));
    EXPECT_TRUE(octopus.empty() || !climb(View(octopus).subspan(kSize)));
    longest[leaves.size()] = std::max(longest[leaves.size()], octopus.size() / kSize);
  }
  for (size_t count = 1; count <= 8; ++count) {
    EXPECT_EQ(MaxOctopusNodes(kHeight, count), longest[count]) << count;
  }
}

}  // namespace
}  // namespace leafkeep::merkle
