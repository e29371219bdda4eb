// The contents of a file witness's FINGERPRINT.mark, and of its shadow. It fits one disk sector:
//
//   "LKMARK04" | fingerprint (32) | binding (32) | next leaf (8) | leaf limit (8) | state (1) |
//   last grant (8) | floor (8) | attempt (8) | finished (1) | written off (1) |
//   range end (8) | anchored (1) | attempt tagged (1) | range first (8) | stamp (8) |
//   SHA-256 of all that (32)                                     Integers are big-endian.
//
// Format 1 has its checksum after the state, and format 3 after "attempt tagged".
// Each may be followed by zeros up to the size of a later format.

#ifndef LEAFKEEP_STORAGE_WITNESS_MARK_FILE_H_
#define LEAFKEEP_STORAGE_WITNESS_MARK_FILE_H_

#include "storage/rules/shadow_moves.h"

namespace leafkeep {

inline constexpr size_t kMarkFileSize = 173;

Bytes EncodeMarkFile(const Digest& fingerprint, const StampedMark& file);

// Takes any bytes. None is a missing mark; anything but this fingerprint's record, a damaged one.
StampedMark DecodeMarkFile(const Digest& fingerprint, View contents);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_MARK_FILE_H_
