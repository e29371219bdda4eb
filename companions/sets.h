// The table of the companion sets. It needs no library, so the plug-ins read it too.

#ifndef LEAFKEEP_COMPANIONS_SETS_H_
#define LEAFKEEP_COMPANIONS_SETS_H_

#include <cstddef>
#include <string_view>

namespace leafkeep::companions {

// Names of families in the registry.
inline constexpr std::string_view kEcdsa = "ECDSA";
inline constexpr std::string_view kEd25519 = "Ed25519";
inline constexpr std::string_view kMlDsa = "ML-DSA";

struct Set {
  std::string_view name;
  std::string_view family;
  const char* key_type;    // OpenSSL's name.
  size_t secret_size;      // ECDSA's scalar, big-endian, or the others' seed.
  size_t public_key_size;  // For ECDSA, an uncompressed point.
  size_t signature_size;   // For ECDSA, the longest DER.
  size_t security_bits;    // Against an ordinary computer.
  const char* curve = nullptr;
  const char* hash = nullptr;
};

inline constexpr Set kSets[] = {
    {"ECDSA-P256-SHA256", kEcdsa, "EC", 32, 65, 72, 128, "prime256v1", "SHA2-256"},
    {"ECDSA-P384-SHA384", kEcdsa, "EC", 48, 97, 104, 192, "secp384r1", "SHA2-384"},
    {"Ed25519", kEd25519, "ED25519", 32, 32, 64, 128},
    {"ML-DSA-44", kMlDsa, "ML-DSA-44", 32, 1312, 2420, 128},
    {"ML-DSA-65", kMlDsa, "ML-DSA-65", 32, 1952, 3309, 192},
    {"ML-DSA-87", kMlDsa, "ML-DSA-87", 32, 2592, 4627, 256},
};

// Null unless `name` is exactly that of one of them.
constexpr const Set* SetNamed(std::string_view name) {
  for (const Set& set : kSets) {
    if (set.name == name) return &set;
  }
  return nullptr;
}

}  // namespace leafkeep::companions

#endif  // LEAFKEEP_COMPANIONS_SETS_H_
