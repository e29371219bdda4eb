// The channels to the daemons, and the loop that repeats a call across them.

#ifndef LEAFKEEP_CLIENT_CONNECTION_H_
#define LEAFKEEP_CLIENT_CONNECTION_H_

#include <atomic>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/clock.h"
#include "base/instant.h"
#include "client/approval_wait.h"
#include "client/options.h"
#include "client/retry_policy.h"
#include "core/status.h"
#include "leafkeep/v1/key_service.grpc.pb.h"
#include "leafkeep/v1/signing_service.grpc.pb.h"

namespace leafkeep::client {

// One daemon. Thread-safe.
struct Replica {
  // One attempt at a unary call.
  template <typename Stub, typename Request, typename Response>
  absl::Status Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                    const Request& request, Response& response) {
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(absl::Now() + patience));
    if constexpr (std::is_same_v<Stub, v1::KeyService::Stub>) {
      return Outcome((keys.*method)(&context, request, &response));
    } else {
      return Outcome((signing.*method)(&context, request, &response));
    }
  }

  // Of a call that was made on an open connection.
  absl::Status Outcome(const grpc::Status& status) const;

  const std::string address;
  const absl::Duration patience;
  const std::shared_ptr<grpc::Channel> channel;
  v1::SigningService::Stub signing{channel};
  v1::KeyService::Stub keys{channel};
  const Instant made = Instant::Now();
};

// Thread-safe.
class Connection {
 public:
  static absl::StatusOr<std::unique_ptr<Connection>> Create(const Options& options);

  // Connects to a replica and runs `attempt` on it, until that succeeds or RetryPolicy gives up.
  // If it needs an approval, it waits for that as the options say, and starts again.
  absl::Status Run(absl::FunctionRef<absl::Status(Replica&)> attempt, bool waits = true);

  ApprovalWait StartApprovalWait();
  bool merges_calls() const { return merges_calls_; }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request) {
    Response response;
    RETURN_IF_ERROR(Run([&](Replica& replica) { return replica.Call(method, request, response); }));
    return response;
  }

 private:
  Connection(const Options& options, std::shared_ptr<grpc::ChannelCredentials> credentials);

  absl::Status Retry(absl::FunctionRef<absl::Status(Replica&)> attempt);
  std::shared_ptr<Replica> NewReplica(const std::string& server) const;
  absl::Status Reach(Replica& replica) const;

  const bool plaintext_;
  const bool merges_calls_;
  const absl::Duration retry_for_;
  const Options waiting_;  // Only the two fields on approvals.
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::vector<std::atomic<std::shared_ptr<Replica>>> replicas_;
  std::atomic<size_t> preferred_ = 0;  // The one that answered last.
};

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_CONNECTION_H_
