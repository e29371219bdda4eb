// The contents of a file witness's other kinds of file. Each ends in the SHA-256 of the rest.
//
//   leafkeep-witness    a line of text | a line with the path of the shadows | their owner (4) |
//                       id (8) | retired (1) | the ids that it replaces (8 each)
//   NAME@VERSION.number "LKNUMB01" | fingerprint (32) | the file's name
//   last-event          "LKEVNT01" | number (8)

#ifndef LEAFKEEP_STORAGE_WITNESS_WITNESS_FILES_H_
#define LEAFKEEP_STORAGE_WITNESS_WITNESS_FILES_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "storage/rules/pairing.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// A folder on a tmpfs, and the user who owns it.
struct ShadowPlace {
  std::string path;
  uint32_t owner = 0;

  bool operator==(const ShadowPlace&) const = default;
};

struct Label {
  WitnessIdentity identity;
  ShadowPlace shadows;

  bool operator==(const Label&) const = default;
};

Bytes EncodeLabel(const Label& label);
// Nothing if it is damaged. A label of format 2 names no shadows, and one of format 1 has no id.
std::optional<Label> DecodeLabel(View contents);

std::string NumberFileName(const VersionRef& ref);
// Nothing if it is the name of another kind of file.
std::optional<VersionRef> ParseNumberFileName(std::string_view name);
Bytes EncodeNumberFile(const VersionRef& ref, const Digest& fingerprint);
// Zeros if it is damaged.
Digest DecodeNumberFile(const VersionRef& ref, View contents);

Bytes EncodeLastEvent(uint64_t number);
// 0 if it is damaged: that must not keep a key from being disabled.
uint64_t DecodeLastEvent(View contents);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_WITNESS_FILES_H_
