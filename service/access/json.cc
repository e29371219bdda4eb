#include "service/access/json.h"

#include <algorithm>

#include "nlohmann/json.hpp"

namespace leafkeep {

JsonShape ShapeOf(std::string_view text) {
  JsonShape shape;
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == ',') ++shape.commas;
    if (c == '[' || c == '{') shape.depth = std::max(shape.depth, ++depth);
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  return shape;
}

absl::Status CheckDepth(const JsonShape& shape, std::string_view what) {
  if (shape.depth <= kMaxJsonDepth) return absl::OkStatus();
  return Error(Reason::kBadRequest, what, " has lists and objects nested ", shape.depth,
               " deep, and the limit is ", kMaxJsonDepth, ".");
}

absl::StatusOr<nlohmann::json> ParseJson(std::string_view text, std::string_view what) {
  constexpr size_t kLongestCause = 300;
  RETURN_IF_ERROR(CheckDepth(ShapeOf(text), what));
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {  // Only this has the line and column.
    const std::string_view cause = error.what();
    return absl::InvalidArgumentError(
        absl::StrCat(what, " is not JSON:", cause.substr(cause.find(']') + 1, kLongestCause)));
  }
}

}  // namespace leafkeep
