// XMSS^MT (RFC 8391 section 4.2) over any hash and encoding. XMSS is the case d = 1.

#ifndef LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_H_
#define LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "core/algorithm.h"
#include "core/schemes/xmss/xmss_hashes.h"

namespace leafkeep::xmss {

struct Params {
  Suite suite;
  uint32_t oid;
  int h;  // The height of all the layers together.
  int d;
};

std::unique_ptr<const Algorithm> NewAlgorithm(std::string name, const Family& family,
                                              Params params);

}  // namespace leafkeep::xmss

#endif  // LEAFKEEP_CORE_SCHEMES_XMSS_XMSS_H_
