#include "service/http/idempotency_key.h"

#include <google/protobuf/message.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/status.h"

namespace leafkeep {
namespace {

// The IETF's draft has it in quotes, as a string of RFC 8941, and most clients send it bare.
std::string Unquoted(std::string_view value) {
  if (value.size() < 2 || value.front() != '"' || value.back() != '"') return std::string(value);
  return absl::StrReplaceAll(value.substr(1, value.size() - 2),
                             {{R"(\")", R"(")"}, {R"(\\)", R"(\)"}});
}

}  // namespace

absl::Status ApplyIdempotencyKey(const HttpHead& head, google::protobuf::Message& request) {
  const std::vector<std::string_view> values = head.All("Idempotency-Key");
  const auto* field = request.GetDescriptor()->FindFieldByName("request_id");
  if (values.empty() || field == nullptr) return absl::OkStatus();
  const std::string id = Unquoted(values.front());
  if (values.size() > 1 || id.empty() || !std::ranges::all_of(id, absl::ascii_isprint)) {
    return Error(Reason::kBadRequest,
                 "give Idempotency-Key once, in printable ASCII and not empty. Nothing was spent.");
  }
  const std::string own = request.GetReflection()->GetString(request, field);
  if (!own.empty() && own != id) {
    return Error(Reason::kBadRequest,
                 "Idempotency-Key and request_id differ. Give one of them. Nothing was spent.");
  }
  request.GetReflection()->SetString(&request, field, id);
  return absl::OkStatus();
}

}  // namespace leafkeep
