#include "core/schemes/lms/lms_tree.h"

#include <functional>

namespace leafkeep::lms {
namespace {

// After I, every hash reads a head: a leaf or node number (4 bytes), and then a chain number or
// one of these (2 bytes). Chains add a byte for their position.
constexpr size_t kHeadSize = 6;
constexpr size_t kChainHeadSize = kHeadSize + 1;
constexpr uint16_t kOneTimeKey = 0x8080;
constexpr uint16_t kMessage = 0x8181;
constexpr uint16_t kLeaf = 0x8282;
constexpr uint16_t kInterior = 0x8383;
// The standard leaves these three open; see docs/formats/xmss-lms.md.
constexpr uint16_t kRandomizer = 0xfffd;
constexpr uint16_t kChildSeed = 0xfffe;
constexpr uint16_t kChildId = 0xffff;

void WriteHead(uint32_t number, uint16_t kind, Out row) {
  StoreWord(number, row.data());
  row[4] = kind >> 8;
  row[5] = kind;
}

void WriteHeads(wots::Chains chains, HashBatch& batch) {
  const Column heads = batch.Field(0, kHeadSize);
  for (size_t i = 0; i < chains.size(); ++i) WriteHead(chains[i].leaf, chains[i].index, heads[i]);
}

Bytes IdOf(View secret) {
  Bytes id = ToBytes(secret.last(kIdSize));
  Declassify(id);  // It is part of the tree's public key.
  return id;
}

}  // namespace

std::optional<PublicKey> ParseKey(const Level& level, View bytes) {
  Reader reader(bytes);
  const TypeCodes codes = level.codes();
  if (reader.TakeBe(4) != codes.lms || reader.TakeBe(4) != codes.ots) return std::nullopt;
  const PublicKey key = {reader.Take(kIdSize), reader.Take(level.n())};
  if (!reader.done()) return std::nullopt;
  return key;
}

std::optional<Signature> ParseSignature(const Level& level, View bytes) {
  const size_t n = level.n();
  Reader reader(bytes);
  const auto q = static_cast<uint32_t>(reader.TakeBe(4));
  if (q >> level.h != 0 || reader.TakeBe(4) != level.codes().ots) return std::nullopt;
  const View c = reader.Take(n);
  const View values = reader.Take(level.chains() * n);
  if (reader.TakeBe(4) != level.codes().lms) return std::nullopt;
  const View path = reader.Take(level.h * n);
  if (!reader.done()) return std::nullopt;
  return Signature{q, c, Rows(values, n), Rows(path, n)};
}

Hasher::Hasher(Hash hash, Level level, View id)
    : hash_(hash), level_(level), encoding_(level.n(), 1 << level.w), prefix_(hash.Absorb({id})) {}

void Hasher::Walk(wots::Chains chains, OutRows values) const {
  HashBatch batch(hash_, prefix_, kChainHeadSize + level_.n(), chains.size());
  WriteHeads(chains, batch);
  wots::WalkUnmasked(batch, chains, values);
}

void Hasher::Compress(merkle::Indices leaves, Rows ends, OutRows out) const {
  HashBatch keys(hash_, prefix_, kHeadSize + ends.width(), leaves.size());
  HashBatch nodes(hash_, prefix_, kHeadSize + level_.n(), leaves.size());
  for (size_t i = 0; i < leaves.size(); ++i) {
    WriteHead(leaves[i], kOneTimeKey, keys[i]);
    Copy(ends[i], keys[i].subspan(kHeadSize));
    WriteHead((1U << level_.h) + leaves[i], kLeaf, nodes[i]);
  }
  keys.Run(leaves.size(), nodes.Field(kHeadSize, level_.n()));
  nodes.Run(out);
}

void Hasher::Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const {
  HashBatch nodes(hash_, prefix_, kHeadSize + pairs.width(), indices.size());
  for (size_t i = 0; i < indices.size(); ++i) {
    WriteHead((1U << (level_.h - level)) + indices[i], kInterior, nodes[i]);
    Copy(pairs[i], nodes[i].subspan(kHeadSize));
  }
  nodes.Run(out);
}

std::unique_ptr<Digester> Hasher::HashMessage(uint32_t q, View c) const {
  std::array<uint8_t, kHeadSize> head;
  WriteHead(q, kMessage, head);
  return hash_.NewDigester({id(), head, c}, level_.n());
}

bool Hasher::Verify(View digest, const Signature& signature, View root) const {
  if (digest.size() != level_.n()) return false;
  Bytes node(level_.n());
  wots::RecoverLeaf(encoding_, *this, signature.q, digest, signature.values, node);
  merkle::Climb(*this, {&signature.q, 1}, signature.path, OutRows(node, node.size()));
  return Equal(node, root);
}

SecretHasher::SecretHasher(Hash hash, Level level, View secret)
    : public_(hash, level, IdOf(secret)) {
  Writer writer(*derivation_);
  writer.PutBe(0xff, kChainHeadSize);
  writer.Put(secret.first(level.n()));
}

void SecretHasher::Starts(wots::Chains chains, OutRows values) const {
  const View row = View(*derivation_).first(kChainHeadSize + public_.level_.n());
  HashBatch batch(public_.hash_, public_.prefix_, row.size(), chains.size(), row);
  WriteHeads(chains, batch);
  batch.Run(values);
}

void SecretHasher::Leaves(merkle::Indices indices, OutRows out) const {
  wots::Leaves(public_.encoding_, public_, std::bind_front(&SecretHasher::Starts, this), indices,
               out);
}

Bytes SecretHasher::PublicKey(View root) const {
  Bytes key(public_.level_.public_key_size());
  Writer writer(key);
  writer.PutBe(public_.level_.codes().lms, 4);
  writer.PutBe(public_.level_.codes().ots, 4);
  writer.Put(public_.id());
  writer.Put(root);
  LK_CHECK(writer.done());
  return key;
}

Bytes SecretHasher::Randomizer(uint32_t q) const {
  Bytes c(public_.level_.n());
  const wots::Chain chain = {q, kRandomizer, 0, 0};
  Starts({&chain, 1}, OutRows(c, c.size()));
  WipeStack();
  Declassify(c);  // The signature carries it.
  return c;
}

void SecretHasher::Sign(const Tree& tree, uint32_t q, View digest, Out signature) const {
  const Level& level = public_.level_;
  const size_t n = level.n();
  Writer writer(signature);
  writer.PutBe(q, 4);
  writer.PutBe(level.codes().ots, 4);
  writer.Put(Randomizer(q));
  wots::Sign(public_.encoding_, public_, std::bind_front(&SecretHasher::Starts, this), q, digest,
             OutRows(writer.Next(level.chains() * n), n));
  writer.PutBe(level.codes().lms, 4);
  merkle::WritePaths(tree, *this, {&q, 1}, OutRows(writer.Next(level.h * n), n));
  LK_CHECK(writer.done());
}

// Both halves are derived as the start of a chain is.
void StepToChild(Hash hash, uint32_t q, Out secret) {
  const size_t n = secret.size() - kIdSize;
  const Midstate prefix = hash.Absorb({secret.last(kIdSize)});
  HashBatch halves(hash, prefix, kChainHeadSize + n, 2);
  for (size_t i = 0; i < 2; ++i) {
    WriteHead(q, i == 0 ? kChildSeed : kChildId, halves[i]);
    halves[i][kHeadSize] = 0xff;
    Copy(secret.first(n), halves[i].subspan(kChainHeadSize));
  }
  const Column derived = halves.Field(kChainHeadSize, n);
  halves.Run(2, derived);
  Copy(derived[0], secret.first(n));
  Copy(derived[1].first(kIdSize), secret.last(kIdSize));
}

}  // namespace leafkeep::lms
