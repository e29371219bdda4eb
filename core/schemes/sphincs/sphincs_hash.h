// The hash functions of FIPS 205, sections 4.1 and 11, and their counterparts in K-SPHINCS+.

#ifndef LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_HASH_H_
#define LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_HASH_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/bytes.h"
#include "core/hash/hash.h"
#include "core/simd/cpu.h"

namespace leafkeep::sphincs {

// Which hashes a parameter set uses, and how.
struct Suite {
  static Suite Sha2(Cpu cpu, size_t n);
  static Suite Shake(Cpu cpu);
  static Suite Lsh(Cpu cpu);
  static Suite TandemDm(Hash hash);

  std::string kernel() const;

  // PRF_msg, which fills `out`.
  void Randomizer(View sk_prf, View opt_rand, View message, Out out) const;
  // H_msg, which yields `size` bytes.
  std::unique_ptr<Digester> StartMessage(View randomizer, View public_key, size_t size) const;

  Hash f;                // For F and PRF.
  Hash h;                // For all the rest.
  bool compact = false;  // Addresses have 22 bytes, and PK.seed is padded to a block.
  size_t hmac_pad = 0;   // PRF_msg is HMAC with pads of this size; with 0, a plain hash.
  bool mgf1 = false;     // H_msg stretches the hash with MGF1.
};

// The hashes of one public key, after they have read PK.seed. `suite` must outlive this.
struct SeededSuite {
  SeededSuite(const Suite& suite, View pk_seed);

  const Suite& suite;
  size_t n;
  Midstate f, h;
};

enum class Type : uint8_t {
  kWotsHash,
  kWotsPk,
  kTree,
  kForsTree,
  kForsRoots,
  kWotsPrf,
  kForsPrf,
};

// The last three words of an address.
struct Position {
  uint32_t key_pair = 0;
  uint32_t chain_or_height = 0;
  uint32_t step_or_index = 0;
};

// The positions of some nodes of one level.
struct Nodes {
  Position operator()(size_t i) const {
    return {key_pair, static_cast<uint32_t>(height), indices[i]};
  }

  uint32_t key_pair;
  int height;
  std::span<const uint32_t> indices;
};

// The tweakable hashes within one tree. The layer and tree of the address go into the midstates, so
// a row is: type || position || input. Each function hashes out.count() rows, the i-th at
// position_of(i), and `out` may be `in`. Thread-safe.
class Tweaks {
 public:
  Tweaks(const SeededSuite& seeded, int layer, uint64_t tree);

  size_t n() const { return n_; }

  template <typename PositionOf>
  void Prf(Type type, PositionOf position_of, View sk_seed, OutRows out) const {
    HashBatch batch = NewBatchOfF(type, out.count(), sk_seed);
    Place(batch, out.count(), position_of);
    batch.Run(out);
  }
  template <typename PositionOf>
  void F(Type type, PositionOf position_of, Rows in, OutRows out) const {
    HashBatch batch = NewBatchOfF(type, out.count());
    Place(batch, out.count(), position_of);
    Run(batch, in, out);
  }
  // Both H and T_l.
  template <typename PositionOf>
  void H(Type type, PositionOf position_of, Rows in, OutRows out) const {
    HashBatch batch = NewBatch(suite_.h, h_, type, in.width(), out.count(), {});
    Place(batch, out.count(), position_of);
    Run(batch, in, out);
  }

  // For a caller that runs F on the same rows many times. Each input starts as `input`.
  HashBatch NewBatchOfF(Type type, size_t count, View input = {}) const {
    return NewBatch(suite_.f, f_, type, n_, count, input);
  }
  template <typename PositionOf>
  void Place(HashBatch& batch, size_t count, PositionOf position_of) const {
    const Column field = batch.Field(type_size(), kPositionSize);
    for (size_t i = 0; i < count; ++i) {
      const Position position = position_of(i);
      StoreWord(position.key_pair, &field[i][0]);
      StoreWord(position.chain_or_height, &field[i][4]);
      StoreWord(position.step_or_index, &field[i][8]);
    }
  }

 private:
  static constexpr size_t kPositionSize = 12;

  size_t type_size() const { return suite_.compact ? 1 : 4; }
  HashBatch NewBatch(const Hash& hash, const Midstate& prefix, Type type, size_t input_size,
                     size_t count, View input) const;
  void Run(HashBatch& batch, Rows in, OutRows out) const;

  const Suite& suite_;
  size_t n_;
  Midstate f_, h_;
};

}  // namespace leafkeep::sphincs

#endif  // LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_HASH_H_
