// The private-key files of other programs; see docs/formats/keys.md.

#ifndef LEAFKEEP_FORMATS_PRIVATE_KEY_H_
#define LEAFKEEP_FORMATS_PRIVATE_KEY_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/schemes/registry.h"

namespace leafkeep::formats {

inline constexpr auto kPrivateKeyFormats =
    std::to_array<std::string_view>({"seed", "xmss-reference", "wolfboot", "hash-sigs", "pyhsslms",
                                     "imgtool", "botan", "bouncy-castle", "pkcs8"});

// What a file claims. Only the daemon, which recomputes the public key, can confirm it.
struct PrivateKey {
  const Algorithm* algorithm = nullptr;  // Never null in a result.
  Secret secret;
  Bytes public_key;                    // Raw. Empty if neither file has one.
  uint64_t next_leaf = 0;              // The file's own index, which may be stale; 0 for a seed.
  std::optional<uint64_t> leaf_limit;  // The end of the shard that the file owns.
  bool names_its_algorithm = false;    // In full, so that it does not rest on the user's word.
  // Set if the signer drew its lower trees at random, so that nobody can make them again: the first
  // leaf under a top leaf that it has not used.
  std::optional<uint64_t> first_fresh_leaf;
  std::string_view prehash;  // If the key's identifier ties it to the pre-hash mode.
};

// `file` is raw, DER, PEM, hex or base64; the caller wipes it. `algorithm` may be empty where the
// file tells it, and must agree with the file otherwise. Fails on a key with no leaf left.
//
// `public_key_file`, if there is one, must belong to the key. It settles what a layout leaves open.
// With no `format`, it chooses the one layout that has its bytes in the right place.
absl::StatusOr<PrivateKey> ReadPrivateKey(const Registry& registry, std::string_view format,
                                          std::string_view algorithm, View file,
                                          std::optional<View> public_key_file = std::nullopt);

// Fails unless signing may go on at `next_leaf`: not below the file's index, and within its shard.
absl::Status CheckNextLeaf(const PrivateKey& key, uint64_t next_leaf);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_PRIVATE_KEY_H_
