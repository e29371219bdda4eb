#include "core/schemes/lms/lms.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/hash/sha2.h"
#include "core/hash/shake.h"
#include "core/schemes/lms/lms_tree.h"
#include "core/signer.h"

namespace leafkeep::lms {
namespace {

constexpr Family kLms = {"LMS", Usage::kStateful, true,
                         "RFC 8554, RFC 9858 and NIST SP 800-208: one tree. Certificates need the "
                         "HSS set with one level instead."};
constexpr Family kHss = {"HSS", Usage::kStateful, true,
                         "RFC 8554, RFC 9858 and NIST SP 800-208: one to eight levels of LMS."};

// A stored tree keeps this many levels above its lowest, which bounds it to 64 MiB.
constexpr int kMaxKeptHeight = 20;

// secret      = SEED || I of the top tree
// public key  = L || the top tree's key
// signature   = L - 1 || an endorsement of each lower tree, from the top || the bottom signature
// endorsement = the parent's signature on the key || the key
// The standard numbers levels from the top, but here they are layers, numbered from the bottom.
struct Layout : Params {
  Hash hash;

  int layers() const { return static_cast<int>(levels.size()); }
  int top() const { return layers() - 1; }
  const Level& layer(int number) const { return levels[top() - number]; }

  size_t count_size() const { return format == Format::kHss ? 4 : 0; }
  size_t EndorsementSize(int child) const {
    return layer(child + 1).signature_size() + layer(child).public_key_size();
  }
  size_t signature_size() const {
    size_t size = count_size() + layer(0).signature_size();
    for (int child = 0; child < top(); ++child) size += EndorsementSize(child);
    return size;
  }
  uint64_t capacity() const {
    int bits = 0;
    for (const Level& level : levels) bits += level.h;
    return bits < 64 ? std::min(uint64_t{1} << bits, kMaxCapacity) : kMaxCapacity;
  }

  // What follows the count at the start of `bytes`; nothing if that is not `count`.
  View AfterCount(View bytes, uint64_t count) const {
    Reader reader(bytes);
    return format == Format::kLms || reader.TakeBe(4) == count ? reader.rest() : View();
  }
};

// A one-time key.
struct Place {
  TreeId tree;
  uint32_t q;
};

// `index` counts the leaves of all the layer's trees: it is the index of a signature in layer 0,
// and that of a child tree above.
Place PlaceOf(const Layout& set, int layer, uint64_t index) {
  const int h = set.layer(layer).h;
  return {{layer, index >> h}, static_cast<uint32_t>(index % (uint64_t{1} << h))};
}

Bytes Finish(const std::unique_ptr<Digester>& digester, View message) {
  digester->Update(message);
  return digester->Finish();
}

// One layer's part in a signature.
struct Link {
  Signature signature;
  View child_bytes;  // The key that it signs; empty in layer 0.
  PublicKey child;
};

// The links from the top down, or none if the signature is malformed.
std::vector<Link> ParseLinks(const Layout& set, View signature) {
  Reader reader(set.AfterCount(signature, set.top()));
  std::vector<Link> links;
  for (int layer = set.top(); layer >= 0; --layer) {
    const Level& level = set.layer(layer);
    const std::optional<Signature> parsed =
        ParseSignature(level, reader.Take(level.signature_size()));
    if (!parsed) return {};
    Link& link = links.emplace_back(Link{*parsed});
    if (layer == 0) break;
    link.child_bytes = reader.Take(set.layer(layer - 1).public_key_size());
    const std::optional<PublicKey> child = ParseKey(set.layer(layer - 1), link.child_bytes);
    if (!child) return {};
    link.child = *child;
  }
  if (!reader.done()) return {};
  return links;
}

// Nothing if there are no links, or the leaf lies beyond kMaxCapacity.
std::optional<uint64_t> LeafOfLinks(const Layout& set, const std::vector<Link>& links) {
  if (links.empty()) return std::nullopt;
  uint64_t leaf = 0;
  for (size_t i = 0; i < links.size(); ++i) {
    if (leaf >= kMaxCapacity >> set.levels[i].h) return std::nullopt;
    leaf = leaf << set.levels[i].h | links[i].signature.q;
  }
  return leaf;
}

bool VerifyMessage(const Hasher& hasher, View message, const Signature& signature, View root) {
  const Bytes digest = Finish(hasher.HashMessage(signature.q, signature.c), message);
  return hasher.Verify(digest, signature, root);
}

class HssSigner final : public Signer {
 public:
  HssSigner(const Layout& set, Secret secret) : set_(set), secret_(std::move(secret)) {}

