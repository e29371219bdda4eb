// The keyed and masked hashes of XMSS (RFC 8391 sections 2.5, 4.1 and 5.1; SP 800-208 section 5).

#ifndef LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_HASHES_H_
#define LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_HASHES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/encoding.h"
#include "core/hash/hash.h"
#include "core/merkle.h"
#include "core/secret.h"
#include "core/signer.h"
#include "core/wots.h"

namespace leafkeep::xmss {

enum class Domain : uint8_t { kF, kH, kMessage, kPrf, kPrfKeygen };

// What the sets of one hash share. Every call is hash(domain || key || data), cut to n bytes.
struct Suite {
  Hash hash;
  size_t n;
  size_t domain_size;
  std::shared_ptr<const Encoding> encoding;

  View Prefix(Domain domain) const;
};

// The public hashes of one tree. `suite` must outlive this.
class Hasher final : public wots::ChainHasher, public merkle::NodeHasher {
 public:
  Hasher(const Suite& suite, View pub_seed, TreeId tree);

  void Walk(wots::Chains chains, OutRows values) const override;
  void Compress(merkle::Indices leaves, Rows ends, OutRows out) const override;  // By L-trees.
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override;

  // The type word of an address.
  enum class Type : uint8_t { kChain, kLTree, kTree };
  struct Node {
    uint32_t leaf;  // Zero in the main tree.
    uint32_t index;
    const uint8_t* children;
    uint8_t* value;  // May be among the children of this node or of an earlier one.
  };
  // RAND_HASH, for nodes whose children are at `height`.
  void Join(Type type, int height, std::span<const Node> nodes) const;

 private:
  const Midstate& MasksOf(Type type) const { return masks_[static_cast<size_t>(type)]; }

  const Suite& suite_;
  std::array<Midstate, 3> masks_;  // PRF(PUB_SEED, address), through each type of address.
  Midstate f_;
  Midstate h_;
};

// The same for the holder of SK_SEED.
class SecretHasher final : public merkle::TreeHasher {
 public:
  SecretHasher(const Suite& suite, View sk_seed, View pub_seed, TreeId tree, Derivation derivation);

  void Leaves(merkle::Indices indices, OutRows out) const override;
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override {
    public_.Parents(level, indices, pairs, out);
  }
  void Sign(uint32_t leaf, View digest, OutRows signature) const;

 private:
  void Starts(wots::Chains chains, OutRows values) const;

  const Suite& suite_;
  Hasher public_;
  Derivation derivation_;
  mutable Scratch<Midstate> keygen_;  // The PRF of the starts, through the address's type.
};

}  // namespace leafkeep::xmss

#endif  // LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_HASHES_H_
