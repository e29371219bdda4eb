// The sets of LMS, HSS, XMSS, XMSS^MT and SLH-DSA, for code that is loaded into others' programs.
// Unlike Registry, making one and verifying with it run none of Abseil's compiled code, and share
// no state.

#ifndef LEAFKEEP_CORE_SCHEMES_STANDARD_SETS_H_
#define LEAFKEEP_CORE_SCHEMES_STANDARD_SETS_H_

#include <memory>
#include <string_view>

#include "core/algorithm.h"

namespace leafkeep {

// Null unless `name` is exactly that of such a set.
std::unique_ptr<const Algorithm> NewStandardSet(std::string_view name);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_STANDARD_SETS_H_
