#include "core/schemes/sphincs/sphincs_hash.h"

#include <algorithm>
#include <array>

#include "core/hash/korean.h"
#include "core/hash/sha2.h"
#include "core/hash/shake.h"
#include "core/secret.h"

namespace leafkeep::sphincs {
namespace {

constexpr size_t kMaxN = 32;
constexpr std::array<uint8_t, kMaxBlockSize> kZeros{};

Midstate Seed(const Hash& hash, View pk_seed, bool pad) {
  return hash.Absorb({pk_seed, View(kZeros).first(pad ? hash.block_size() - pk_seed.size() : 0)});
}

// MGF1(R || PK.seed || H(R || PK || M)), section 11.2.
class StretchedDigester final : public Digester {
 public:
  StretchedDigester(const Hash& hash, View randomizer, View public_key, size_t size)
      : hash_(hash),
        inner_(hash.NewDigester({randomizer, public_key}, hash.digest_size())),
        prefix_(Concat({randomizer, public_key.first(public_key.size() / 2)})),
        size_(size) {}

  void Update(View piece) override { inner_->Update(piece); }

  Bytes Finish() override {
    const Bytes inner = inner_->Finish();
    Bytes digest(size_);
    Out rest = digest;
    for (std::array<uint8_t, 4> counter{}; !rest.empty(); ++counter.back()) {
      const size_t size = std::min(rest.size(), hash_.digest_size());
      hash_.Digest({prefix_, inner, counter}, rest.first(size));
      rest = rest.subspan(size);
    }
    return digest;
  }

 private:
  Hash hash_;
  std::unique_ptr<Digester> inner_;
  Bytes prefix_;
  size_t size_;
};

}  // namespace

Suite Suite::Sha2(Cpu cpu, size_t n) {
  const Hash h = n == 16 ? Sha256(cpu) : Sha512(cpu);
  return {.f = Sha256(cpu), .h = h, .compact = true, .hmac_pad = h.block_size(), .mgf1 = true};
}

Suite Suite::Shake(Cpu cpu) { return {.f = Shake256(cpu), .h = Shake256(cpu)}; }

Suite Suite::Lsh(Cpu cpu) { return {.f = Lsh256(cpu), .h = Lsh256(cpu), .mgf1 = true}; }

// A Tandem-DM digest is the whole state and can be extended, so PRF_msg needs HMAC.
Suite Suite::TandemDm(Hash hash) { return {.f = hash, .h = hash, .hmac_pad = 64, .mgf1 = true}; }

std::string Suite::kernel() const {
  std::string kernels(f.kernel());
  if (h.kernel() != f.kernel()) kernels.append("+").append(h.kernel());
  return kernels;
}

void Suite::Randomizer(View sk_prf, View opt_rand, View message, Out out) const {
  if (hmac_pad == 0) {
    h.Digest({sk_prf, opt_rand, message}, out);
  } else {
    Scratch<std::array<uint8_t, kMaxBlockSize>> key;
    const auto padded_key = [&](uint8_t pad) {
      key->fill(pad);
      for (size_t i = 0; i < sk_prf.size(); ++i) (*key)[i] ^= sk_prf[i];
      return View(*key).first(hmac_pad);
    };
    Scratch<std::array<uint8_t, kMaxDigestSize>> room;
    const Out inner = Out(*room).first(h.digest_size());
    h.Digest({padded_key(0x36), opt_rand, message}, inner);
    h.Digest({padded_key(0x5c), inner}, out);
  }
  WipeStack();
}

std::unique_ptr<Digester> Suite::StartMessage(View randomizer, View public_key, size_t size) const {
  if (mgf1) return std::make_unique<StretchedDigester>(h, randomizer, public_key, size);
  return h.NewDigester({randomizer, public_key}, size);
}

SeededSuite::SeededSuite(const Suite& suite, View pk_seed)
    : suite(suite),
      n(pk_seed.size()),
      f(Seed(suite.f, pk_seed, suite.compact)),
      h(Seed(suite.h, pk_seed, suite.compact)) {}

Tweaks::Tweaks(const SeededSuite& seeded, int layer, uint64_t tree)
    : suite_(seeded.suite), n_(seeded.n), f_(seeded.f), h_(seeded.h) {
  std::array<uint8_t, 16> room;
  const Out address = Out(room).first(suite_.compact ? 9 : 16);
  Writer writer(address);
  writer.PutBe(layer, suite_.compact ? 1 : 4);
  writer.PutBe(tree, suite_.compact ? 8 : 12);
  suite_.f.Update(f_, address);
  suite_.h.Update(h_, address);
}

HashBatch Tweaks::NewBatch(const Hash& hash, const Midstate& prefix, Type type, size_t input_size,
                           size_t count, View input) const {
  Scratch<std::array<uint8_t, 4 + kPositionSize + kMaxN>> room;
  const size_t address_size = type_size() + kPositionSize;
  const Out start = Out(*room).first(address_size + input.size());
  Writer writer(start);
  writer.PutBe(static_cast<uint8_t>(type), type_size());
  writer.PutBe(0, kPositionSize);
  writer.Put(input);
  return HashBatch(hash, prefix, address_size + input_size, count, start);
}

void Tweaks::Run(HashBatch& batch, Rows in, OutRows out) const {
  const Column input = batch.Field(type_size() + kPositionSize, in.width());
  for (size_t i = 0; i < out.count(); ++i) Copy(in[i], input[i]);
  batch.Run(out);
}

}  // namespace leafkeep::sphincs
