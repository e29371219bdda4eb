#include "core/schemes/sphincs/sphincs.h"

#include <array>
#include <utility>

#include "core/merkle.h"
#include "core/signer.h"
#include "core/wots.h"

namespace leafkeep::sphincs {
namespace {

// A leaf of the hypertree, in whichever layer.
struct Location {
  Location Parent(int height) const {
    return {tree >> height, static_cast<uint32_t>(tree & ((1U << height) - 1))};
  }

  uint64_t tree;
  uint32_t leaf;
};

// What a message selects: FORS indices, and the leaf of layer 0 that signs the FORS key.
struct Selection {
  Bytes fors_digest;
  Location location;
};

int TreeBits(const Params& params) { return (params.d - 1) * params.height; }
size_t BytesFor(int bits) { return static_cast<size_t>(bits + 7) / 8; }

size_t DigestSize(const Params& params) {
  return params.fors.digest_size() + BytesFor(TreeBits(params)) + BytesFor(params.height);
}

// Algorithm 19, lines 6 to 10.
Selection Select(const Params& params, View digest) {
  Reader reader(digest);
  const auto take = [&](int bits) {
    return reader.TakeBe(BytesFor(bits)) & UINT64_MAX >> (64 - bits);
  };
  return {ToBytes(reader.Take(params.fors.digest_size())),
          {take(TreeBits(params)), static_cast<uint32_t>(take(params.height))}};
}

// One tree of the hypertree (sections 5 and 6). Needs `sk_seed` only for Leaves and Sign.
class Subtree final : public merkle::TreeHasher, wots::ChainHasher {
 public:
  Subtree(const Params& params, const SeededSuite& seeded, int layer, uint64_t tree,
          View sk_seed = {})
      : encoding_(*params.encoding), tweaks_(seeded, layer, tree), starts_{tweaks_, sk_seed} {}

  // Algorithm 10. `tree` holds this tree's nodes.
  void Sign(const Tree& tree, uint32_t leaf, View digest, OutRows signature) const {
    const size_t len = encoding_.chains();
    wots::Sign(encoding_, *this, starts_, leaf, digest, signature.Slice(0, len));
    merkle::WritePaths(tree, *this, {&leaf, 1}, signature.Slice(len, signature.count() - len));
  }

  // Algorithm 11. Replaces the signed value by the root that `signature` leads to.
  void Recover(uint32_t leaf, Rows signature, Out node) const {
    const size_t len = encoding_.chains();
    wots::RecoverLeaf(encoding_, *this, leaf, node, signature.Slice(0, len), node);
    merkle::Climb(*this, {&leaf, 1}, signature.Slice(len, signature.count() - len),
                  OutRows(node, node.size()));
  }

  void Leaves(merkle::Indices indices, OutRows out) const override {
    wots::Leaves(encoding_, *this, starts_, indices, out);
  }
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override {
    tweaks_.H(Type::kTree, Nodes{0, level, indices}, pairs, out);
  }

 private:
  struct ChainPositions {
    Position operator()(size_t i) const { return {chains[i].leaf, chains[i].index}; }
    wots::Chains chains;
  };
  struct ChainStarts {
    void operator()(wots::Chains chains, OutRows values) const {
      tweaks.Prf(Type::kWotsPrf, ChainPositions{chains}, sk_seed, values);
    }
    const Tweaks& tweaks;
    View sk_seed;
  };

  void Walk(wots::Chains chains, OutRows values) const override {
    HashBatch batch = tweaks_.NewBatchOfF(Type::kWotsHash, chains.size());
    tweaks_.Place(batch, chains.size(), ChainPositions{chains});
    wots::WalkUnmasked(batch, chains, values);
  }
  void Compress(merkle::Indices leaves, Rows ends, OutRows out) const override {
    tweaks_.H(Type::kWotsPk, [&](size_t i) { return Position{leaves[i]}; }, ends, out);
  }

  const Encoding& encoding_;
  Tweaks tweaks_;
  ChainStarts starts_;
};

// A signature is rows of n bytes: R, the FORS signature, and for each layer its chains and path.
template <typename Byte>
class Layout {
 public:
  Layout(const Params& params, std::span<Byte> signature)
      : params_(params), rows_(signature, params.n) {}

  static size_t RowsPerLayer(const Params& p) { return p.encoding->chains() + p.height; }
  static size_t RowsBelow(const Params& p, int layer) {
    return 1 + p.fors.signature_rows() + layer * RowsPerLayer(p);
  }

  std::span<Byte> randomizer() const { return rows_[0]; }
  BasicRows<Byte> fors() const { return rows_.Slice(1, params_.fors.signature_rows()); }
  BasicRows<Byte> layer(int layer) const {
    return rows_.Slice(RowsBelow(params_, layer), RowsPerLayer(params_));
  }

 private:
  const Params& params_;
  BasicRows<Byte> rows_;
};

size_t SignatureSize(const Params& params) {
  return params.n * Layout<uint8_t>::RowsBelow(params, params.d);
}

// The randomiser depends on the whole message and comes before it in the digest.
class Collector final : public Digester {
 public:
  void Update(View piece) override { message_.insert(message_.end(), piece.begin(), piece.end()); }
  Bytes Finish() override { return std::move(message_); }

