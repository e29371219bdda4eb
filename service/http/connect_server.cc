#include "service/http/connect_server.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "base/bearer_token.h"
#include "base/thread.h"
#include "service/http/connect_call.h"
#include "service/wire/grpc_error.h"

namespace leafkeep {
namespace {

// A page from anywhere can reach loopback under a name of its own, by changing that name's address.
bool NamesLoopback(const HttpHead& head) {
  const std::string host = absl::AsciiStrToLower(head.Get("Host"));
  const bool has_port = host.find(':', host.rfind(']') + 1) != std::string::npos;
  const absl::StatusOr<Address> address = Address::Parse(has_port ? host : host + ":80");
  return head.All("Host").size() == 1 && address.ok() && address->IsLoopback();
}

std::optional<Instant> DeadlineOf(const HttpHead& head) {
  constexpr const char* kHeader = "Connect-Timeout-Ms";
  if (head.All(kHeader).empty()) return Instant::Never();
  int64_t milliseconds = 0;
  if (!absl::SimpleAtoi(head.Get(kHeader), &milliseconds) || milliseconds < 0) return std::nullopt;
  return Instant::Now() + absl::Milliseconds(milliseconds);
}

absl::Status UnreadableHead(const Runtime& runtime, int flaw) {
  if (runtime.admission.closed()) return ShuttingDown();
  if (flaw == 400) return Error(Reason::kBadRequest, "the headers are not HTTP/1.1, or took 5 s.");
  return Error(Reason::kBadRequest, "there may be ", kMaxHttpHeaders,
               " headers, of 64 KiB in all. Perhaps the token ", kTokenTooLong);
}

// Turns away what is no call.
std::unique_ptr<HttpCall> Begin(Runtime& runtime, const UnaryRoutes& routes, const HttpHead& head) {
  const auto refuse = [&](int status, const absl::Status& why, const HttpHeaders& hints = {}) {
    if (const std::optional<Reason> reason = ReasonOf(why)) runtime.metrics.CountRefusal(*reason);
    HttpAnswer answer = RefusalOf(ToGrpc(why));
    if (!absl::IsUnavailable(why)) answer.status = status;
    answer.headers.insert(answer.headers.end(), hints.begin(), hints.end());
    return AnsweredWith(std::move(answer));
  };
  if (head.flaw != 0) return refuse(head.flaw, UnreadableHead(runtime, head.flaw));
  if (runtime.plaintext && !NamesLoopback(head)) {
    return refuse(403, Error(Reason::kNotAllowed, "without TLS, the Host must be localhost or a ",
                             "loopback address, so that no web page can sign."));
  }
  const auto route = routes.find(head.path);
  if (route == routes.end()) {
    return refuse(404,
                  absl::UnimplementedError(
                      "there is no such call. A path is like /leafkeep.v1.SigningService/Sign. "
                      "Streams and reflection are on the gRPC port."));
  }
  if (head.method != "POST")
    return refuse(405, absl::UnimplementedError("a call is a POST."), {{"Allow", "POST"}});
  const std::optional<Codec> codec = CodecOf(head.Get("Content-Type"));
  if (!codec) {
    return refuse(415,
                  Error(Reason::kBadRequest, R"(add the header "Content-Type: application/json".)"),
                  {{"Accept-Post", "application/json, application/proto"}});
  }
  const std::string encoding = absl::AsciiStrToLower(head.Get("Content-Encoding"));
  if (!encoding.empty() && encoding != "identity" && encoding != "gzip") {
    return refuse(501, absl::UnimplementedError("the Content-Encoding must be gzip or identity."),
                  {{"Accept-Encoding", "gzip, identity"}});
  }
  if (head.Get("Connect-Protocol-Version", "1") != "1")
    return refuse(400, Error(Reason::kBadRequest, "Connect-Protocol-Version must be 1."));
  const std::optional<Instant> deadline = DeadlineOf(head);
  if (!deadline) {
    return refuse(400, Error(Reason::kBadRequest,
                             "Connect-Timeout-Ms must be a whole number of milliseconds."));
  }
  return NewConnectCall(runtime, head, {route->second, *codec, encoding == "gzip", *deadline});
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> StartConnectServer(Runtime& runtime, UnaryRoutes routes,
                                                               const Address& address,
                                                               const TlsCredentials* tls) {
  return HttpServer::Start({address, "--http-listen", tls, kConnectConnections, CoreCount()},
                           [&runtime, routes = std::move(routes)](const HttpHead& head) {
                             return Begin(runtime, routes, head);
                           });
}

}  // namespace leafkeep
