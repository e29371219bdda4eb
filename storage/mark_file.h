// The contents of a file witness's FINGERPRINT.mark. It fits one disk sector:
//
//   "LKMARK01" | fingerprint (32) | binding (32) | next leaf (8) | leaf limit (8) | state (1) |
//   SHA-256 of all that (32)                                     Integers are big-endian.

#ifndef LEAFKEEP_STORAGE_MARK_FILE_H_
#define LEAFKEEP_STORAGE_MARK_FILE_H_

#include "storage/mark.h"

namespace leafkeep {

inline constexpr size_t kMarkFileSize = 121;

Bytes EncodeMarkFile(const Digest& fingerprint, const Mark& mark);

// Takes any bytes. None is a missing mark; anything but this fingerprint's record, a damaged one.
Mark DecodeMarkFile(const Digest& fingerprint, View contents);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_MARK_FILE_H_
