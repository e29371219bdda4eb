// What the RPCs that reply a page at a time share.

#ifndef LEAFKEEP_SERVICE_WIRE_PAGING_H_
#define LEAFKEEP_SERVICE_WIRE_PAGING_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "proto/api_limits.h"

namespace leafkeep {

inline constexpr size_t kDefaultPageSize = 100;

inline absl::StatusOr<size_t> PageSize(uint32_t asked, size_t by_default = kDefaultPageSize) {
  if (asked > kMaxPageSize) {
    return Error(Reason::kBadRequest, "page_size is ", asked, ". Ask for at most ", kMaxPageSize,
                 ".");
  }
  return asked == 0 ? by_default : asked;
}

// Has `fill` write a page of `size` items, or of fewer if long names and labels would make that
// more than a client takes by default.
absl::Status FillPage(size_t size, auto& response, const auto& fill) {
  for (;; size /= 2) {
    response.Clear();
    RETURN_IF_ERROR(fill(size));
    if (size == 1 || response.ByteSizeLong() <= kMaxMessageSize) return absl::OkStatus();
  }
}

inline absl::Status BadPageToken() {
  return Error(Reason::kBadRequest,
               "page_token must be empty, or the next_page_token of the same request's last page.");
}

// Reads a token of two numbers with a colon between. An empty one leaves both as they are.
absl::Status ParsePageToken(std::string_view token, auto& first, auto& second) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(token, absl::MaxSplits(':', 1));
  const bool sound = token.empty() || (absl::SimpleAtoi(parts.first, &first) &&
                                       absl::SimpleAtoi(parts.second, &second));
  return sound ? absl::OkStatus() : BadPageToken();
}

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_WIRE_PAGING_H_
