#include "core/schemes/xmss/xmss_hashes.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

namespace leafkeep::xmss {
namespace {

// An address is layer (4 bytes), tree (8) and type (4), which go into a midstate, and then a tail
// of four words: leaf, chain or height, position or index, and which key or mask is wanted.
constexpr size_t kTailSize = 16;
constexpr size_t kPositionByte = 11;
constexpr size_t kWhichByte = 15;

constexpr size_t kJoinsAtOnce = 32;

std::array<uint8_t, 16> Head(TreeId tree, Hasher::Type type) {
  std::array<uint8_t, 16> head;
  StoreWord(tree.layer, &head[0]);
  StoreWord(tree.index >> 32, &head[4]);
  StoreWord(tree.index, &head[8]);
  StoreWord(static_cast<uint8_t>(type), &head[12]);
  return head;
}

void WriteTail(uint32_t leaf, uint32_t second, uint32_t third, Out tail) {
  StoreWord(leaf, &tail[0]);
  StoreWord(second, &tail[4]);
  StoreWord(third, &tail[8]);
}

template <size_t kSize>
void XorPart(const uint8_t* from, uint8_t* to) {
  std::array<uint8_t, kSize> part;
  for (size_t i = 0; i < kSize; ++i) part[i] = from[i] ^ to[i];
  std::memcpy(to, part.data(), kSize);
}

// The size is a multiple of 8. Kernels read 16 bytes at a time, and stall on two stores of 8.
inline void XorInto(const uint8_t* from, Out to) {
  size_t i = 0;
  for (; i + 16 <= to.size(); i += 16) XorPart<16>(from + i, &to[i]);
  if (i < to.size()) XorPart<8>(from + i, &to[i]);
}

}  // namespace

View Suite::Prefix(Domain domain) const {
  static constexpr auto kNumbers = [] {
    std::array<std::array<uint8_t, kMaxDigestSize>, 5> numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i].back() = i;
    return numbers;
  }();
  return View(kNumbers[static_cast<size_t>(domain)]).last(domain_size);
}

Hasher::Hasher(const Suite& suite, View pub_seed, TreeId tree)
    : suite_(suite),
      f_(suite.hash.Absorb({suite.Prefix(Domain::kF)})),
      h_(suite.hash.Absorb({suite.Prefix(Domain::kH)})) {
  masks_.fill(suite.hash.Absorb({suite.Prefix(Domain::kPrf), pub_seed}));
  for (size_t type = 0; type < masks_.size(); ++type) {
    suite.hash.Update(masks_[type], Head(tree, static_cast<Type>(type)));
  }
}

void Hasher::Walk(wots::Chains chains, OutRows values) const {
  const size_t n = suite_.n;
  HashBatch prf(suite_.hash, MasksOf(Type::kChain), kTailSize, chains.size());
  HashBatch f(suite_.hash, f_, 2 * n, chains.size());
  const Column tail = prf.Field(0, kTailSize);
  const Column key = f.Field(0, n);
  const Column masked = f.Field(n, n);
  for (size_t i = 0; i < chains.size(); ++i) WriteTail(chains[i].leaf, chains[i].index, 0, tail[i]);

  const Column value = values;

  wots::ForEachStep(chains, [=, &prf, &f](int done, size_t active) {
    for (size_t i = 0; i < active; ++i) {
      tail[i][kPositionByte] = chains[i].from + done;
      tail[i][kWhichByte] = 1;
    }
    prf.Run(active, masked);
    for (size_t i = 0; i < active; ++i) {
      XorInto(value[i].data(), masked[i]);
      tail[i][kWhichByte] = 0;
    }
    prf.Run(active, key);
    f.Run(active, values);
  });
}

