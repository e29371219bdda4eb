#include "core/schemes/k2sn/k2sn.h"

#include <array>
#include <utility>

#include "core/hash/sha2.h"
#include "core/merkle.h"
#include "core/schemes/k2sn/k2sn_hash.h"
#include "core/signer.h"
#include "core/text.h"

namespace leafkeep {
namespace k2sn {
namespace {

constexpr Family kFamily = {
    .name = "K2SN-MSS",
    .usage = Usage::kStateful,
    .standard = false,
    .note =
        "A research scheme. As published (Karati and Safavi-Naini, 2019) it is forgeable; this is "
        "a repaired variant, with roughly 100 bits of classical security by the known attacks on "
        "SWIFFT. No quantum level or NIST category is claimed; use XMSS where a standard is "
        "required.",
};

constexpr size_t kClosed = kComponents - kOpened;

// A public key is: ID, root, PUB_SEED.
constexpr size_t kIdSize = 4;
constexpr size_t kPublicKeySize = kIdSize + kNodeSize + kSeedSize;

// A signature is: leaf, randomiser, the opened components' seeds, the others' images, path.
constexpr size_t kLeafSize = 4;
constexpr size_t kRandomiserSize = 32;
using Randomiser = std::array<uint8_t, kRandomiserSize>;

View RandomiserOf(View signature) {
  Reader reader(signature);
  reader.Take(kLeafSize);
  return reader.Take(kRandomiserSize);
}

// A parameter set on its kernels.
struct Scheme {
  uint32_t id() const { return 0x4b320000 + height; }  // "K2", 0, height.
  uint64_t capacity() const { return uint64_t{1} << height; }
  size_t signature_size() const {
    return kLeafSize + kRandomiserSize + kOpened * kSeedSize + (kClosed + height) * kNodeSize;
  }

  std::unique_ptr<Digester> NewDigester(View public_key, uint64_t leaf, View randomiser) const {
    std::array<uint8_t, kLeafSize> leaf_bytes;
    StoreBe(leaf, leaf_bytes);
    return sha256.NewDigester({AsView("K2SN-MSS"), public_key, leaf_bytes, randomiser},
                              kDigestSize);
  }

  int height;
  Kernels kernels;
  Hash sha256;
};

class K2snSigner final : public Signer {
 public:
  K2snSigner(const Scheme& scheme, Secret secret)
      : scheme_(scheme),
        secret_(std::move(secret)),
        hasher_(scheme.kernels, scheme.height, secret_.view()) {}

  TreeShape ShapeOf(int /*layer*/) const override { return {kNodeSize, scheme_.height}; }

  absl::StatusOr<Tree> BuildTree(TreeId /*id*/, ParallelFor run) const override {
    return merkle::Build(ShapeOf(0), hasher_, run);
  }

  Bytes PublicKey(const Tree& top) const override {
    std::array<uint8_t, kIdSize> id;
    StoreBe(scheme_.id(), id);
    return Concat({id, top.root(), secret_.view().last(kSeedSize)});
  }

  std::unique_ptr<Digester> StartSign(View public_key, uint64_t leaf) const override {
    Scratch<Randomiser> randomiser;
    PublishRandomiser(Checked(leaf), *randomiser);
    return scheme_.NewDigester(public_key, leaf, *randomiser);
  }

  Bytes SignDigest(uint64_t leaf, Trees trees, View digest, View /*entropy*/) const override {
    LK_CHECK(trees.size() == 1 && trees[0]->tree.shape() == ShapeOf(0));
    const uint32_t index = Checked(leaf);
    Bytes signature(scheme_.signature_size());
    Writer writer(signature);
    writer.PutBe(index, kLeafSize);
    PublishRandomiser(index, writer.Next(kRandomiserSize));

    Scratch<std::array<uint8_t, kComponents * kSeedSize>> all;
    hasher_.ComponentSeeds(index, *all);
    const Rows seeds(*all, kSeedSize);
    const Subset subset(digest);
    for (const uint32_t j : subset.opened) writer.Put(seeds[j]);
    Declassify(signature);  // Opening these seeds is what signs.

    Scratch<std::array<uint8_t, kClosed * kSeedSize>> closed;
    Writer closed_writer(*closed);
    for (const uint32_t j : subset.closed) closed_writer.Put(seeds[j]);
    hasher_.public_hasher().Images(index, subset.closed, Rows(*closed, kSeedSize),
                                   OutRows(writer.Next(kClosed * kNodeSize), kNodeSize));

    merkle::WritePaths(trees[0]->tree, hasher_, {&index, 1},
                       OutRows(writer.Next(scheme_.height * kNodeSize), kNodeSize));
    return signature;
  }

