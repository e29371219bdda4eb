// The public part of a Merkle tree, in the form in which it is cached and stored.

#ifndef LEAFKEEP_CORE_TREE_H_
#define LEAFKEEP_CORE_TREE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/bytes.h"
#include "core/recent_subtrees.h"

namespace leafkeep {

// Level 0 holds the leaves and level `height` the roots. With several roots this is a forest
// whose nodes are numbered across each whole level. Levels below `floor` are not kept, and are
// recomputed when a signature needs them.
struct TreeShape {
  size_t node_size;
  int height;
  uint32_t roots = 1;
  int floor = 0;

  size_t NodesAt(int level) const { return size_t{roots} << (height - level); }
  // Where a level starts among the kept nodes, which run from the floor up, left to right.
  size_t OffsetOf(int level) const { return 2 * (NodesAt(floor) - NodesAt(level)) * node_size; }
  size_t ByteSize() const { return OffsetOf(height) + roots * node_size; }

  bool operator==(const TreeShape&) const = default;
};

// Its nodes never change.
class Tree {
 public:
  Tree(TreeShape shape, Bytes nodes) : shape_(shape), nodes_(std::move(nodes)) {
    LK_CHECK(nodes_.size() == shape_.ByteSize());
    if (shape.floor > 0) below_ = std::make_shared<RecentSubtrees>();
  }

  const TreeShape& shape() const { return shape_; }
  View nodes() const { return nodes_; }
  Rows Level(int level) const {
    LK_CHECK(level >= shape_.floor && level <= shape_.height);
    return {nodes_.data() + shape_.OffsetOf(level), shape_.node_size, shape_.NodesAt(level)};
  }
  // All the roots, where there are several.
  View root() const { return Level(shape_.height).bytes(); }
  // Only if it has a floor. Whoever drops a tree that may be damaged drops these with it.
  RecentSubtrees& below() const { return *below_; }

 private:
  TreeShape shape_;
  Bytes nodes_;
  std::shared_ptr<RecentSubtrees> below_;
};

// The parts of one tree's build. Different jobs may run at once.
class TreeJobs {
 public:
  virtual ~TreeJobs() = default;
  virtual void operator()(size_t job) const = 0;

  // The lowest level that the tree keeps, which is nearly all of the work. The jobs fill equal
  // parts of it, from left to right.
  virtual Out floor() const = 0;
  // In place of a job whose part of the floor the caller has filled, from an earlier build.
  virtual void Resume(size_t job) const = 0;
};

// Runs job(0) to job(count - 1), in any order and on any threads. It may give up with an error.
using ParallelFor = absl::FunctionRef<absl::Status(size_t count, const TreeJobs& job)>;

// The ParallelFor that uses only the calling thread.
inline absl::Status RunSerially(size_t count, absl::FunctionRef<void(size_t)> job) {
  for (size_t i = 0; i < count; ++i) job(i);
  return absl::OkStatus();
}

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_TREE_H_
