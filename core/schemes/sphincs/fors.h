// FORS, the few-time signature at the foot of a SPHINCS hypertree (FIPS 205, section 8).

#ifndef LEAFKEEP_CORE_SCHEMES_SPHINCS_FORS_H_
#define LEAFKEEP_CORE_SCHEMES_SPHINCS_FORS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/bytes.h"
#include "core/schemes/sphincs/sphincs_hash.h"

namespace leafkeep::sphincs {

// How a digest is cut into indices. SPHINCS+ read the low bit of each byte first until FIPS 205.
enum class BitOrder : uint8_t { kHighFirst, kLowFirst };

// k trees of height a. A signature has, for each tree, a secret and then its path.
struct Fors {
  size_t digest_size() const { return (k * a + 7) / 8; }
  size_t signature_rows() const { return k * (a + 1); }

  // Both write the FORS public key, which for Recover is right only if the signature is valid.
  void Sign(const Tweaks& tweaks, uint32_t key_pair, View sk_seed, View digest, OutRows signature,
            Out public_key) const;
  void Recover(const Tweaks& tweaks, uint32_t key_pair, View digest, Rows signature,
               Out public_key) const;

  // The leaf that `digest` picks in each tree, numbered across all trees.
  std::vector<uint32_t> LeavesOf(View digest) const;

  int a;
  size_t k;
  BitOrder bit_order;
};

}  // namespace leafkeep::sphincs

#endif  // LEAFKEEP_CORE_SCHEMES_SPHINCS_FORS_H_