  int layers() const override { return set_.layers(); }
  TreeShape ShapeOf(int layer) const override {
    const Level& level = set_.layer(layer);
    return {level.n(), level.h, 1, std::max(0, level.h - kMaxKeptHeight)};
  }

  absl::StatusOr<Tree> BuildTree(TreeId id, ParallelFor run) const override {
    return merkle::Build(ShapeOf(id.layer), HasherOf(id), run);
  }

  Bytes PublicKey(const Tree& top) const override {
    Bytes count(set_.count_size());
    StoreBe(set_.layers(), count);
    return Concat({count, HasherOf({set_.top(), 0}).PublicKey(top.root())});
  }

  Bytes Endorse(TreeId child, View child_root, const Tree& parent) const override {
    LK_CHECK(child.layer < set_.top());
    const Bytes key = HasherOf(child).PublicKey(child_root);
    const Place place = PlaceOf(set_, child.layer + 1, child.index);
    const SecretHasher hasher = HasherOf(place.tree);
    Bytes signature(set_.layer(child.layer + 1).signature_size());
    hasher.Sign(parent, place.q, Finish(hasher.HashMessage(place.q), key), signature);
    return Concat({signature, key});
  }

  // Stricter than a verifier: the leaf, its randomiser and the child's I must be the derived ones.
  bool CheckEndorsement(TreeId child, View child_root, View endorsement,
                        View parent_root) const override {
    if (child.layer >= set_.top() || child_root.size() != set_.layer(child.layer).n()) return false;
    const Place place = PlaceOf(set_, child.layer + 1, child.index);
    const Level& level = set_.layer(place.tree.layer);
    Reader reader(endorsement);
    const std::optional<Signature> signature =
        ParseSignature(level, reader.Take(level.signature_size()));
    const View key = reader.rest();
    const SecretHasher hasher = HasherOf(place.tree);
    return signature && signature->q == place.q &&
           ConstantTimeEqual(signature->c, hasher.Randomizer(place.q)) &&
           ConstantTimeEqual(key, HasherOf(child).PublicKey(child_root)) &&
           VerifyMessage(hasher.public_hasher(), key, *signature, parent_root);
  }

  std::unique_ptr<Digester> StartSign(View /*public_key*/, uint64_t leaf) const override {
    const Place place = PlaceOf(set_, 0, leaf);
    return HasherOf(place.tree).HashMessage(place.q);
  }

  Bytes SignDigest(uint64_t leaf, Trees trees, View digest, View /*entropy*/) const override {
    LK_CHECK(leaf < set_.capacity() && std::ssize(trees) == set_.layers());
    Bytes signature(set_.signature_size());
    Writer writer(signature);
    writer.PutBe(set_.top(), set_.count_size());
    for (int child = set_.top() - 1; child >= 0; --child) writer.Put(trees[child]->endorsement);
    const Place place = PlaceOf(set_, 0, leaf);
    HasherOf(place.tree)
        .Sign(trees[0]->tree, place.q, digest, writer.Next(set_.layer(0).signature_size()));
    LK_CHECK(writer.done());
    return signature;
  }

  bool IsGenuine(uint64_t leaf, View /*digest*/, View signature) const override {
    const std::vector<Link> links = ParseLinks(set_, signature);
    if (LeafOfLinks(set_, links) != leaf) return false;
    const Place place = PlaceOf(set_, 0, leaf);
    return ConstantTimeEqual(links.back().signature.c, HasherOf(place.tree).Randomizer(place.q));
  }

 private:
  SecretHasher HasherOf(TreeId id) const {
    if (id.layer == set_.top()) {
      LK_CHECK(id.index == 0);
      return {set_.hash, set_.layer(id.layer), secret_.view()};
    }
    Scratch<std::array<uint8_t, kMaxSecretSize>> buffer;
    const Out secret = Out(*buffer).first(secret_.size());
    WriteSecretOf(id, secret);
    WipeStack();
    return {set_.hash, set_.layer(id.layer), secret};
  }

