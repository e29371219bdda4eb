#include "core/schemes/prune_horst/prune_horst.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/hash/sha2.h"
#include "core/signer.h"
#include "core/text.h"

namespace leafkeep {
namespace prune_horst {
namespace {

constexpr Family kFamily = {
    .name = "PRUNE-HORST",
    .usage = Usage::kFewTime,
    .standard = false,
    .note =
        "A research scheme (Aumasson and Endignoux, 2017) that weakens with each distinct message. "
        "At its limit a key keeps about 128 bits of classical security, which SHA-256 collisions "
        "cap, and at least 123 bits against a quantum search for revealed subkeys.",
};

// Recomputing the two lowest levels costs about what fetching them would, and the cached tree is
// a quarter of the size.
constexpr int kFloor = 2;

// Haraka-512 of two 32-byte strings.
void HashPair(const simd::AesKernel& aes, View left, View right, Out out) {
  LK_CHECK(out.size() == kN);
  Scratch<std::array<uint8_t, 2 * kN>> pair;
  Copy(left, Out(*pair).first(kN));
  Copy(right, Out(*pair).last(kN));
  aes.haraka512(pair->data(), out.data(), 1);
}

// Nodes have no addresses or masks.
class PublicTree final : public merkle::NodeHasher {
 public:
  explicit PublicTree(const simd::AesKernel& aes) : aes_(aes) {}

  void Parents(int /*level*/, merkle::Indices /*indices*/, Rows pairs, OutRows out) const override {
    aes_.haraka512(pairs.data(), out.data(), out.count());
  }

 private:
  const simd::AesKernel& aes_;
};

// A signature is: seed, k subkeys, and then k interleaved paths or an Octopus.
size_t MaxSignatureSize(const Params& p) {
  return kN * (1 + p.k + (p.octopus() ? merkle::MaxOctopusNodes(p.log_t, p.k) : p.k * p.height()));
}

// A parameter set on its kernels.
struct Scheme {
  // The leaves in the order in which a signature lists their subkeys.
  std::vector<uint32_t> Revealed(View seed, View digest) const {
    std::vector<uint32_t> leaves = Subset(aes, params, seed, digest);
    if (params.octopus()) std::ranges::sort(leaves);
    return leaves;
  }

  const Params& params;
  const simd::AesKernel& aes;
  Hash sha256;
};

// The secret is sk1, which expands to the subkeys, and then sk2, which picks among them.
class PruneHorstSigner final : public Signer {
 public:
  PruneHorstSigner(const Scheme& scheme, const Secret& secret)
      : scheme_(scheme),
        subkeys_(scheme.aes, secret.view().first(kN)),
        sk2_(secret.view().last(kN)) {}

  TreeShape ShapeOf(int /*layer*/) const override {
    return {kN, scheme_.params.height(), uint32_t{1} << scheme_.params.log_c, kFloor};
  }

  absl::StatusOr<Tree> BuildTree(TreeId /*id*/, ParallelFor run) const override {
    return merkle::Build(ShapeOf(0), subkeys_, run);
  }

  Bytes PublicKey(const Tree& top) const override { return ToBytes(top.root()); }

  std::unique_ptr<Digester> StartSign(View /*public_key*/, uint64_t /*leaf*/) const override {
    return scheme_.sha256.NewDigester({}, kN);
  }

  Bytes SignDigest(uint64_t /*leaf*/, Trees trees, View digest, View /*entropy*/) const override {
    LK_CHECK(trees.size() == 1 && trees[0]->tree.shape() == ShapeOf(0));
    const Tree& tree = trees[0]->tree;
    const Params& p = scheme_.params;
    Bytes signature(MaxSignatureSize(p));
    Writer writer(signature);

    const Out seed = writer.Next(kN);
    SignatureSeed(scheme_.aes, sk2_.view(), digest, seed);
    Declassify(seed);  // The signature publishes it.
    const std::vector<uint32_t> leaves = scheme_.Revealed(seed, digest);
    const Out subkeys = writer.Next(p.k * kN);
    subkeys_.Subkeys(leaves, OutRows(subkeys, kN));
    Declassify(subkeys);  // The signature publishes these, too.
    WipeStack();

    if (p.octopus()) {
      const Bytes octopus = merkle::Octopus(tree, subkeys_, leaves);
      writer.Put(octopus);
      signature.resize((1 + p.k) * kN + octopus.size());
    } else {
      merkle::WritePaths(tree, subkeys_, leaves, OutRows(writer.Next(p.k * p.height() * kN), kN));
    }
    return signature;
  }

  // Section 3.4 of the paper: a forger has to search for a seed, and cannot derive this one.
  bool IsGenuine(uint64_t /*leaf*/, View digest, View signature) const override {
    if (digest.size() != kN) return false;
    Scratch<std::array<uint8_t, kN>> seed;
    SignatureSeed(scheme_.aes, sk2_.view(), digest, *seed);
    WipeStack();
    return ConstantTimeEqual(*seed, Reader(signature).Take(kN));
  }

 private:
  const Scheme& scheme_;
  SubkeyTree subkeys_;
  Secret sk2_;
};

class PruneHorst final : public Algorithm {
 public:
  explicit PruneHorst(const Scheme& scheme)
      : Algorithm({.name = std::string(scheme.params.name),
                   .family = &kFamily,
                   .secret_size = 2 * kN,
                   .seed_size = kN,
                   .public_key_size = kN << scheme.params.log_c,
                   .signature_size = MaxSignatureSize(scheme.params),
                   .capacity = scheme.params.limit,
                   .kernel = Text(scheme.aes.name, "+", scheme.sha256.kernel())}),
        scheme_(scheme) {}

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    return WellFormed(public_key, signature) ? scheme_.sha256.NewDigester({}, kN) : nullptr;
  }

