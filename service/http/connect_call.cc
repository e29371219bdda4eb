#include "service/http/connect_call.h"

#include <optional>
#include <utility>

#include "service/http/idempotency_key.h"
#include "service/http/request_body.h"
#include "service/rpc/call.h"
#include "service/wire/grpc_error.h"

namespace leafkeep {
namespace {

// Larger ones would hold up the other connections.
constexpr size_t kLargestDecodedInline = size_t{64} << 10;
// Some clients close their side as soon as they have sent the request.
constexpr absl::Duration kTimeBeforeLeaving = absl::Milliseconds(100);

class ConnectCall final : public HttpCall, public Exchange {
 public:
  ConnectCall(Runtime& runtime, const HttpHead& head, const ConnectRequest& request)
      : runtime_(runtime), head_(head), request_(request) {
    if (const auto ids = head.All("Idempotency-Key"); !ids.empty()) front_.NoteRequestId(ids[0]);
    refusal_ = Prepare();
  }

  bool WantsBody() const override { return refusal_.ok(); }
  void Receive(std::string_view piece) override { refusal_ = body_->Append(piece); }

  void Start(bool whole, Done done) override {
    done_ = std::move(done);
    started_ = Instant::Now();
    if (refusal_.ok() && !whole) refusal_ = CutShort();
    if (!refusal_.ok() || body_->size() <= kLargestDecodedInline) return Dispatch();
    runtime_.pools.decoding.Submit([this] { Dispatch(); });
  }

  HttpAnswer TakeAnswer() override {
    HttpAnswer answer = status_.ok() ? Success() : RefusalOf(status_);
    answer.trusted = refusal_.ok();
    in_.reset();
    out_.reset();
    if (place_) place_->Occupy(answer.body.size());
    return answer;
  }

  Credentials credentials() const override {
    return {head_.certificate, head_.All("Authorization")};
  }
  Instant deadline() const override { return request_.deadline; }
  bool IsCancelled() const override {
    return runtime_.out_of_time || (started_.Elapsed() > kTimeBeforeLeaving && head_.PeerHasLeft());
  }
  void Reply(const grpc::Status& status) override {
    status_ = status;
    std::exchange(done_, nullptr)();
  }

 private:
  // The body of a caller who could do nothing with it is never read.
  absl::Status Prepare() {
    RETURN_IF_ERROR(front_.CheckSomeRight());
    ASSIGN_OR_RETURN(place_, runtime_.admission.TakePlace(Lane::kHttp, front_.caller()));
    return body_.emplace(*place_, request_.gzip).Announce(head_.length.value_or(0));
  }

  absl::Status CutShort() const {
    if (runtime_.admission.closed()) return ShuttingDown();
    return Error(Reason::kBadRequest, "the body was cut short, or took more than a minute. ",
                 "Nothing was spent.");
  }

  void Dispatch() {
    if (refusal_.ok()) refusal_ = DecodeBody();
    body_.reset();
    if (place_) place_->Occupy(0);  // The handler's own lane counts the request from here on.
    refusal_.ok() ? request_.route.start(*this, *in_, *out_) : front_.Finish(refusal_);
  }

  absl::Status DecodeBody() {
    RETURN_IF_ERROR(front_.CheckWanted());
    ASSIGN_OR_RETURN(const std::string_view bytes, body_->Whole());
    RETURN_IF_ERROR(Decode(request_.codec, bytes, *in_));
    return ApplyIdempotencyKey(head_, *in_);
  }

  HttpAnswer Success() const {
    absl::StatusOr<std::string> body = Encode(request_.codec, *out_);
    if (!body.ok()) return RefusalOf(ToGrpc(body.status()));
    return {200, {{"Content-Type", ContentTypeOf(request_.codec)}}, *std::move(body)};
  }

  Runtime& runtime_;
  const HttpHead& head_;
  const ConnectRequest request_;
  Call front_{runtime_, request_.route.method, *this};  // It ends one that reaches no handler.
  std::unique_ptr<UnaryRoute::Message> in_{request_.route.request->New()};
  std::unique_ptr<UnaryRoute::Message> out_{request_.route.response->New()};
  std::unique_ptr<Admission::Place> place_;
  std::optional<RequestBody> body_;
  absl::Status refusal_;  // Why it reaches none.
  Instant started_;
  Done done_;
  grpc::Status status_;
};

}  // namespace

std::unique_ptr<HttpCall> NewConnectCall(Runtime& runtime, const HttpHead& head,
                                         const ConnectRequest& request) {
  return std::make_unique<ConnectCall>(runtime, head, request);
}

HttpAnswer RefusalOf(const grpc::Status& error) {
  HttpAnswer answer{
      HttpStatusOf(error), {{"Content-Type", ContentTypeOf(Codec::kJson)}}, BodyOf(error)};
  if (answer.status == 401) answer.headers.emplace_back("WWW-Authenticate", "Bearer");
  return answer;
}

}  // namespace leafkeep