  void WriteSecretOf(TreeId id, Out secret) const {
    if (id.layer == set_.top()) {
      LK_CHECK(id.index == 0);
      return Copy(secret_.view(), secret);
    }
    const Place parent = PlaceOf(set_, id.layer + 1, id.index);
    WriteSecretOf(parent.tree, secret);
    StepToChild(set_.hash, parent.q, secret);
  }

  const Layout& set_;
  Secret secret_;
};

class Hss final : public Algorithm {
 public:
  explicit Hss(Layout set)
      : Algorithm({.name = set.Name(),
                   .family = set.format == Format::kHss ? &kHss : &kLms,
                   .secret_size = set.levels[0].n() + kIdSize,
                   .seed_size = set.levels[0].n(),
                   .public_key_size = set.count_size() + set.levels[0].public_key_size(),
                   .signature_size = set.signature_size(),
                   .capacity = set.capacity(),
                   .kernel = std::string(set.hash.kernel()),
                   .layers = set.layers()}),
        set_(std::move(set)) {}

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    const std::optional<PublicKey> top = ParseTopKey(public_key);
    const std::vector<Link> links = ParseLinks(set_, signature);
    if (!top || links.empty()) return nullptr;
    const View id = links.size() == 1 ? top->id : links[links.size() - 2].child.id;
    const Signature& bottom = links.back().signature;
    return Hasher(set_.hash, set_.layer(0), id).HashMessage(bottom.q, bottom.c);
  }

  bool VerifyDigest(View public_key, View digest, View signature) const override {
    std::optional<PublicKey> key = ParseTopKey(public_key);
    const std::vector<Link> links = ParseLinks(set_, signature);
    if (!key || links.empty()) return false;
    for (size_t i = 0; i + 1 < links.size(); ++i) {
      const Hasher hasher(set_.hash, set_.levels[i], key->id);
      if (!VerifyMessage(hasher, links[i].child_bytes, links[i].signature, key->root)) return false;
      key = links[i].child;
    }
    const Hasher bottom(set_.hash, set_.layer(0), key->id);
    return bottom.Verify(digest, links.back().signature, key->root);
  }

  // What comes before the bottom signature ends with the key that verifies it.
  std::optional<Bytes> VerifyBottomLayer(View /*public_key*/, View digest,
                                         View signature) const override {
    const std::vector<Link> links = ParseLinks(set_, signature);
    if (links.size() < 2) return std::nullopt;
    const PublicKey& key = links[links.size() - 2].child;
    const Hasher bottom(set_.hash, set_.layer(0), key.id);
    if (!bottom.Verify(digest, links.back().signature, key.root)) return std::nullopt;
    return ToBytes(signature.first(signature.size() - set_.layer(0).signature_size()));
  }

  std::optional<uint64_t> LeafOf(View signature) const override {
    return LeafOfLinks(set_, ParseLinks(set_, signature));
  }

 private:
  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation /*derivation*/) const override {
    return std::make_unique<HssSigner>(set_, std::move(secret));
  }

  std::optional<PublicKey> ParseTopKey(View public_key) const {
    return ParseKey(set_.levels[0], set_.AfterCount(public_key, set_.layers()));
  }

  Layout set_;
};

}  // namespace

std::unique_ptr<const Algorithm> NewAlgorithm(Params params, Cpu cpu) {
  const HashType type = params.levels[0].hash;
  const bool sha2 = type == HashType::kSha256M32 || type == HashType::kSha256M24;
  return std::make_unique<Hss>(Layout{std::move(params), sha2 ? Sha256(cpu) : Shake256(cpu)});
}

std::vector<std::unique_ptr<const Algorithm>> UniformSets(Cpu cpu) {
  std::vector<std::unique_ptr<const Algorithm>> sets;
  for (Params& params : UniformParams()) sets.push_back(NewAlgorithm(std::move(params), cpu));
  return sets;
}

}  // namespace leafkeep::lms
