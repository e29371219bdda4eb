#include "service/http/http_call.h"

#include <poll.h>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

namespace leafkeep {
namespace {

class Answered final : public HttpCall {
 public:
  explicit Answered(HttpAnswer answer) : answer_(std::move(answer)) {}

  void Start(bool /*whole*/, Done done) override { std::move(done)(); }
  HttpAnswer TakeAnswer() override { return std::move(answer_); }

 private:
  HttpAnswer answer_;
};

}  // namespace

std::vector<std::string_view> HttpHead::All(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [its_name, value] : headers) {
    if (absl::EqualsIgnoreCase(its_name, name)) values.emplace_back(value);
  }
  return values;
}

std::string HttpHead::Get(std::string_view name, std::string_view absent) const {
  const std::vector<std::string_view> values = All(name);
  return values.empty() ? std::string(absent) : absl::StrJoin(values, ", ");
}

bool HttpHead::PeerHasLeft() const {
  pollfd watched = {.fd = socket, .events = POLLRDHUP};
  return poll(&watched, 1, 0) > 0;
}

std::unique_ptr<HttpCall> AnsweredWith(HttpAnswer answer) {
  return std::make_unique<Answered>(std::move(answer));
}

}  // namespace leafkeep
