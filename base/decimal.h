// Reading a number that a person has typed, and that may have a fraction.

#ifndef LEAFKEEP_BASE_DECIMAL_H_
#define LEAFKEEP_BASE_DECIMAL_H_

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "absl/strings/ascii.h"

namespace leafkeep {

// Unlike strtod, it takes no hex, no infinity and no NaN.
inline std::optional<double> ParseDecimal(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_DECIMAL_H_
