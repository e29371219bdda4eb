// One LMS tree and its one-time keys (RFC 8554 sections 4 and 5, and appendix A).

#ifndef LEAFKEEP_CORE_SCHEMES_LMS_LMS_TREE_H_
#define LEAFKEEP_CORE_SCHEMES_LMS_LMS_TREE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/encoding.h"
#include "core/hash/hash.h"
#include "core/merkle.h"
#include "core/schemes/lms/lms_params.h"
#include "core/secret.h"
#include "core/wots.h"

namespace leafkeep::lms {

inline constexpr size_t kMaxSecretSize = 32 + kIdSize;  // SEED || I

// LMS type || LM-OTS type || I || root
struct PublicKey {
  View id;
  View root;
};

// q || LM-OTS type || C || chain values || LMS type || path
struct Signature {
  uint32_t q;
  View c;
  Rows values;
  Rows path;
};

// Each gives nothing unless the length and the types are those of `level`, and q is in its tree.
std::optional<PublicKey> ParseKey(const Level& level, View bytes);
std::optional<Signature> ParseSignature(const Level& level, View bytes);

// The public hashes of one tree.
class Hasher final : public wots::ChainHasher, public merkle::NodeHasher {
 public:
  Hasher(Hash hash, Level level, View id);

  void Walk(wots::Chains chains, OutRows values) const override;
  void Compress(merkle::Indices leaves, Rows ends, OutRows out) const override;
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override;

  std::unique_ptr<Digester> HashMessage(uint32_t q, View c) const;
  bool Verify(View digest, const Signature& signature, View root) const;

 private:
  friend class SecretHasher;

  View id() const { return View(prefix_.pending).first(kIdSize); }

  Hash hash_;
  Level level_;
  ChecksumEncoding encoding_;
  Midstate prefix_;  // Every hash starts with I, which is less than a block.
};

// The same for the holder of SEED || I.
class SecretHasher final : public merkle::TreeHasher {
 public:
  SecretHasher(Hash hash, Level level, View secret);

  void Leaves(merkle::Indices indices, OutRows out) const override;
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override {
    public_.Parents(level, indices, pairs, out);
  }

  const Hasher& public_hasher() const { return public_; }
  Bytes PublicKey(View root) const;

  // C is derived, so a leaf that signs the same message again gives the same bytes.
  Bytes Randomizer(uint32_t q) const;
  std::unique_ptr<Digester> HashMessage(uint32_t q) const {
    return public_.HashMessage(q, Randomizer(q));
  }
  void Sign(const Tree& tree, uint32_t q, View digest, Out signature) const;

 private:
  void Starts(wots::Chains chains, OutRows values) const;

  Hasher public_;
  // What follows I in a derivation: room for q and i, and then 0xff || SEED.
  mutable Scratch<std::array<uint8_t, 7 + 32>> derivation_;
};

// Replaces SEED || I by that of the HSS tree under leaf q. Call WipeStack after the last step.
void StepToChild(Hash hash, uint32_t q, Out secret);

}  // namespace leafkeep::lms

#endif  // LEAFKEEP_CORE_SCHEMES_LMS_LMS_TREE_H_
