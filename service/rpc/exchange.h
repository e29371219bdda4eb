// One call as its port sees it. Handlers know only this, so both ports share them.

#ifndef LEAFKEEP_SERVICE_RPC_EXCHANGE_H_
#define LEAFKEEP_SERVICE_RPC_EXCHANGE_H_

#include <string_view>
#include <vector>

#include "base/instant.h"
#include "proto/api_limits.h"

namespace grpc {
class Status;
}  // namespace grpc

namespace leafkeep {

// Past this gRPC answers RESOURCE_EXHAUSTED by itself, which clients retry. Up to there, we
// explain.
inline constexpr size_t kMaxFrameSize = 4 * kMaxMessageSize;

// What a caller has shown.
struct Credentials {
  std::string_view certificate;  // In PEM, and checked by the handshake. Empty if there is none.
  std::vector<std::string_view> authorization;  // The value of each such header.
};

// For any thread, until Reply.
class Exchange {
 public:
  virtual Credentials credentials() const = 0;
  virtual Instant deadline() const = 0;
  virtual bool IsCancelled() const = 0;

  // After it, this object, the request and the response are gone.
  virtual void Reply(const grpc::Status& status) = 0;

 protected:
  ~Exchange() = default;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_EXCHANGE_H_
