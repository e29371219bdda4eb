#include "core/merkle.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

namespace leafkeep::merkle {
namespace {

// One job builds a subtree of at most this height: enough to fill lanes, and stay in cache.
constexpr int kMaxJobHeight = 9;
// A tree is cut into at least 2^this jobs where lanes stay full, so that cores finish together.
constexpr int kMinJobsLog = 4;
constexpr int kMinJobHeight = 5;

std::vector<uint32_t> Run(size_t first, size_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), static_cast<uint32_t>(first));
  return indices;
}

// A few-time signature moves over a thousand nodes, and a call for each costs more than hashing.
inline void CopyNode(View from, Out to) {
  constexpr size_t kUsualSize = 32;
  if (from.size() == kUsualSize && to.size() == kUsualSize) {
    std::memcpy(to.data(), from.data(), kUsualSize);
  } else {
    Copy(from, to);
  }
}

// Whether indices[i] and the next entry are the children of one node.
bool StartsPair(Indices indices, size_t i) {
  return i + 1 < indices.size() && indices[i + 1] == (indices[i] ^ 1);
}

// Hashes the subtrees whose leaves are `indices`, an aligned run of 2^height for each, and shows
// `visit` every level in turn.
template <typename Visit>
void HashSubtrees(const TreeHasher& hasher, size_t n, int height, std::vector<uint32_t> indices,
                  Visit visit) {
  Bytes nodes(indices.size() * n);
  Bytes parents(nodes.size() / 2);
  hasher.Leaves(indices, OutRows(nodes, n));
  for (int level = 0;; ++level) {
    visit(level, Rows(nodes.data(), n, indices.size()));
    if (level == height) return;
    const size_t count = indices.size() / 2;
    for (size_t i = 0; i < count; ++i) indices[i] = indices[2 * i] / 2;
    indices.resize(count);
    hasher.Parents(level + 1, indices, Rows(nodes.data(), 2 * n, count),
                   OutRows(parents.data(), n, count));
    nodes.swap(parents);
  }
}

// The part of one leaf's path that lies below the floor, from a subtree that its neighbours share.
void WriteLowPath(const Tree& tree, const TreeHasher& hasher, uint32_t leaf, OutRows path) {
  const int floor = tree.shape().floor;
  const TreeShape below = {path.width(), floor};
  const size_t count = below.NodesAt(0);
  const std::shared_ptr<const Bytes> subtree = tree.below().Get(leaf / count, [&] {
    Bytes nodes(below.OffsetOf(floor));
    Writer writer(nodes);
    HashSubtrees(hasher, below.node_size, floor - 1, Run(leaf - leaf % count, count),
                 [&](int /*level*/, Rows level) { writer.Put(level.bytes()); });
    return nodes;
  });
  for (int level = 0; level < floor; ++level) {
    const Rows nodes(subtree->data() + below.OffsetOf(level), below.node_size,
                     below.NodesAt(level));
    CopyNode(nodes[(leaf % count >> level) ^ 1], path[level]);
  }
}

// The same for several leaves, whose subtrees are hashed side by side and not kept.
void WriteLowPaths(const TreeShape& shape, const TreeHasher& hasher, Indices leaves,
                   OutRows paths) {
  const size_t k = leaves.size();
  const uint32_t low = (uint32_t{1} << shape.floor) - 1;
  std::vector<uint32_t> indices(k << shape.floor);
  for (size_t i = 0; i < indices.size(); ++i) {
    indices[i] = (leaves[i >> shape.floor] & ~low) | (i & low);
  }
  HashSubtrees(hasher, shape.node_size, shape.floor - 1, std::move(indices),
               [&](int level, Rows nodes) {
                 for (size_t i = 0; i < k; ++i) {
                   const size_t position = (i << shape.floor | (leaves[i] & low)) >> level;
                   CopyNode(nodes[position ^ 1], paths[level * k + i]);
                 }
               });
}

// Jobs hash the subtrees below one level, in any order, and Finish hashes the levels above it.
class Builder final : public TreeJobs {
 public:
  Builder(const TreeShape& shape, const TreeHasher& hasher) : shape_(shape), hasher_(hasher) {}

  size_t jobs() const { return shape_.NodesAt(split_); }

  void operator()(size_t job) const override {
    HashSubtrees(hasher_, shape_.node_size, split_, Run(job << split_, size_t{1} << split_),
                 [&](int level, Rows nodes) {
                   if (level < shape_.floor) return;
                   Copy(nodes.bytes(),
                        Level(level).Slice(job * nodes.count(), nodes.count()).bytes());
                 });
  }

  Out floor() const override { return Level(shape_.floor).bytes(); }

  void Resume(size_t job) const override {
    for (int level = shape_.floor + 1; level <= split_; ++level) {
      const size_t count = size_t{1} << (split_ - level);
      HashFromBelow(level, job * count, count);
    }
  }

  Tree Finish() && {
    for (int level = split_ + 1; level <= shape_.height; ++level)
      HashFromBelow(level, 0, shape_.NodesAt(level));
    return {shape_, std::move(kept_)};
  }

 private:
  static int SplitOf(const TreeShape& shape) {
    const int leaves_log = std::countr_zero(std::bit_floor(shape.NodesAt(0)));
    const int wanted = std::clamp(leaves_log - kMinJobsLog, kMinJobHeight, kMaxJobHeight);
    return std::clamp(wanted, shape.floor, shape.height);
  }

