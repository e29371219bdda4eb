// A call on the HTTP port.

#ifndef LEAFKEEP_SERVICE_HTTP_HTTP_EXCHANGE_H_
#define LEAFKEEP_SERVICE_HTTP_HTTP_EXCHANGE_H_

#include <grpcpp/support/status.h>

#include <atomic>
#include <future>
#include <string>

#include "service/rpc/exchange.h"

namespace httplib {
struct Request;
}  // namespace httplib

namespace leafkeep {

class HttpExchange final : public Exchange {
 public:
  // Both references must outlive it.
  HttpExchange(const httplib::Request& request, Instant deadline,
               const std::atomic<bool>& out_of_time);

  Credentials credentials() const override;
  Instant deadline() const override { return deadline_; }
  bool IsCancelled() const override { return left_ || out_of_time_; }
  void Reply(const grpc::Status& status) override;

  // Waits for Reply on the connection's own thread, and watches whether the caller leaves.
  grpc::Status AwaitReply();

 private:
  bool HasLeft() const;

  const httplib::Request& request_;
  const std::string certificate_;
  const Instant deadline_;
  const std::atomic<bool>& out_of_time_;
  std::atomic<bool> left_ = false;
  std::promise<grpc::Status> promise_;
  std::future<grpc::Status> reply_ = promise_.get_future();
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_HTTP_EXCHANGE_H_
