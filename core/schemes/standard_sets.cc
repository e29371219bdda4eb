#include "core/schemes/standard_sets.h"

#include <utility>

#include "core/schemes/lms/lms.h"
#include "core/schemes/sphincs/sphincs_sets.h"
#include "core/schemes/xmss/xmss_sets.h"

namespace leafkeep {

std::unique_ptr<const Algorithm> NewStandardSet(std::string_view name) {
  const Cpu cpu = Cpu::Detect();
  if (auto params = lms::ParamsOfName(name)) return lms::NewAlgorithm(*std::move(params), cpu);
  for (auto& set : name.starts_with("XMSS") ? xmss::StandardSets(cpu) : SphincsSets(cpu)) {
    if (set->info().name == name && set->info().family->standard) return std::move(set);
  }
  return nullptr;
}

}  // namespace leafkeep