  bool IsGenuine(uint64_t leaf, View /*digest*/, View signature) const override {
    if (leaf >= scheme_.capacity()) return false;
    Scratch<Randomiser> randomiser;
    hasher_.Randomiser(Checked(leaf), *randomiser);
    return ConstantTimeEqual(*randomiser, RandomiserOf(signature));
  }

 private:
  uint32_t Checked(uint64_t leaf) const {
    LK_CHECK(leaf < scheme_.capacity());
    return static_cast<uint32_t>(leaf);
  }

  void PublishRandomiser(uint32_t leaf, Out out) const {
    hasher_.Randomiser(leaf, out);
    Declassify(out);  // The signature carries it.
  }

  const Scheme& scheme_;
  Secret secret_;
  SecretHasher hasher_;
};

class K2sn final : public Algorithm {
 public:
  explicit K2sn(const Scheme& scheme)
      : Algorithm({.name = Text(kFamily.name, "_", scheme.height),
                   .family = &kFamily,
                   .secret_size = 2 * kSeedSize,
                   .seed_size = kSeedSize,
                   .public_key_size = kPublicKeySize,
                   .signature_size = scheme.signature_size(),
                   .capacity = scheme.capacity(),
                   .kernel = Text(scheme.kernels.swifft.name, "+", scheme.kernels.chacha.name, "+",
                                  scheme.sha256.kernel())}),
        scheme_(scheme) {}

  std::optional<uint64_t> LeafOf(View signature) const override {
    if (signature.size() != info().signature_size) return std::nullopt;
    const uint64_t leaf = LoadBe(signature.first(kLeafSize));
    return leaf < info().capacity ? std::optional(leaf) : std::nullopt;
  }

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    if (!WellFormed(public_key, signature)) return nullptr;
    return scheme_.NewDigester(public_key, *LeafOf(signature), RandomiserOf(signature));
  }

  // Every opened component is hashed by itself. SWIFFT is linear, so one check on their sum looks
  // as good, but that is the flaw of the published scheme.
  bool VerifyDigest(View public_key, View digest, View signature) const override {
    if (!WellFormed(public_key, signature) || digest.size() != kDigestSize) return false;
    const PublicHasher hasher(scheme_.kernels, scheme_.height, public_key.last(kSeedSize));
    const Subset subset(digest);
    Reader reader(signature);
    const auto leaf = static_cast<uint32_t>(reader.TakeBe(kLeafSize));
    reader.Take(kRandomiserSize);

    std::array<uint8_t, kOpened * kNodeSize> opened_bytes;
    const OutRows opened(opened_bytes, kNodeSize);
    hasher.Images(leaf, subset.opened, Rows(reader.Take(kOpened * kSeedSize), kSeedSize), opened);
    std::array<uint8_t, kComponents * kNodeSize> image_bytes;
    const OutRows images(image_bytes, kNodeSize);
    for (size_t i = 0; i < kOpened; ++i) Copy(opened[i], images[subset.opened[i]]);
    for (const uint32_t j : subset.closed) Copy(reader.Take(kNodeSize), images[j]);

    std::array<uint8_t, kNodeSize> node;
    hasher.LTree(leaf, images, node);
    merkle::Climb(hasher, {&leaf, 1}, Rows(reader.rest(), kNodeSize), OutRows(node, kNodeSize));
    return Equal(node, public_key.subspan(kIdSize, kNodeSize));
  }

 private:
  bool WellFormed(View public_key, View signature) const {
    return public_key.size() == kPublicKeySize &&
           LoadBe(public_key.first(kIdSize)) == scheme_.id() && LeafOf(signature).has_value();
  }

  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation /*derivation*/) const override {
    return std::make_unique<K2snSigner>(scheme_, std::move(secret));
  }

  Scheme scheme_;
};

}  // namespace
}  // namespace k2sn

std::vector<std::unique_ptr<const Algorithm>> K2snSets(Cpu cpu) {
  std::vector<std::unique_ptr<const Algorithm>> sets;
  for (const int height : {10, 16, 20}) {
    sets.push_back(
        std::make_unique<k2sn::K2sn>(k2sn::Scheme{height, k2sn::Kernels(cpu), Sha256(cpu)}));
  }
  return sets;
}

}  // namespace leafkeep
