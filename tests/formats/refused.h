#ifndef LEAFKEEP_TESTS_FORMATS_REFUSED_H_
#define LEAFKEEP_TESTS_FORMATS_REFUSED_H_

#include <gtest/gtest.h>

#include <string_view>

#include "absl/strings/match.h"
#include "core/status.h"

namespace leafkeep::samples {

// Whether the result is an error whose message has `words`.
inline testing::AssertionResult Refused(const absl::Status& status, std::string_view words) {
  if (!status.ok() && absl::StrContains(status.message(), words))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << status;
}
template <typename T>
testing::AssertionResult Refused(const absl::StatusOr<T>& result, std::string_view words) {
  return Refused(result.status(), words);
}

}  // namespace leafkeep::samples

#endif  // LEAFKEEP_TESTS_FORMATS_REFUSED_H_
