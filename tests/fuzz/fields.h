// Takes apart an input that Join made.

#ifndef LEAFKEEP_TESTS_FUZZ_FIELDS_H_
#define LEAFKEEP_TESTS_FUZZ_FIELDS_H_

#include <algorithm>
#include <array>
#include <string_view>

#include "core/bytes.h"

namespace leafkeep::fuzz {

inline constexpr std::string_view kSeparator = "<|>|";

// Each field gets an allocation of its own, so that ASan sees a read past its end.
template <size_t kCount>
std::array<Bytes, kCount> Split(View input) {
  std::array<Bytes, kCount> fields;
  for (size_t i = 0; i + 1 < kCount; ++i) {
    const size_t end = std::min(AsText(input).find(kSeparator), input.size());
    fields[i] = ToBytes(input.first(end));
    input = input.subspan(std::min(end + kSeparator.size(), input.size()));
  }
  fields.back() = ToBytes(input);
  return fields;
}

}  // namespace leafkeep::fuzz

#endif  // LEAFKEEP_TESTS_FUZZ_FIELDS_H_
