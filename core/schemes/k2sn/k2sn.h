// K2SN-MSS (Karati and Safavi-Naini, AsiaCCS 2019), repaired: a signature opens each of its
// one-time components, where the paper sends their sum. See docs/formats/k2sn-mss.md.

#ifndef LEAFKEEP_CORE_SCHEMES_K2SN_K2SN_H_
#define LEAFKEEP_CORE_SCHEMES_K2SN_K2SN_H_

#include <memory>
#include <vector>

#include "core/algorithm.h"
#include "core/simd/cpu.h"

namespace leafkeep {

std::vector<std::unique_ptr<const Algorithm>> K2snSets(Cpu cpu);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_K2SN_K2SN_H_
