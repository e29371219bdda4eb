// Reads JSON that comes from outside.

#ifndef LEAFKEEP_SERVICE_ACCESS_JSON_H_
#define LEAFKEEP_SERVICE_ACCESS_JSON_H_

#include <cstddef>
#include <string_view>

#include "core/status.h"
#include "nlohmann/json_fwd.hpp"

namespace leafkeep {

// Copying or comparing a value takes a frame of the stack for each level.
inline constexpr size_t kMaxJsonDepth = 32;

// What parsing would cost, found without taking any memory. It holds for as far as the text is
// JSON.
struct JsonShape {
  size_t depth = 0;
  size_t commas = 0;
};
JsonShape ShapeOf(std::string_view text);

// In both, `what` starts the error's sentence, as in "the policy". That may quote the text.
absl::Status CheckDepth(const JsonShape& shape, std::string_view what);
absl::StatusOr<nlohmann::json> ParseJson(std::string_view text, std::string_view what);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_JSON_H_
