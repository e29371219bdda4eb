#include "core/schemes/xmss/xmss.h"

#include <array>
#include <optional>
#include <utility>

#include "core/signer.h"

namespace leafkeep::xmss {
namespace {

constexpr size_t kOidSize = 4;

// secret     = SK_SEED || SK_PRF || PUB_SEED
// public key = OID || root || PUB_SEED
// signature  = index || r || one part for each layer, from the bottom
// part       = chain values || path
struct Layout : Params {
  size_t n() const { return suite.n; }
  int tree_height() const { return h / d; }
  size_t index_size() const { return d == 1 ? 4 : (h + 7) / 8; }
  size_t part_size() const { return (suite.encoding->chains() + tree_height()) * n(); }
  size_t public_key_size() const { return kOidSize + 2 * n(); }
  size_t signature_size() const { return index_size() + n() + d * part_size(); }
};

// A one-time key.
struct Place {
  TreeId tree;
  uint32_t leaf;
};

// `index` counts the leaves of all the layer's trees: it is the index of a signature in layer 0,
// and that of a child tree above.
Place PlaceOf(const Layout& set, int layer, uint64_t index) {
  const int bits = set.tree_height();
  return {{layer, index >> bits}, static_cast<uint32_t>(index % (uint64_t{1} << bits))};
}

// The root that `part` leads to, as a signature on `value`.
Bytes RootFrom(const Layout& set, View pub_seed, Place place, View value, View part) {
  const Hasher hasher(set.suite, pub_seed, place.tree);
  const size_t len = set.suite.encoding->chains();
  const Rows rows(part, set.n());
  Bytes node(set.n());
  wots::RecoverLeaf(*set.suite.encoding, hasher, place.leaf, value, rows.Slice(0, len), node);
  merkle::Climb(hasher, {&place.leaf, 1}, rows.Slice(len, set.tree_height()),
                OutRows(node, set.n()));
  return node;
}

std::unique_ptr<Digester> HashMessage(const Layout& set, View r, View root, uint64_t index) {
  Bytes number(set.n());
  StoreBe(index, number);
  return set.suite.hash.NewDigester({set.suite.Prefix(Domain::kMessage), r, root, number}, set.n());
}

struct ParsedKey {
  View root;
  View pub_seed;
};

std::optional<ParsedKey> ParseKey(const Layout& set, View public_key) {
  Reader reader(public_key);
  if (reader.TakeBe(kOidSize) != set.oid) return std::nullopt;
  const ParsedKey key = {reader.Take(set.n()), reader.Take(set.n())};
  if (!reader.done()) return std::nullopt;
  return key;
}

struct ParsedSignature {
  uint64_t index;
  View r;
  Rows parts;
};

std::optional<ParsedSignature> ParseSignature(const Layout& set, View signature) {
  if (signature.size() != set.signature_size()) return std::nullopt;
  Reader reader(signature);
  const uint64_t index = reader.TakeBe(set.index_size());
  if (index >> set.h != 0) return std::nullopt;
  return ParsedSignature{index, reader.Take(set.n()), Rows(reader.rest(), set.part_size())};
}

class XmssSigner final : public Signer {
 public:
  XmssSigner(const Layout& set, Secret secret, Derivation derivation)
      : set_(set),
        secret_(std::move(secret)),
        pub_seed_(ToBytes(secret_.view().last(set.n()))),
        derivation_(derivation) {
    Declassify(pub_seed_);  // It is part of the public key.
  }

  int layers() const override { return set_.d; }
  TreeShape ShapeOf(int /*layer*/) const override { return {set_.n(), set_.tree_height()}; }

  absl::StatusOr<Tree> BuildTree(TreeId id, ParallelFor run) const override {
    return merkle::Build(ShapeOf(id.layer), HasherOf(id), run);
  }

  Bytes PublicKey(const Tree& top) const override {
    std::array<uint8_t, kOidSize> oid;
    StoreBe(set_.oid, oid);
    return Concat({oid, top.root(), pub_seed_});
  }

  Bytes Endorse(TreeId child, View child_root, const Tree& parent) const override {
    LK_CHECK(child.layer + 1 < set_.d);
    Bytes part(set_.part_size());
    WritePart(PlaceOf(set_, child.layer + 1, child.index), parent, child_root, part);
    return part;
  }

  bool CheckEndorsement(TreeId child, View child_root, View endorsement,
                        View parent_root) const override {
    if (child_root.size() != set_.n() || endorsement.size() != set_.part_size()) return false;
    const Place place = PlaceOf(set_, child.layer + 1, child.index);
    return Equal(RootFrom(set_, pub_seed_, place, child_root, endorsement), parent_root);
  }

  std::unique_ptr<Digester> StartSign(View public_key, uint64_t leaf) const override {
    const std::optional<ParsedKey> key = ParseKey(set_, public_key);
    LK_CHECK(key.has_value());
    return HashMessage(set_, Randomizer(leaf), key->root, leaf);
  }

