// The context and pre-hash framing of FIPS 205, section 10.2.

#ifndef LEAFKEEP_CORE_FRAMING_H_
#define LEAFKEEP_CORE_FRAMING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/algorithm.h"
#include "core/bytes.h"

namespace leafkeep {

inline constexpr size_t kMaxContextSize = 255;

// A hash that the caller applies to the message first.
struct Prehash {
  std::string_view name;  // As in FIPS 205, such as "SHA2-256" or "SHAKE-128".
  uint8_t oid_arc;        // The last arc of 2.16.840.1.101.3.4.2.
  size_t digest_size;
};

// Ignores letter case and hyphens, and takes "sha256" for "SHA2-256".
absl::StatusOr<const Prehash*> FindPrehash(std::string_view name);

// Whether two names are those of one hash, by that rule.
bool SamePrehash(std::string_view one, std::string_view other);

// The bytes that go before a message, so that Algorithm and Signer get `frame || message`. Empty
// for most schemes, which refuse a context or pre-hash. With `prehash` the message is that digest,
// and its size is checked. ECDSA has such a frame too, which only tells it a digest from a message.
absl::StatusOr<Bytes> FrameFor(const AlgorithmInfo& algorithm, View context,
                               std::string_view prehash, size_t message_size);

// The same in two steps, with no Abseil. The first says what is wrong, and is empty if nothing is.
std::string FlawInFrame(const AlgorithmInfo& algorithm, View context, std::string_view prehash,
                        std::optional<size_t> message_size);
Bytes CheckedFrame(const AlgorithmInfo& algorithm, View context, std::string_view prehash);

// That frame for a scheme that has one, no pre-hash, and a context that is not too long.
Bytes PureFrame(View context);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_FRAMING_H_
