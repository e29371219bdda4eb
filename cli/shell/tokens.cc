#include "cli/shell/tokens.h"

#include <cerrno>
#include <cstdio>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/bearer_token.h"
#include "cli/shell/json.h"
#include "core/secret.h"

namespace leafkeep::cli {

std::optional<absl::Time> ExpiryOf(std::string_view token) {
  const std::vector<std::string_view> parts = absl::StrSplit(token, '.');
  std::string payload;
  if (parts.size() != 3 || !absl::WebSafeBase64Unescape(parts[1], &payload)) return std::nullopt;
  const Json claims = Json::parse(payload, nullptr, /*allow_exceptions=*/false);
  const auto expiry = claims.find("exp");
  if (expiry == claims.end() || !expiry->is_number()) return std::nullopt;
  return absl::UnixEpoch() + absl::Seconds(expiry->get<double>());
}

absl::StatusOr<std::string> TokenCommand::Token() {
  const MutexLock lock(mutex_);
  const absl::Time now = absl::Now();
  if (now < renew_at_) return token_;
  absl::StatusOr<std::string> fresh = Run();
  if (!fresh.ok() && ExpiryOf(token_).value_or(now) <= now) return fresh;
  token_ = fresh.value_or(token_);
  renew_at_ = now + (ExpiryOf(token_).value_or(now) - now) / 2;
  return token_;
}

absl::StatusOr<std::string> TokenCommand::Run() const {
  // Standard input may be the message.
  // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): it is the user's own command.
  FILE* pipe = popen(("exec </dev/null\n" + command_).c_str(), "re");
  if (pipe == nullptr) return absl::ErrnoToStatus(errno, "cannot run --token-command");
  Secret output(4 * kMaxTokenSize);
  const size_t size = std::fread(output.out().data(), 1, output.size(), pipe);
  if (pclose(pipe) != 0 && size < output.size()) {
    return absl::InvalidArgumentError("--token-command failed. Run it by itself to see why.");
  }
  return ParseBearerToken(output.view().first(size), "the output of --token-command");
}

}  // namespace leafkeep::cli