void Hasher::Join(Type type, int height, std::span<const Node> nodes) const {
  const size_t n = suite_.n;
  const size_t most = std::min(kJoinsAtOnce, nodes.size());
  HashBatch prf(suite_.hash, MasksOf(type), kTailSize, 3 * most);
  HashBatch h(suite_.hash, h_, 3 * n, most);
  std::array<uint8_t, 3 * kJoinsAtOnce * kMaxDigestSize> buffer;
  const OutRows results(buffer.data(), n, 3 * most);
  const Column tail = prf.Field(0, kTailSize);

  for (size_t first = 0; first < nodes.size(); first += most) {
    const std::span<const Node> some = nodes.subspan(first, std::min(most, nodes.size() - first));
    for (size_t i = 0; const Node& node : some) {
      for (uint8_t which = 0; which < 3; ++which, ++i) {
        WriteTail(node.leaf, height, node.index, tail[i]);
        tail[i][kWhichByte] = which;
      }
    }
    prf.Run(3 * some.size(), results);
    for (size_t i = 0; i < some.size(); ++i) {
      Copy(results.Slice(3 * i, 3).bytes(), h[i]);
      XorInto(some[i].children, h[i].subspan(n));
    }
    h.Run(some.size(), results);
    for (size_t i = 0; i < some.size(); ++i) Copy(results[i], {some[i].value, n});
  }
}

void Hasher::Compress(merkle::Indices leaves, Rows ends, OutRows out) const {
  const size_t n = suite_.n;
  Bytes buffer = ToBytes(ends.bytes());
  const OutRows lists(buffer, ends.width());
  std::vector<Node> nodes;
  nodes.reserve(buffer.size() / (2 * n));
  int height = 0;
  for (size_t size = ends.width() / n; size > 1; size = (size + 1) / 2, ++height) {
    nodes.clear();
    for (size_t i = 0; i < leaves.size(); ++i) {
      for (uint32_t p = 0; p < size / 2; ++p) {
        nodes.push_back({leaves[i], p, &lists[i][2 * p * n], &lists[i][p * n]});
      }
    }
    Join(Type::kLTree, height, nodes);
    if (size % 2 == 0) continue;
    for (size_t i = 0; i < leaves.size(); ++i) {
      const OutRows list(lists[i], n);
      Copy(list[size - 1], list[size / 2]);
    }
  }
  for (size_t i = 0; i < leaves.size(); ++i) Copy(lists[i].first(n), out[i]);
}

void Hasher::Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const {
  std::vector<Node> nodes(indices.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = {0, indices[i], pairs[i].data(), out[i].data()};
  }
  Join(Type::kTree, level - 1, nodes);
}

SecretHasher::SecretHasher(const Suite& suite, View sk_seed, View pub_seed, TreeId tree,
                           Derivation derivation)
    : suite_(suite), public_(suite, pub_seed, tree), derivation_(derivation) {
  const auto head = Head(tree, Hasher::Type::kChain);
  *keygen_ = derivation == Derivation::kLegacyXmss
                 ? suite.hash.Absorb({suite.Prefix(Domain::kPrf), sk_seed, head})
                 : suite.hash.Absorb({suite.Prefix(Domain::kPrfKeygen), sk_seed, pub_seed, head});
}

void SecretHasher::Starts(wots::Chains chains, OutRows values) const {
  const bool legacy = derivation_ == Derivation::kLegacyXmss;
  HashBatch keygen(suite_.hash, *keygen_, kTailSize, chains.size());
  for (size_t i = 0; i < chains.size(); ++i) {
    WriteTail(chains[i].leaf, legacy ? 0 : chains[i].index, 0, keygen[i]);
  }
  if (!legacy) return keygen.Run(values);

  // That gives a seed for the whole leaf, and the start is PRF(seed, chain number in 32 bytes).
  const Midstate prf = suite_.hash.Absorb({suite_.Prefix(Domain::kPrf)});
  HashBatch expand(suite_.hash, prf, suite_.n + 32, chains.size());
  keygen.Run(chains.size(), expand.Field(0, suite_.n));
  for (size_t i = 0; i < chains.size(); ++i) StoreBe(chains[i].index, expand[i].last(2));
  expand.Run(values);
}

void SecretHasher::Leaves(merkle::Indices indices, OutRows out) const {
  wots::Leaves(*suite_.encoding, public_, std::bind_front(&SecretHasher::Starts, this), indices,
               out);
}

void SecretHasher::Sign(uint32_t leaf, View digest, OutRows signature) const {
  wots::Sign(*suite_.encoding, public_, std::bind_front(&SecretHasher::Starts, this), leaf, digest,
             signature);
}

}  // namespace leafkeep::xmss
