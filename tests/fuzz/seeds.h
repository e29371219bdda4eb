// The corpus that fuzzing starts from and that the default tests replay.

#ifndef LEAFKEEP_TESTS_FUZZ_SEEDS_H_
#define LEAFKEEP_TESTS_FUZZ_SEEDS_H_

#include <map>
#include <string_view>
#include <vector>

#include "core/bytes.h"

namespace leafkeep::fuzz {

// By target. Each is an input that its target accepts.
std::map<std::string_view, std::vector<Bytes>> Seeds();
std::map<std::string_view, std::vector<Bytes>> ServiceSeeds();  // A part of those.

}  // namespace leafkeep::fuzz

#endif  // LEAFKEEP_TESTS_FUZZ_SEEDS_H_