 private:
  Bytes message_;
};

class SphincsSigner final : public Signer {
 public:
  SphincsSigner(const Params& params, Secret secret)
      : params_(params),
        secret_(std::move(secret)),
        pk_seed_(PublicCopy(secret_.view().last(params.n))),
        seeded_(params.suite, pk_seed_) {}

  TreeShape ShapeOf(int /*layer*/) const override { return {params_.n, params_.height}; }

  absl::StatusOr<Tree> BuildTree(TreeId /*id*/, ParallelFor run) const override {
    return merkle::Build(ShapeOf(0), Subtree(params_, seeded_, params_.d - 1, 0, sk_seed()), run);
  }

  Bytes PublicKey(const Tree& top) const override { return Concat({pk_seed_, top.root()}); }

  std::unique_ptr<Digester> StartSign(View /*public_key*/, uint64_t /*leaf*/) const override {
    return std::make_unique<Collector>();
  }

  // Algorithms 19 and 12.
  Bytes SignDigest(uint64_t /*leaf*/, Trees trees, View message, View entropy) const override {
    LK_CHECK(trees.size() == 1 && (entropy.empty() || entropy.size() == params_.n));
    const Tree& top = trees[0]->tree;
    Bytes signature(SignatureSize(params_));
    const Layout<uint8_t> layout(params_, signature);

    params_.suite.Randomizer(sk_prf(), entropy.empty() ? pk_seed_ : entropy, message,
                             layout.randomizer());
    Declassify(layout.randomizer());  // It opens the signature.
    const std::unique_ptr<Digester> digester =
        params_.suite.StartMessage(layout.randomizer(), PublicKey(top), DigestSize(params_));
    digester->Update(message);
    auto [fors_digest, at] = Select(params_, digester->Finish());

    Bytes node(params_.n);
    params_.fors.Sign(Tweaks(seeded_, 0, at.tree), at.leaf, sk_seed(), fors_digest, layout.fors(),
                      node);
    for (int layer = 0; layer < params_.d; ++layer, at = at.Parent(params_.height)) {
      const Subtree subtree(params_, seeded_, layer, at.tree, sk_seed());
      const Tree tree = layer == params_.d - 1 ? top : merkle::BuildHere(ShapeOf(0), subtree);
      subtree.Sign(tree, at.leaf, node, layout.layer(layer));
      Copy(tree.root(), node);
    }
    return signature;
  }

  // A hedged signature does not count: its randomiser cannot be derived again.
  bool IsGenuine(uint64_t /*leaf*/, View message, View signature) const override {
    if (signature.size() != SignatureSize(params_)) return false;
    Scratch<std::array<uint8_t, kMaxDigestSize>> room;
    const Out randomizer = Out(*room).first(params_.n);
    params_.suite.Randomizer(sk_prf(), pk_seed_, message, randomizer);
    return ConstantTimeEqual(randomizer, signature.first(params_.n));
  }

 private:
  static Bytes PublicCopy(View pk_seed) {
    Bytes copy = ToBytes(pk_seed);
    Declassify(copy);  // PK.seed is half of the public key.
    return copy;
  }
  View sk_seed() const { return secret_.view().first(params_.n); }
  View sk_prf() const { return secret_.view().subspan(params_.n, params_.n); }

  const Params& params_;
  Secret secret_;
  Bytes pk_seed_;
  SeededSuite seeded_;
};

class Sphincs final : public Algorithm {
 public:
  Sphincs(std::string name, const Family& family, Params params)
      : Algorithm({.name = std::move(name),
                   .family = &family,
                   .secret_size = 3 * params.n,
                   .seed_size = params.n,
                   .public_key_size = 2 * params.n,
                   .signature_size = SignatureSize(params),
                   .capacity = kMaxCapacity,
                   .kernel = params.suite.kernel()}),
        params_(std::move(params)) {}

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    if (!WellFormed(public_key, signature)) return nullptr;
    const Layout<const uint8_t> layout(params_, signature);
    return params_.suite.StartMessage(layout.randomizer(), public_key, DigestSize(params_));
  }

  // Algorithms 20 and 13.
  bool VerifyDigest(View public_key, View digest, View signature) const override {
    if (!WellFormed(public_key, signature) || digest.size() != DigestSize(params_)) return false;
    const Layout<const uint8_t> layout(params_, signature);
    const SeededSuite seeded(params_.suite, public_key.first(params_.n));
    auto [fors_digest, at] = Select(params_, digest);

    Bytes node(params_.n);
    params_.fors.Recover(Tweaks(seeded, 0, at.tree), at.leaf, fors_digest, layout.fors(), node);
    for (int layer = 0; layer < params_.d; ++layer, at = at.Parent(params_.height)) {
      Subtree(params_, seeded, layer, at.tree).Recover(at.leaf, layout.layer(layer), node);
    }
    return Equal(node, public_key.last(params_.n));
  }

 private:
  bool WellFormed(View public_key, View signature) const {
    return public_key.size() == info().public_key_size && signature.size() == info().signature_size;
  }

  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation /*derivation*/) const override {
    return std::make_unique<SphincsSigner>(params_, std::move(secret));
  }

  Params params_;
};

}  // namespace

std::unique_ptr<const Algorithm> NewAlgorithm(std::string name, const Family& family,
                                              Params params) {
  return std::make_unique<Sphincs>(std::move(name), family, std::move(params));
}

}  // namespace leafkeep::sphincs
