// Calls to the daemon, with retries and errors that a user can act on. Hides gRPC.

#ifndef LEAFKEEP_CLIENT_CLIENT_H_
#define LEAFKEEP_CLIENT_CLIENT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/bytes.h"

namespace google::protobuf {
class Message;
}
namespace grpc {
class Channel;
class Status;
}  // namespace grpc
namespace leafkeep::v1 {
class SignResponse;
class SignStreamRequest;
}  // namespace leafkeep::v1

namespace leafkeep::cli {

class InputFile;

// The daemon's limit on a message in one call, and on a whole batch and its reply.
inline constexpr size_t kMaxMessageSize = size_t{4} << 20;
inline constexpr size_t kMaxBatchItems = 256;

struct ConnectionOptions {
  std::string server = "127.0.0.1:7450";
  bool plaintext = false;
  std::string ca, cert, cert_key;  // Paths of PEM files.
  double timeout_seconds = 10;     // For how long to retry.
};

// When to repeat a call that failed for a passing reason.
enum class Retry : uint8_t {
  kAlways,
  kNever,
  kIfUnsent,  // For a call that must not take effect twice.
};

class Client {
 public:
  // Checks the options and reads the files that they name. The first call connects.
  static absl::StatusOr<Client> Create(const ConnectionOptions& options);

  // Calls the unary RPC that takes this type of request. To sign, use RemoteKey.
  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request,
                                Retry retry = Retry::kAlways) const {
    Response response;
    RETURN_IF_ERROR(Invoke(request, response, retry));
    return response;
  }

  // Sends `header`, then all of `message`. Every attempt starts from the first byte.
  absl::StatusOr<v1::SignResponse> SignStream(const v1::SignStreamRequest& header,
                                              const InputFile& message) const;

  // Runs `attempt` until it succeeds, fails for good or runs out of time. Calls within it use
  // Retry::kNever.
  absl::Status WithRetries(Retry retry, absl::FunctionRef<absl::Status()> attempt) const;

  // For the load generator, which makes its own calls.
  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

 private:
  Client(ConnectionOptions options, std::shared_ptr<grpc::Channel> channel)
      : options_(std::move(options)), channel_(std::move(channel)) {}

  absl::Status Invoke(const google::protobuf::Message& request, google::protobuf::Message& response,
                      Retry retry) const;

  absl::Status Explain(const absl::Status& failure) const;

  ConnectionOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
};

// The gRPC path of the RPC that takes `request`.
std::string MethodOf(const google::protobuf::Message& request);

// Whether the same request may well succeed in a moment.
bool IsPassing(const absl::Status& status);

absl::Status FromGrpc(const grpc::Status& status);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLIENT_CLIENT_H_
