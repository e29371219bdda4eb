// The parameter sets of XMSS and its variants, with their names and OIDs.

#ifndef LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_SETS_H_
#define LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_SETS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/algorithm.h"
#include "core/schemes/xmss/xmss.h"
#include "core/simd/cpu.h"

namespace leafkeep::xmss {

struct Set {
  std::string name;
  const Family* family;
  Params params;
};
std::vector<Set> AllSets(Cpu cpu);

// Those of XMSS and XMSS^MT.
std::vector<std::unique_ptr<const Algorithm>> StandardSets(Cpu cpu);
// XMSS-i, XMSSMT-i and K-XMSS.
std::vector<std::unique_ptr<const Algorithm>> ResearchSets(Cpu cpu);

// XMSS and XMSS^MT number their sets separately, so an OID alone does not name one.
enum class Kind : uint8_t { kSingleTree, kMultiTree };

// The standard set whose public keys start with `oid`, and the reverse.
std::optional<std::string> NameOfOid(Kind kind, uint32_t oid);
std::optional<uint32_t> OidOfName(std::string_view name);

}  // namespace leafkeep::xmss

#endif  // LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_SETS_H_
