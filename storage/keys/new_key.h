// What a caller gives to create or import a key.

#ifndef LEAFKEEP_STORAGE_KEYS_NEW_KEY_H_
#define LEAFKEEP_STORAGE_KEYS_NEW_KEY_H_

#include <cstdint>
#include <optional>
#include <string>

#include "core/secret.h"
#include "storage/types/key_info.h"

namespace leafkeep {

inline constexpr int64_t kMaxKeyVersions = 10'000;

struct NewKey {
  std::string name;
  std::string algorithm;
  KeySettings settings;
  std::string request_id;
};

// ImportKeyRequest in key_service.proto explains each field.
struct ImportedSecret {
  Secret secret;
  uint64_t next_leaf = 0;
  Bytes public_key;
  Bytes last_signature;
  std::optional<uint64_t> leaf_limit;
  bool levels_known = false;

  Bytes made_by;  // Not for the caller to set: see Creation.

  // Only for a range from another site, which begins at `next_leaf`.
  uint64_t range_end = 0;
  uint32_t wanted_version = 0;  // The number that it has there.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_NEW_KEY_H_
