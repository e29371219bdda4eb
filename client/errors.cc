#include "client/errors.h"

#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace leafkeep::client {
namespace {

constexpr std::string_view kConnectionPayload = "leafkeep/connection";
constexpr std::string_view kUnsettledPayload = "leafkeep/unsettled-version-and-request-id";

// Each payload is a number, a space and some text.
std::optional<std::pair<uint32_t, std::string>> ReadPayload(const absl::Status& status,
                                                            std::string_view name) {
  const std::string payload(status.GetPayload(name).value_or(absl::Cord()));
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(payload, absl::MaxSplits(' ', 1));
  uint32_t number = 0;
  if (!absl::SimpleAtoi(parts.first, &number)) return std::nullopt;
  return std::pair(number, parts.second);
}

}  // namespace

std::string ConnectionFailure::Summary() const {
  if (trouble == Trouble::kNoAnswer) return "got no answer from " + server;
  if (trouble == Trouble::kUnreachable) return "cannot reach " + server;
  if (trouble == Trouble::kNotPlaintext) return "cannot talk plaintext gRPC to " + server;
  return "TLS failed with " + server;
}

absl::Status ConnectionFailure::ToStatus(absl::StatusCode code) const {
  absl::Status status(code, absl::StrCat(Summary(), ": ", detail));
  status.SetPayload(kConnectionPayload,
                    absl::Cord(absl::StrCat(static_cast<int>(trouble), " ", server, " ", detail)));
  return status;
}

std::optional<ConnectionFailure> ConnectionFailureOf(const absl::Status& status) {
  const auto payload = ReadPayload(status, kConnectionPayload);
  if (!payload.has_value()) return std::nullopt;
  const std::pair<std::string, std::string> rest =
      absl::StrSplit(payload->second, absl::MaxSplits(' ', 1));
  return ConnectionFailure{static_cast<Trouble>(payload->first), rest.first, rest.second};
}

std::optional<Unsettled> UnsettledOf(const absl::Status& status) {
  const auto payload = ReadPayload(status, kUnsettledPayload);
  if (!payload.has_value()) return std::nullopt;
  return Unsettled{payload->first, payload->second};
}

absl::Status WithUnsettled(absl::Status status, const Unsettled& request) {
  status.SetPayload(kUnsettledPayload,
                    absl::Cord(absl::StrCat(request.version, " ", request.request_id)));
  return status;
}

}  // namespace leafkeep::client
