// The parameter sets of LMS and HSS: their names, type codes and sizes (RFC 8554, SP 800-208).

#ifndef LEAFKEEP_CORE_SCHEMES_LMS_LMS_PARAMS_H_
#define LEAFKEEP_CORE_SCHEMES_LMS_LMS_PARAMS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"

namespace leafkeep::lms {

inline constexpr size_t kMaxLevels = 8;
inline constexpr size_t kIdSize = 16;  // Of I, a tree's public identifier.

// In the order of their type codes.
enum class HashType : uint8_t { kSha256M32, kSha256M24, kShakeM32, kShakeM24 };

struct TypeCodes {
  uint32_t lms;
  uint32_t ots;
  bool operator==(const TypeCodes&) const = default;
};

// The parameters of one tree.
struct Level {
  HashType hash;
  int h;
  int w;  // The bits in a digit, so a chain has 2^w values.

  size_t n() const { return hash == HashType::kSha256M32 || hash == HashType::kShakeM32 ? 32 : 24; }
  size_t chains() const;
  TypeCodes codes() const;
  size_t public_key_size() const { return 8 + kIdSize + n(); }
  size_t signature_size() const { return 12 + n() * (1 + chains() + h); }

  bool operator==(const Level&) const = default;
};

// Bare LMS is HSS with one level, less the count at the start of each key and signature.
enum class Format : uint8_t { kLms, kHss };

struct Params {
  Format format;
  std::vector<Level> levels;  // From the top. They share one hash.

  // Such as LMS-SHA256_M32_H10_W4, HSS-SHA256_M32_H10_W4_L2 or HSS-SHA256_M32_H10_W4_H5_W8_L2.
  std::string Name() const;
};

// Every LMS set, and then every HSS set whose levels are all alike.
std::vector<Params> UniformParams();

// The rest take untrusted input, and give nothing unless it describes a set.

// Takes upper case. Levels that are all alike may be spelled out.
std::optional<Params> ParamsOfName(std::string_view name);
inline constexpr std::string_view kNameRule =
    "LMS and HSS names go like LMS-SHA256_M32_H10_W4, HSS-SHA256_M32_H10_W4_L2 and, from the top "
    "level down, HSS-SHA256_M32_H10_W4_H5_W8_L2, with SHA256 or SHAKE, M of 24 or 32, H of 5, 10, "
    "15, 20 or 25, W of 1, 2, 4 or 8, and L from 1 to 8.";

std::optional<Params> ParamsOfTypes(std::span<const TypeCodes> levels, Format format);
std::optional<Params> ParamsOfLmsKey(View public_key);

// An HSS public key shows only its top level, and a signature shows the others. If the signature
// is empty, they are taken to be like the top one.
std::optional<Params> ParamsOfHssKey(View public_key, View signature);

}  // namespace leafkeep::lms

#endif  // LEAFKEEP_CORE_SCHEMES_LMS_LMS_PARAMS_H_
