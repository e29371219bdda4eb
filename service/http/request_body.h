// Collects the body of a request, and inflates it, within its caller's share of memory.

#ifndef LEAFKEEP_SERVICE_HTTP_REQUEST_BODY_H_
#define LEAFKEEP_SERVICE_HTTP_REQUEST_BODY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "service/access/admission.h"
#include "service/http/wiping_allocator.h"
#include "service/rpc/exchange.h"

struct z_stream_s;

namespace leafkeep {

inline constexpr size_t kMaxBodySize = kMaxFrameSize / 2 * 3;  // Room for a whole frame in base64.

// It fails with BAD_REQUEST or OVERLOADED.
class RequestBody {
 public:
  // `place` must outlive it.
  RequestBody(Admission::Place& place, bool gzip);
  RequestBody(const RequestBody&) = delete;
  RequestBody& operator=(const RequestBody&) = delete;
  ~RequestBody();

  absl::Status Announce(uint64_t length);
  absl::Status Append(std::string_view piece);
  // After the last piece.
  absl::StatusOr<std::string_view> Whole() const;

  size_t size() const { return bytes_.size(); }

 private:
  absl::Status MakeRoom(uint64_t size);
  absl::Status Keep(std::string_view text);
  absl::Status Inflate(std::string_view piece);

  Admission::Place& place_;
  std::vector<char, WipingAllocator<char>> bytes_;
  uint64_t received_ = 0;
  std::unique_ptr<z_stream_s> inflater_;  // Null unless the body is compressed.
  bool inside_member_ = false;            // A gzip file is a series of members.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_REQUEST_BODY_H_
