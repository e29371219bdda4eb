#include "service/http/connect_server.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "service/http/codec.h"
#include "service/http/http_exchange.h"
#include "service/http/httplib_setup.h"
#include "service/rpc/call.h"
#include "service/rpc/identity.h"
#include "service/wire/grpc_error.h"

namespace leafkeep {
namespace {

using httplib::Request;
using httplib::Response;

constexpr size_t kMaxBodySize = kMaxFrameSize / 2 * 3;  // Room for a whole frame in base64.
constexpr absl::Duration kLongestUpload = absl::Minutes(1);

void SendError(const grpc::Status& error, Response& response) {
  response.status = HttpStatusOf(error);
  if (response.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  response.set_content(BodyOf(error), ContentTypeOf(Codec::kJson));
}

// A page from anywhere can reach loopback under a name of its own, by changing that name's address.
bool NamesLoopback(const Request& request) {
  const std::string host = absl::AsciiStrToLower(request.get_header_value("Host"));
  const bool has_port = host.find(':', host.rfind(']') + 1) != std::string::npos;
  const absl::StatusOr<Address> address = Address::Parse(has_port ? host : host + ":80");
  return request.get_header_value_count("Host") == 1 && address.ok() && address->IsLoopback();
}

absl::StatusOr<Instant> DeadlineOf(const Request& request) {
  constexpr const char* kHeader = "Connect-Timeout-Ms";
  if (!request.has_header(kHeader)) return Instant::Now() + absl::InfiniteDuration();
  int64_t milliseconds = 0;
  if (!absl::SimpleAtoi(request.get_header_value(kHeader), &milliseconds) || milliseconds < 0) {
    return Error(Reason::kBadRequest, kHeader, " must be a whole number of milliseconds.");
  }
  return Instant::Now() + absl::Milliseconds(milliseconds);
}

// Thread-safe.
class Dispatcher {
 public:
  Dispatcher(Runtime& runtime, UnaryRoutes routes)
      : runtime_(runtime), routes_(std::move(routes)) {}

  // Answers a request that is no call, before its body is read. Says whether it did.
  bool TurnAway(const Request& request, Response& response) const {
    const auto refuse = [&](int http_status, const absl::Status& why) {
      if (const std::optional<Reason> reason = ReasonOf(why))
        runtime_.metrics.CountRefusal(*reason);
      SendError(ToGrpc(why), response);
      response.status = http_status;
      return true;
    };
    if (runtime_.plaintext && !NamesLoopback(request)) {
      return refuse(403, Error(Reason::kNotAllowed, "without TLS, the Host must be localhost or a ",
                               "loopback address, so that no web page can sign."));
    }
    if (!routes_.contains(request.path)) {
      return refuse(404,
                    absl::UnimplementedError(
                        "there is no such call. A path is like /leafkeep.v1.SigningService/Sign. "
                        "Streams and reflection are on the gRPC port."));
    }
    if (request.method != "POST") {
      response.set_header("Allow", "POST");
      return refuse(405, absl::UnimplementedError("a call is a POST."));
    }
    if (!CodecOf(request.get_header_value("Content-Type"))) {
      response.set_header("Accept-Post", "application/json, application/proto");
      return refuse(
          415, Error(Reason::kBadRequest, R"(add the header "Content-Type: application/json".)"));
    }
    if (request.get_header_value("Content-Encoding", "identity") != "identity") {
      return refuse(501,
                    absl::UnimplementedError("a request may not be compressed: use identity."));
    }
    if (request.get_header_value("Connect-Protocol-Version", "1") != "1") {
      return refuse(400, Error(Reason::kBadRequest, "Connect-Protocol-Version must be 1."));
    }
    const absl::Status timeout = DeadlineOf(request).status();
    return !timeout.ok() && refuse(400, timeout);
  }

  // For a request that was not turned away.
  void Serve(const Request& request, Response& response, const httplib::ContentReader& reader) {
    const UnaryRoute& route = routes_.at(request.path);
    const Codec codec = CodecOf(request.get_header_value("Content-Type")).value();
    HttpExchange exchange(request, DeadlineOf(request).value(), runtime_.out_of_time);
    const std::unique_ptr<google::protobuf::Message> in(route.request->New());
    const std::unique_ptr<google::protobuf::Message> out(route.response->New());

    // A stranger's body is never kept.
    absl::Status read =
        Identify(runtime_, *runtime_.policy.load(), exchange.credentials()).status();
    if (read.ok()) read = Read(request, reader, codec, *in);
    read.ok() ? route.start(exchange, *in, *out)
              : RefuseUnread(runtime_, route.method, exchange, read);
    if (const grpc::Status status = exchange.AwaitReply(); !status.ok())
      return SendError(status, response);

    absl::StatusOr<std::string> body = Encode(codec, *out);
    if (!body.ok()) return SendError(ToGrpc(body.status()), response);
    response.status = 200;
    response.set_content(*std::move(body), ContentTypeOf(codec));
  }

 private:
  absl::Status Read(const Request& request, const httplib::ContentReader& reader, Codec codec,
                    google::protobuf::Message& message) {
    absl::Status too_long = Error(Reason::kBadRequest, "the body has more than 24 MiB. Sign a ",
                                  "digest, or use SignStream on the gRPC port.");
    const size_t announced = request.get_header_value_u64("Content-Length");
    if (announced > kMaxBodySize) return too_long;
    std::string body;
    body.reserve(announced);
    const absl::Cleanup release = [&] {
      Wipe({reinterpret_cast<uint8_t*>(body.data()), body.size()});  // It may hold a secret.
      buffered_ -= body.size();
    };

    absl::Status status;
    const Instant start = Instant::Now();
    const bool whole = reader([&](const char* data, size_t size) {
      body.append(data, size);
      buffered_ += size;
      if (buffered_ > kTransportMemory / 2) {  // Decoding takes as much again.
        status = Error(Reason::kOverloaded, "too many large requests are arriving. Retry shortly.");
      }
      if (body.size() > kMaxBodySize) status = too_long;
      return status.ok() && start.Elapsed() < kLongestUpload && !runtime_.out_of_time;
    });
    RETURN_IF_ERROR(status);
    if (whole) return Decode(codec, body, message);
    return Error(Reason::kBadRequest,
                 "the body was cut short, too long or too slow. Nothing was spent.");
  }

  Runtime& runtime_;
  const UnaryRoutes routes_;
  std::atomic<size_t> buffered_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> StartConnectServer(Runtime& runtime, UnaryRoutes routes,
                                                               const Address& address,
                                                               const TlsCredentials* tls) {
  const auto govern = [tls](httplib::tls::ctx_t context) {
    tls->Govern(static_cast<SSL_CTX*>(context));
    return true;
  };
  std::unique_ptr<httplib::Server> server = tls != nullptr
                                                ? std::make_unique<httplib::SSLServer>(govern)
                                                : std::make_unique<httplib::Server>();
  server->set_payload_max_length(2 * kMaxBodySize);  // Read refuses sooner, and says why.
  server->set_default_headers(
      {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});

  const auto dispatcher = std::make_shared<Dispatcher>(runtime, std::move(routes));
  server->set_pre_routing_handler([dispatcher](const Request& request, Response& response) {
    const_cast<Request&>(request).ranges.clear();  // Or the library would cut a signature short.
    using enum httplib::Server::HandlerResponse;
    return dispatcher->TurnAway(request, response) ? Handled : Unhandled;
  });
  server->Post(".*", [dispatcher](const Request& request, Response& response,
                                  const httplib::ContentReader& reader) {
    dispatcher->Serve(request, response, reader);
  });
  return HttpServer::Start(std::move(server), address, "--http-listen", kConnectLimits);
}

}  // namespace leafkeep
