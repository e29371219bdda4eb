// What K2SN-MSS computes with ChaCha20 and SWIFFT: seeds, images, nodes and leaves. The terms are
// those of docs/formats/k2sn-mss.md. Const methods are thread-safe.

#ifndef LEAFKEEP_CORE_SCHEMES_K2SN_K2SN_HASH_H_
#define LEAFKEEP_CORE_SCHEMES_K2SN_K2SN_HASH_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/bytes.h"
#include "core/merkle.h"
#include "core/simd/chacha.h"
#include "core/simd/cpu.h"
#include "core/simd/swifft.h"

namespace leafkeep::k2sn {

inline constexpr size_t kSeedSize = 32;
inline constexpr size_t kDigestSize = 32;
inline constexpr size_t kNodeSize = 64;
inline constexpr size_t kComponents = 262;          // Of a one-time key.
inline constexpr size_t kOpened = kComponents / 2;  // By a signature.

struct Kernels {
  explicit Kernels(Cpu cpu)
      : chacha(simd::ChaChaKernelFor(cpu)), swifft(simd::SwifftKernelFor(cpu)) {}

  const simd::ChaChaKernel& chacha;
  const simd::SwifftKernel& swifft;
};

enum class Use : uint8_t {
  kLeafSeed = 1,
  kComponentSeeds = 2,
  kComponent = 3,
  kRandomiser = 4,
  kSwifftKey = 5,
  kMask = 6,
};

// A ChaCha20 nonce. No two uses of a key share one.
struct Address {
  Use use;
  int height;
  int level;
  uint32_t a;
  uint32_t b;
};

// Fills `out` with key stream, and leaves no copy of it or of `key`.
void Stream(const Kernels& kernels, View key, Address address, Out out);

// SWIFFT with each output cut to a byte, of up to eight inputs back to back.
void Compress(const Kernels& kernels, const simd::SlicedBlocks& key, View in, Out out);

// The components that a digest opens, and the others, each in increasing order.
struct Subset {
  explicit Subset(View digest);

  std::array<uint32_t, kOpened> opened;
  std::array<uint32_t, kComponents - kOpened> closed;
};

// What follows from the public seed, which must outlive this.
class PublicHasher final : public merkle::NodeHasher {
 public:
  PublicHasher(const Kernels& kernels, int height, View pub_seed)
      : kernels_(kernels), height_(height), pub_seed_(pub_seed) {}

  // out[i] is the image of component components[i] of `leaf`, which expands from seeds[i].
  void Images(uint32_t leaf, merkle::Indices components, Rows seeds, OutRows out) const;

  // Hashes all the images of `leaf` down to its node of the Merkle tree, and overwrites them.
  void LTree(uint32_t leaf, OutRows images, Out out) const;

  // out[i] is the node at (level, a, positions[i]). `out` may start where `pairs` does.
  void Nodes(int level, uint32_t a, merkle::Indices positions, Rows pairs, OutRows out) const;

  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override;

 private:
  Kernels kernels_;
  int height_;
  View pub_seed_;
};

// What follows from the whole secret, SK_SEED || PUB_SEED, which must outlive this.
class SecretHasher final : public merkle::TreeHasher {
 public:
  SecretHasher(const Kernels& kernels, int height, View secret);

  const PublicHasher& public_hasher() const { return public_; }

  // These two write secrets, for the caller to wipe or publish.
  void Randomiser(uint32_t leaf, Out out) const;
  void ComponentSeeds(uint32_t leaf, Out out) const;

  void Leaves(merkle::Indices indices, OutRows out) const override;
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override {
    public_.Parents(level, indices, pairs, out);
  }

 private:
  Kernels kernels_;
  int height_;
  View sk_seed_;
  PublicHasher public_;
};

}  // namespace leafkeep::k2sn

#endif  // LEAFKEEP_CORE_SCHEMES_K2SN_K2SN_HASH_H_
