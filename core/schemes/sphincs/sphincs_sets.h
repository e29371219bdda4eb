// The parameter sets of SLH-DSA, SPHINCS-alpha and K-SPHINCS+.

#ifndef LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_SETS_H_
#define LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_SETS_H_

#include <memory>
#include <vector>

#include "core/algorithm.h"
#include "core/simd/cpu.h"

namespace leafkeep {

std::vector<std::unique_ptr<const Algorithm>> SphincsSets(Cpu cpu);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_SETS_H_
