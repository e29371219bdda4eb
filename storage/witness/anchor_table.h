// The anchor's table, and its bytes. Two copies are written in turn, so that a power cut spoils at
// most the one that nothing has relied on yet. Integers are big-endian.
//
//   "LKANCH01" | id (8) | writes (8) | day (4) | writes on that day (4) | count (1) |
//   for each entry: the start of the fingerprint (8), ceiling (8), state (1) |
//   zeros | the start of the SHA-256 of all that (16)

#ifndef LEAFKEEP_STORAGE_WITNESS_ANCHOR_TABLE_H_
#define LEAFKEEP_STORAGE_WITNESS_ANCHOR_TABLE_H_

#include <cstdint>
#include <map>
#include <optional>

#include "base/crypto.h"
#include "storage/rules/anchor_moves.h"

namespace leafkeep {

struct AnchorTable {
  static constexpr size_t kCopySize = 1024;
  static constexpr size_t kSize = 2 * kCopySize;
  static constexpr size_t kMostEntries = 57;

  // The newer of the copies that are whole. Takes any bytes.
  static std::optional<AnchorTable> Decode(View both_copies);
  Bytes Encode() const;
  size_t offset() const { return writes % 2 * kCopySize; }

  std::optional<AnchorEntry> Find(const Digest& fingerprint) const;
  void Set(const Digest& fingerprint, const std::optional<AnchorEntry>& entry);

  uint64_t id = 0;  // Random.
  uint64_t writes = 0;
  uint32_t day = 0;  // Since 1970, in UTC.
  uint32_t writes_on_day = 0;
  std::map<uint64_t, AnchorEntry> entries;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_ANCHOR_TABLE_H_
