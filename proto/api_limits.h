// The limits of the API, for the daemon and its clients alike. docs/api.md lists them.

#ifndef LEAFKEEP_PROTO_API_LIMITS_H_
#define LEAFKEEP_PROTO_API_LIMITS_H_

#include <cstddef>
#include <cstdint>

namespace leafkeep {

// Of a message in one call, of a stream's chunk, and of a whole batch or its reply.
inline constexpr size_t kMaxMessageSize = size_t{4} << 20;
// A stateless key cannot sign a stream, so its Sign call may carry more, such as a long CRL.
inline constexpr size_t kMaxStatelessMessageSize = size_t{15} << 20;
inline constexpr uint64_t kMaxStreamSize = uint64_t{64} << 30;
inline constexpr size_t kMaxBatchItems = 256;
inline constexpr size_t kMaxRequestFields = 8192;  // At any depth, and counting each list item.
inline constexpr size_t kMaxRequestIdSize = 128;
inline constexpr size_t kMaxBatchIdSize = 120;  // Leaves room for an item's position.
inline constexpr size_t kMaxPageSize = 1000;
inline constexpr size_t kMaxLabels = 8;
inline constexpr size_t kMaxLabelSize = 256;  // Of its name and its value together.
inline constexpr size_t kMaxRecordedClaims = 16;
inline constexpr size_t kMaxFileNameSize = 2048;
inline constexpr size_t kMaxReasonSize = 1024;
inline constexpr size_t kMaxFilterDigests = 64;
inline constexpr size_t kMaxOpenApprovals = 1024;  // For each caller.
inline constexpr size_t kMaxOpenApprovalsInAll = 4096;
// Of all of a call's headers, on either port. A token that is too long still fits, and is told so.
inline constexpr size_t kMaxHeadersSize = size_t{64} << 10;
inline constexpr size_t kMaxHttpHeaders = 100;
// The longest message that an approval request keeps, to show to approvers.
inline constexpr size_t kMaxShownMessageSize = size_t{256} << 10;

}  // namespace leafkeep

#endif  // LEAFKEEP_PROTO_API_LIMITS_H_
