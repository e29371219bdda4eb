// What a check of the ledger or of the events has found.

#ifndef LEAFKEEP_STORAGE_TYPES_FINDING_H_
#define LEAFKEEP_STORAGE_TYPES_FINDING_H_

#include <cstdint>
#include <string>

namespace leafkeep {

// resources.proto explains the fields, and has the same numbers for the kinds.
struct Finding {
  enum Kind : uint8_t { kBadTag = 1, kHole, kOverlap, kLost, kLostVersion, kDisagreement };

  Kind kind;
  uint64_t first = 0;
  uint64_t count = 0;
  std::string text;
  bool written_off = false;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_FINDING_H_
