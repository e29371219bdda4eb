#include "core/schemes/sphincs/fors.h"

#include <algorithm>

#include "core/merkle.h"
#include "core/secret.h"

namespace leafkeep::sphincs {
namespace {

// A signer keeps this many levels of each tree, and hashes under 1% of it again for the path.
constexpr int kKeptLevels = 7;

// Needs `sk_seed` only for Secrets and Leaves.
class Forest final : public merkle::TreeHasher {
 public:
  Forest(const Tweaks& tweaks, uint32_t key_pair, View sk_seed = {})
      : tweaks_(tweaks), key_pair_(key_pair), sk_seed_(sk_seed) {}

  void Secrets(merkle::Indices indices, OutRows out) const {
    tweaks_.Prf(Type::kForsPrf, Nodes{key_pair_, 0, indices}, sk_seed_, out);
  }
  void HashSecrets(merkle::Indices indices, OutRows values) const {
    tweaks_.F(Type::kForsTree, Nodes{key_pair_, 0, indices}, values, values);
  }
  void Leaves(merkle::Indices indices, OutRows out) const override {
    Secrets(indices, out);
    HashSecrets(indices, out);
    Declassify(out.bytes());  // Any leaf may appear in a path.
  }
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override {
    tweaks_.H(Type::kForsTree, Nodes{key_pair_, level, indices}, pairs, out);
  }
  void CompressRoots(View roots, Out out) const {
    tweaks_.H(
        Type::kForsRoots, [&](size_t) { return Position{key_pair_}; }, Rows(roots, roots.size()),
        OutRows(out, out.size()));
  }

 private:
  const Tweaks& tweaks_;
  uint32_t key_pair_;
  View sk_seed_;
};

}  // namespace

std::vector<uint32_t> Fors::LeavesOf(View digest) const {
  const bool high_first = bit_order == BitOrder::kHighFirst;
  std::vector<uint32_t> leaves(k);
  size_t at = 0;
  for (size_t tree = 0; tree < k; ++tree) {
    leaves[tree] = tree << a;
    for (int i = 0; i < a; ++i, ++at) {
      const uint32_t bit = digest[at / 8] >> (high_first ? 7 - at % 8 : at % 8) & 1;
      leaves[tree] |= bit << (high_first ? a - 1 - i : i);
    }
  }
  return leaves;
}

// Algorithm 16. The secrets and then the paths are laid out by level, as merkle.h has them, and
// the signature is their transpose.
void Fors::Sign(const Tweaks& tweaks, uint32_t key_pair, View sk_seed, View digest,
                OutRows signature, Out public_key) const {
  const Forest forest(tweaks, key_pair, sk_seed);
  const std::vector<uint32_t> leaves = LeavesOf(digest);
  const TreeShape shape{.node_size = tweaks.n(),
                        .height = a,
                        .roots = static_cast<uint32_t>(k),
                        .floor = std::max(0, a - kKeptLevels)};
  const Tree trees = merkle::BuildHere(shape, forest);
  forest.CompressRoots(trees.root(), public_key);

  Bytes room(signature.bytes().size());
  const OutRows by_level(room, tweaks.n());
  forest.Secrets(leaves, by_level.Slice(0, k));
  Declassify(room);  // These are the secrets that the signature reveals.
  merkle::WritePaths(trees, forest, leaves, by_level.Slice(k, k * a));
  for (size_t i = 0; i < by_level.count(); ++i)
    Copy(by_level[i], signature[i % k * (a + 1) + i / k]);
  Wipe(room);  // The caller may yet withhold the signature.
  WipeStack();
}

// Algorithm 17.
void Fors::Recover(const Tweaks& tweaks, uint32_t key_pair, View digest, Rows signature,
                   Out public_key) const {
  const Forest forest(tweaks, key_pair);
  const std::vector<uint32_t> leaves = LeavesOf(digest);
  Bytes room(signature.bytes().size());
  const OutRows by_level(room, tweaks.n());
  for (size_t i = 0; i < by_level.count(); ++i)
    Copy(signature[i % k * (a + 1) + i / k], by_level[i]);

  const OutRows nodes = by_level.Slice(0, k);
  forest.HashSecrets(leaves, nodes);
  merkle::Climb(forest, leaves, by_level.Slice(k, k * a), nodes);
  forest.CompressRoots(nodes.bytes(), public_key);
}

}  // namespace leafkeep::sphincs
