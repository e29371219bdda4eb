// HSS (RFC 8554 section 6), of which LMS is the case of one level.

#ifndef LEAFKEEP_CORE_SCHEMES_LMS_LMS_H_
#define LEAFKEEP_CORE_SCHEMES_LMS_LMS_H_

#include <memory>
#include <vector>

#include "core/algorithm.h"
#include "core/schemes/lms/lms_params.h"
#include "core/simd/cpu.h"

namespace leafkeep::lms {

std::unique_ptr<const Algorithm> NewAlgorithm(Params params, Cpu cpu);

// One for each of UniformParams().
std::vector<std::unique_ptr<const Algorithm>> UniformSets(Cpu cpu);

}  // namespace leafkeep::lms

#endif  // LEAFKEEP_CORE_SCHEMES_LMS_LMS_H_