  Bytes SignDigest(uint64_t leaf, Trees trees, View digest, View /*entropy*/) const override {
    LK_CHECK(leaf >> set_.h == 0 && std::ssize(trees) == set_.d);
    Bytes signature(set_.signature_size());
    Writer writer(signature);
    writer.PutBe(leaf, set_.index_size());
    writer.Put(Randomizer(leaf));
    WritePart(PlaceOf(set_, 0, leaf), trees[0]->tree, digest, writer.Next(set_.part_size()));
    for (const EndorsedTree* tree : trees.first(set_.d - 1)) writer.Put(tree->endorsement);
    LK_CHECK(writer.done());
    return signature;
  }

  bool IsGenuine(uint64_t leaf, View /*digest*/, View signature) const override {
    const std::optional<ParsedSignature> parsed = ParseSignature(set_, signature);
    return parsed && parsed->index == leaf && ConstantTimeEqual(parsed->r, Randomizer(leaf));
  }

 private:
  SecretHasher HasherOf(TreeId id) const {
    return {set_.suite, secret_.view().first(set_.n()), pub_seed_, id, derivation_};
  }

  Bytes Randomizer(uint64_t leaf) const {
    const View sk_prf = secret_.view().subspan(set_.n(), set_.n());
    std::array<uint8_t, 32> number;
    StoreBe(leaf, number);
    Bytes r(set_.n());
    set_.suite.hash.Digest({set_.suite.Prefix(Domain::kPrf), sk_prf, number}, r);
    WipeStack();
    Declassify(r);  // The signature carries it.
    return r;
  }

  void WritePart(Place place, const Tree& tree, View value, Out part) const {
    const SecretHasher hasher = HasherOf(place.tree);
    const size_t len = set_.suite.encoding->chains();
    const OutRows rows(part, set_.n());
    hasher.Sign(place.leaf, value, rows.Slice(0, len));
    merkle::WritePaths(tree, hasher, {&place.leaf, 1}, rows.Slice(len, set_.tree_height()));
  }

  const Layout& set_;
  Secret secret_;
  Bytes pub_seed_;
  Derivation derivation_;
};

class Xmss final : public Algorithm {
 public:
  Xmss(std::string name, const Family& family, const Layout& set)
      : Algorithm({.name = std::move(name),
                   .family = &family,
                   .secret_size = 3 * set.n(),
                   .seed_size = set.n(),
                   .public_key_size = set.public_key_size(),
                   .signature_size = set.signature_size(),
                   .capacity = uint64_t{1} << set.h,
                   .kernel = std::string(set.suite.hash.kernel()),
                   .layers = set.d}),
        set_(set) {}

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    const std::optional<ParsedKey> key = ParseKey(set_, public_key);
    const std::optional<ParsedSignature> parsed = ParseSignature(set_, signature);
    if (!key || !parsed) return nullptr;
    return HashMessage(set_, parsed->r, key->root, parsed->index);
  }

  bool VerifyDigest(View public_key, View digest, View signature) const override {
    const std::optional<ParsedKey> key = ParseKey(set_, public_key);
    const std::optional<ParsedSignature> parsed = ParseSignature(set_, signature);
    if (!key || !parsed || digest.size() != set_.n()) return false;
    Bytes value = ToBytes(digest);
    uint64_t index = parsed->index;
    for (int layer = 0; layer < set_.d; ++layer) {
      const Place place = PlaceOf(set_, layer, index);
      value = RootFrom(set_, key->pub_seed, place, value, parsed->parts[layer]);
      index = place.tree.index;
    }
    return Equal(value, key->root);
  }

  // The bottom tree's number and root, and the other layers' parts.
  std::optional<Bytes> VerifyBottomLayer(View public_key, View digest,
                                         View signature) const override {
    const std::optional<ParsedKey> key = ParseKey(set_, public_key);
    const std::optional<ParsedSignature> parsed = ParseSignature(set_, signature);
    if (!key || !parsed || digest.size() != set_.n()) return std::nullopt;
    const Place place = PlaceOf(set_, 0, parsed->index);
    std::array<uint8_t, 8> tree;
    StoreBe(place.tree.index, tree);
    return Concat({tree, RootFrom(set_, key->pub_seed, place, digest, parsed->parts[0]),
                   parsed->parts.Slice(1, set_.d - 1).bytes()});
  }

  std::optional<uint64_t> LeafOf(View signature) const override {
    const std::optional<ParsedSignature> parsed = ParseSignature(set_, signature);
    return parsed ? std::optional(parsed->index) : std::nullopt;
  }

  // The research sets are younger than SP 800-208, and never had the legacy derivation.
  bool Supports(Derivation derivation) const override {
    return derivation == Derivation::kCurrent ||
           (derivation == Derivation::kLegacyXmss && info().family->standard);
  }

 private:
  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation derivation) const override {
    return std::make_unique<XmssSigner>(set_, std::move(secret), derivation);
  }

  Layout set_;
};

}  // namespace

std::unique_ptr<const Algorithm> NewAlgorithm(std::string name, const Family& family,
                                              Params params) {
  return std::make_unique<Xmss>(std::move(name), family, Layout{std::move(params)});
}

}  // namespace leafkeep::xmss
