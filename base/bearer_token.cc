#include "base/bearer_token.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/armor.h"
#include "base/file.h"

namespace leafkeep {
namespace {

absl::Status TooLong(const std::string& what) {
  return absl::InvalidArgumentError(absl::StrCat("the token in ", what, " ", kTokenTooLong));
}

}  // namespace

absl::StatusOr<std::string> ReadBearerToken(const std::string& path) {
  const std::string what = "the token file " + path;
  const absl::StatusOr<Secret> file = ReadSecretFile(path, "a token", 4 * kMaxTokenSize);
  if (!file.ok()) return absl::IsOutOfRange(file.status()) ? TooLong(what) : file.status();
  return ParseBearerToken(file->view(), what);
}

absl::StatusOr<std::string> ParseBearerToken(View output, const std::string& what) {
  ASSIGN_OR_RETURN(const Secret text, DecodeText(output, what));
  const std::string_view token = absl::StripAsciiWhitespace(AsText(text.view()));
  if (token.size() > kMaxTokenSize) return TooLong(what);
  // RFC 6750, section 2.1.
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("-._~+/=").find(c) != std::string_view::npos;
  };
  if (!token.empty() && std::ranges::all_of(token, is_allowed)) return std::string(token);
  return absl::InvalidArgumentError(
      absl::StrCat(what, R"( must hold one token on one line, with no quotes, JSON or "Bearer".)"));
}

}  // namespace leafkeep