  OutRows Level(int level) const {
    return {nodes_ + shape_.OffsetOf(level), shape_.node_size, shape_.NodesAt(level)};
  }

  void HashFromBelow(int level, size_t first, size_t count) const {
    const Rows pairs(Level(level - 1).bytes(), 2 * shape_.node_size);
    hasher_.Parents(level, Run(first, count), pairs.Slice(first, count),
                    Level(level).Slice(first, count));
  }

  const TreeShape shape_;
  const TreeHasher& hasher_;
  const int split_ = SplitOf(shape_);
  Bytes kept_ = Bytes(shape_.ByteSize());
  uint8_t* const nodes_ = kept_.data();
};

}  // namespace

absl::StatusOr<Tree> Build(const TreeShape& shape, const TreeHasher& hasher, ParallelFor run) {
  Builder builder(shape, hasher);
  RETURN_IF_ERROR(run(builder.jobs(), builder));
  return std::move(builder).Finish();
}

Tree BuildHere(const TreeShape& shape, const TreeHasher& hasher) {
  Builder builder(shape, hasher);
  for (size_t job = 0; job < builder.jobs(); ++job) builder(job);
  return std::move(builder).Finish();
}

void WritePaths(const Tree& tree, const TreeHasher& hasher, Indices leaves, OutRows paths) {
  const TreeShape& shape = tree.shape();
  const size_t k = leaves.size();
  LK_CHECK(paths.count() == k * shape.height);

  if (shape.floor > 0) {
    k == 1 ? WriteLowPath(tree, hasher, leaves[0], paths)
           : WriteLowPaths(shape, hasher, leaves, paths);
  }
  for (int level = shape.floor; level < shape.height; ++level) {
    const Rows nodes = tree.Level(level);
    for (size_t i = 0; i < k; ++i) CopyNode(nodes[(leaves[i] >> level) ^ 1], paths[level * k + i]);
  }
}

void Climb(const NodeHasher& hasher, Indices leaves, Rows paths, OutRows nodes) {
  const size_t n = nodes.width();
  const size_t k = leaves.size();
  std::vector<uint32_t> indices(leaves.begin(), leaves.end());
  Bytes pairs(2 * k * n);
  LK_CHECK(nodes.count() == k && paths.width() == n);
  for (size_t level = 0; level < paths.count() / k; ++level) {
    const uint8_t* node = nodes.data();
    const uint8_t* sibling = paths[level * k].data();
    uint8_t* pair = pairs.data();
    for (uint32_t& index : indices) {
      const size_t side = index & 1;
      CopyNode({node, n}, {pair + side * n, n});
      CopyNode({sibling, n}, {pair + (side ^ 1) * n, n});
      index /= 2;
      node += n;
      sibling += n;
      pair += 2 * n;
    }
    hasher.Parents(static_cast<int>(level) + 1, indices, Rows(pairs, 2 * n), nodes);
  }
}

Bytes Octopus(const Tree& tree, const TreeHasher& hasher, Indices leaves) {
  const TreeShape& shape = tree.shape();
  const size_t k = leaves.size();
  Bytes nodes(k * shape.height * shape.node_size);
  const OutRows rows(nodes, shape.node_size);
  WritePaths(tree, hasher, leaves, rows);

  size_t kept = 0;
  for (int level = 0; level < shape.height; ++level) {
    for (size_t first = 0, last = 0; first < k; first = ++last) {
      // Leaves `first` to `last` meet in the level above. If they are all on one side of that
      // node, the verifier lacks the other.
      while (last + 1 < k && (leaves[last + 1] ^ leaves[first]) >> level <= 1) ++last;
      if ((leaves[last] ^ leaves[first]) >> level != 0) continue;
      if (kept != level * k + first) CopyNode(rows[level * k + first], rows[kept]);
      ++kept;
    }
  }
  nodes.resize(kept * shape.node_size);
  return nodes;
}

std::optional<Bytes> ClimbOctopus(const NodeHasher& hasher, int height, Indices leaves, Rows nodes,
                                  View octopus) {
  const size_t n = nodes.width();
  std::vector<uint32_t> indices(leaves.begin(), leaves.end());
  Bytes values = ToBytes(nodes.bytes());
  Bytes pairs(2 * values.size());
  const OutRows known(values, n);
  const OutRows halves(pairs, n);
  Reader siblings(octopus);
  for (int level = 1; level <= height; ++level) {
    size_t count = 0;
    for (size_t i = 0; i < indices.size(); ++i, ++count) {
      const size_t side = indices[i] & 1;
      CopyNode(known[i], halves[2 * count + side]);
      const View sibling = StartsPair(indices, i) ? View(known[++i]) : siblings.Take(n);
      if (!siblings.ok()) return std::nullopt;
      CopyNode(sibling, halves[2 * count + (side ^ 1)]);
      indices[count] = indices[i] / 2;
    }
    indices.resize(count);
    hasher.Parents(level, indices, Rows(pairs.data(), 2 * n, count), known.Slice(0, count));
  }
  if (!siblings.done() || indices.size() != 1) return std::nullopt;
  return ToBytes(known[0]);
}

size_t MaxOctopusNodes(int height, size_t count) {
  // At worst the paths stay apart until they reach a level too narrow to hold them all.
  const size_t width = std::bit_ceil(count);
  return count * (height - std::countr_zero(width)) + width - count;
}

}  // namespace leafkeep::merkle
