// The signed images of wolfBoot, MCUboot and RAUC: where they have what was signed.

#ifndef LEAFKEEP_FORMATS_IMAGES_H_
#define LEAFKEEP_FORMATS_IMAGES_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/bytes.h"

namespace leafkeep::formats {

inline constexpr std::string_view kWolfBootMagic = "WOLF";

struct WolfBootField {
  uint16_t type;
  View bytes;
};
// Those of the header at the start of `image`.
std::vector<WolfBootField> WolfBootFields(View image);

// A boot loader hashes the first `head` bytes of an image, and then the last `tail` bytes.
struct HashedParts {
  std::string_view boot_loader;
  std::vector<std::string_view> hashes;  // It uses one of them.
  uint64_t head;
  uint64_t tail;
};
// `start` is the file's first kImageStartSize bytes, or all of a shorter one.
inline constexpr size_t kImageStartSize = size_t{256} << 10;
std::optional<HashedParts> HashedPartsOf(View start, uint64_t file_size);

// A RAUC bundle ends with its CMS signature, and then that one's size. `end` is as much of the
// file's end as `start` is of its start. Empty if there is no such size.
View RaucSignatureIn(View end);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_IMAGES_H_
