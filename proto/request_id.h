// The id with which a caller makes a repeat of its request harmless.

#ifndef LEAFKEEP_PROTO_REQUEST_ID_H_
#define LEAFKEEP_PROTO_REQUEST_ID_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "core/status.h"
#include "proto/api_limits.h"

namespace leafkeep {

inline absl::Status CheckRequestId(std::string_view id, size_t limit = kMaxRequestIdSize) {
  if (id.size() <= limit) return absl::OkStatus();
  return Error(Reason::kBadRequest, "the request id has ", id.size(), " bytes. Use at most ", limit,
               ".");
}

// The id of a batch's item, where `index` counts from 0.
inline std::string IdInBatch(std::string_view batch_id, size_t index) {
  return absl::StrCat(batch_id, "/", index + 1);
}

}  // namespace leafkeep

#endif  // LEAFKEEP_PROTO_REQUEST_ID_H_