  bool VerifyDigest(View public_key, View digest, View signature) const override {
    if (!WellFormed(public_key, signature) || digest.size() != kN) return false;
    const Params& p = scheme_.params;
    Reader reader(signature);
    const std::vector<uint32_t> leaves = scheme_.Revealed(reader.Take(kN), digest);
    Bytes values(p.k * kN);
    const OutRows nodes(values, kN);
    scheme_.aes.haraka256(reader.Take(p.k * kN).data(), nodes.data(), p.k);

    const PublicTree tree(scheme_.aes);
    if (p.octopus()) {
      const auto root = merkle::ClimbOctopus(tree, p.log_t, leaves, nodes, reader.rest());
      return root && Equal(*root, public_key);
    }
    merkle::Climb(tree, leaves, Rows(reader.rest(), kN), nodes);
    const Rows roots(public_key, kN);
    for (size_t i = 0; i < p.k; ++i) {
      if (!Equal(nodes[i], roots[leaves[i] >> p.height()])) return false;
    }
    return true;
  }

  // Section 3.2 of the paper: the cost of finding a message whose subkeys are all revealed.
  std::optional<SecurityBits> SecurityAfter(uint64_t messages) const override {
    const auto k = static_cast<double>(scheme_.params.k);
    const double log_missed = std::log1p(-std::exp2(-scheme_.params.log_t));  // By one draw.
    const double revealed = -std::expm1(static_cast<double>(messages) * k * log_missed);
    const double trials = -k * std::log2(revealed);
    const double each_trial = std::log2(k) - 2;
    return SecurityBits{trials + each_trial, trials / 2 + each_trial};
  }

 private:
  bool WellFormed(View public_key, View signature) const {
    const Params& p = scheme_.params;
    const size_t shortest = p.octopus() ? (1 + p.k) * kN : info().signature_size;
    return public_key.size() == info().public_key_size && signature.size() % kN == 0 &&
           signature.size() >= shortest && signature.size() <= info().signature_size;
  }

  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation /*derivation*/) const override {
    return std::make_unique<PruneHorstSigner>(scheme_, secret);
  }

  Scheme scheme_;
};

}  // namespace

void SignatureSeed(const simd::AesKernel& aes, View sk2, View digest, Out seed) {
  HashPair(aes, sk2, digest, seed);
}

std::vector<uint32_t> Subset(const simd::AesKernel& aes, const Params& params, View seed,
                             View digest) {
  std::array<uint8_t, kN> key;
  HashPair(aes, seed, digest, key);
  simd::AesSchedule schedule;
  aes.expand_key(key.data(), &schedule);

  std::vector<uint32_t> leaves;
  leaves.reserve(params.k);
  std::bitset<2048> seen;  // By low bits, which spares most draws the search for a repeat.
  std::array<uint32_t, 8> pieces;
  for (uint32_t next = 0;; next += pieces.size()) {
    std::iota(pieces.begin(), pieces.end(), next);
    // Little-endian, as in the authors' code. Their paper says big-endian.
    std::array<uint32_t, pieces.size() * kN / 4> draws;
    aes.stream(schedule, pieces.data(), reinterpret_cast<uint8_t*>(draws.data()), pieces.size());
    for (const uint32_t draw : draws) {
      const uint32_t leaf = draw & ((uint32_t{1} << params.log_t) - 1);
      if (seen[leaf % seen.size()] && std::ranges::count(leaves, leaf) != 0) continue;
      seen[leaf % seen.size()] = true;
      leaves.push_back(leaf);
      if (leaves.size() == params.k) return leaves;
    }
  }
}

SubkeyTree::SubkeyTree(const simd::AesKernel& aes, View sk1)
    : aes_(aes), schedule_(sizeof(simd::AesSchedule)) {
  LK_CHECK(sk1.size() == kN);
  aes.expand_key(sk1.data(), reinterpret_cast<simd::AesSchedule*>(schedule_.out().data()));
  WipeStack();
}

void SubkeyTree::Subkeys(merkle::Indices indices, OutRows out) const {
  LK_CHECK(out.width() == kN && out.count() == indices.size());
  aes_.stream(*reinterpret_cast<const simd::AesSchedule*>(schedule_.view().data()), indices.data(),
              out.data(), out.count());
}

void SubkeyTree::Leaves(merkle::Indices indices, OutRows out) const {
  Subkeys(indices, out);
  aes_.haraka256(out.data(), out.data(), out.count());  // In place, so that no subkey is left.
  WipeStack();
  Declassify(out.bytes());  // Any leaf may appear in a path.
}

void SubkeyTree::Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const {
  PublicTree(aes_).Parents(level, indices, pairs, out);
}

}  // namespace prune_horst

std::vector<std::unique_ptr<const Algorithm>> PruneHorstSets(Cpu cpu) {
  std::vector<std::unique_ptr<const Algorithm>> sets;
  for (const prune_horst::Params& params : prune_horst::kParams) {
    sets.push_back(std::make_unique<prune_horst::PruneHorst>(
        prune_horst::Scheme{params, simd::AesKernelFor(cpu), Sha256(cpu)}));
  }
  return sets;
}

}  // namespace leafkeep
