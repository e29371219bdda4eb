// COSE_Sign1 (RFC 9052): with HSS as in RFC 8778, and with the companions.

#ifndef LEAFKEEP_FORMATS_COSE_H_
#define LEAFKEEP_FORMATS_COSE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "core/algorithm.h"

namespace leafkeep::formats {

// The key signs these bytes and then the payload. Fails on a set that COSE has no number for.
absl::StatusOr<Bytes> CosePrefix(const Algorithm& algorithm, uint64_t payload_size);

// For a set that CosePrefix takes, and its raw signature. Without `payload`, that is detached.
Bytes WriteCose(const Algorithm& algorithm, View signature, std::optional<View> payload);

struct Cose {
  // The signature as it goes under the standard identifier. Nothing if the header names another
  // set.
  std::optional<Bytes> SignatureFor(const Algorithm& algorithm) const;
  // What was signed before the payload.
  Bytes Prefix(uint64_t payload_size) const;

  int64_t algorithm_number = 0;
  Bytes protected_header;
  std::optional<Bytes> payload;  // Unless it is detached.
  Bytes signature;
};

// `file` is raw, hex or base64, with or without the tag. Nothing if it is not a whole COSE_Sign1.
// Fails on an algorithm or a critical header that Leafkeep does not know.
absl::StatusOr<std::optional<Cose>> ReadCose(View file);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_COSE_H_
