// SignStream: the header spends a leaf, and then one chunk at a time is read and hashed.

#ifndef LEAFKEEP_SERVICE_RPC_SIGN_STREAM_H_
#define LEAFKEEP_SERVICE_RPC_SIGN_STREAM_H_

#include <map>

#include "absl/time/time.h"
#include "base/instant.h"
#include "core/mutex.h"
#include "service/rpc/runtime.h"

namespace grpc {
class ByteBuffer;
class CallbackServerContext;
template <class Request>
class ServerReadReactor;
}  // namespace grpc

namespace leafkeep {

// Thread-safe. Must outlive the streams that it starts.
class Streams {
 public:
  Streams(Runtime& runtime, absl::Duration idle_timeout)
      : runtime_(runtime), idle_timeout_(idle_timeout) {}

  using Reactor = grpc::ServerReadReactor<grpc::ByteBuffer>;
  Reactor* Start(grpc::CallbackServerContext& context, grpc::ByteBuffer& out);

  // Ends the streams that have sent nothing for the idle timeout.
  void Tick();

 private:
  class Stream;

  Runtime& runtime_;
  const absl::Duration idle_timeout_;
  // The streams that wait for a frame, and until when. Whoever takes one out goes on with it.
  Mutex mutex_;
  std::map<Stream*, Instant> waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_SIGN_STREAM_H_
