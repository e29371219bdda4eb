// What a port's handler sees of HTTP: a request's head, the pieces of its body, and a reply.

#ifndef LEAFKEEP_SERVICE_HTTP_HTTP_CALL_H_
#define LEAFKEEP_SERVICE_HTTP_HTTP_CALL_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"

namespace leafkeep {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

// It outlives its call.
struct HttpHead {
  // The values of the headers of that name, in any letter case.
  std::vector<std::string_view> All(std::string_view name) const;
  // Joined with commas, which HTTP takes to mean the same. `absent` if there is none.
  std::string Get(std::string_view name, std::string_view absent = "") const;

  // For any thread.
  bool PeerHasLeft() const;

  int socket;
  std::string_view certificate;  // In PEM, and checked by the handshake. Empty if there is none.
  std::string method;
  std::string path;  // Without the query.
  HttpHeaders headers;
  std::optional<uint64_t> length;  // Of the body, if it was announced.
  // 400 or 431 if the head could not be read, and else 0.
  int flaw = 0;
};

struct HttpAnswer {
  int status;
  HttpHeaders headers;
  std::string body;
  // Whether the caller is known and its call was well formed. Only then is the connection kept.
  bool trusted = false;
};

// One request. Its methods are called in this order, and none may block.
class HttpCall {
 public:
  virtual ~HttpCall() = default;  // Once the answer has been written, or could not be.

  // Asked before each piece.
  virtual bool WantsBody() const { return false; }
  virtual void Receive(std::string_view /*piece*/) {}

  // `whole` says whether the body was read to its end. `done` may be called on any thread, and this
  // object may be gone before it returns.
  using Done = absl::AnyInvocable<void() &&>;
  virtual void Start(bool whole, Done done) = 0;

  virtual HttpAnswer TakeAnswer() = 0;
};

// A call that needs no more than its head.
std::unique_ptr<HttpCall> AnsweredWith(HttpAnswer answer);

// Called on the server's threads, several at once.
using HttpHandler = std::function<std::unique_ptr<HttpCall>(const HttpHead&)>;

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_HTTP_CALL_H_
