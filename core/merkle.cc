#include "core/merkle.h"

#include <algorithm>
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

}  // namespace

absl::StatusOr<Tree> Build(const TreeShape& shape, const TreeHasher& hasher, ParallelFor run) {
  const size_t n = shape.node_size;
  Bytes kept(shape.ByteSize());
  const auto level_of = [&](int level) {
    return OutRows(kept.data() + shape.OffsetOf(level), n, shape.NodesAt(level));
  };

  const int wanted = std::clamp(shape.height - kMinJobsLog, kMinJobHeight, kMaxJobHeight);
  const int split = std::clamp(wanted, shape.floor, shape.height);
  RETURN_IF_ERROR(run(shape.NodesAt(split), [&](size_t job) {
    HashSubtrees(
        hasher, n, split, Run(job << split, size_t{1} << split), [&](int level, Rows nodes) {
          if (level < shape.floor) return;
          Copy(nodes.bytes(), level_of(level).Slice(job * nodes.count(), nodes.count()).bytes());
        });
  }));
  for (int level = split + 1; level <= shape.height; ++level) {
    hasher.Parents(level, Run(0, shape.NodesAt(level)), Rows(level_of(level - 1).bytes(), 2 * n),
                   level_of(level));
  }
  return Tree(shape, std::move(kept));
}

void WritePaths(const Tree& tree, const TreeHasher& hasher, Indices leaves, OutRows paths) {
  const TreeShape& shape = tree.shape();
  const size_t k = leaves.size();
  LK_CHECK(paths.count() == k * shape.height);

  if (shape.floor > 0) {
    const uint32_t low = (uint32_t{1} << shape.floor) - 1;
    std::vector<uint32_t> indices;
    for (const uint32_t leaf : leaves) {
      for (uint32_t i = 0; i <= low; ++i) indices.push_back((leaf & ~low) + i);
    }
    HashSubtrees(hasher, shape.node_size, shape.floor - 1, std::move(indices),
                 [&](int level, Rows nodes) {
                   for (size_t i = 0; i < k; ++i) {
                     const size_t position = (i << shape.floor | (leaves[i] & low)) >> level;
                     Copy(nodes[position ^ 1], paths[level * k + i]);
                   }
                 });
  }
  for (int level = shape.floor; level < shape.height; ++level) {
    const Rows nodes = tree.Level(level);
    for (size_t i = 0; i < k; ++i) Copy(nodes[(leaves[i] >> level) ^ 1], paths[level * k + i]);
  }
}

void Climb(const NodeHasher& hasher, Indices leaves, Rows paths, OutRows nodes) {
  const size_t n = nodes.width();
  const size_t k = leaves.size();
  std::vector<uint32_t> indices(leaves.begin(), leaves.end());
  Bytes pairs(2 * k * n);
  const OutRows halves(pairs, n);
  for (size_t level = 0; level < paths.count() / k; ++level) {
    for (size_t i = 0; i < k; ++i) {
      const size_t side = indices[i] & 1;
      Copy(nodes[i], halves[2 * i + side]);
      Copy(paths[level * k + i], halves[2 * i + (side ^ 1)]);
      indices[i] /= 2;
    }
    hasher.Parents(static_cast<int>(level) + 1, indices, Rows(pairs, 2 * n), nodes);
  }
}

}  // namespace leafkeep::merkle
