// Keys that are cheap to generate, and assertions on a Status or StatusOr.

#ifndef LEAFKEEP_TESTS_CUSTODY_EXPECTATIONS_H_
#define LEAFKEEP_TESTS_CUSTODY_EXPECTATIONS_H_

#include <gtest/gtest.h>

#include <string_view>

#include "core/status.h"

namespace leafkeep::harness {

inline constexpr std::string_view kLms32 = "LMS-SHA256_M32_H5_W2";
inline constexpr std::string_view kLms1024 = "LMS-SHA256_M32_H10_W2";
inline constexpr std::string_view kXmss1024 = "XMSS-SHA2_10_256";
// Both have 32 leaves under each bottom tree.
inline constexpr std::string_view kHss = "HSS-SHA256_M32_H5_W2_L3";
inline constexpr std::string_view kXmssMt = "XMSSMT-SHA2_20/4_256";

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

template <typename Result>
testing::AssertionResult Ok(const Result& result) {
  return testing::AssertionResult(result.ok()) << StatusOf(result).ToString();
}

template <typename Result>
testing::AssertionResult Refused(Reason reason, const Result& result) {
  return testing::AssertionResult(ReasonOf(StatusOf(result)) == reason)
         << StatusOf(result).ToString();
}

inline testing::AssertionResult Mentions(std::string_view text, std::string_view words) {
  return testing::AssertionResult(text.find(words) != std::string_view::npos) << text;
}

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_CUSTODY_EXPECTATIONS_H_
