// The companion sets as stateless algorithms: `Registry(cpu, companions::Algorithms())`.

#ifndef LEAFKEEP_COMPANIONS_ALGORITHMS_H_
#define LEAFKEEP_COMPANIONS_ALGORITHMS_H_

#include <memory>
#include <vector>

#include "core/algorithm.h"

namespace leafkeep::companions {

// Their signers are deterministic, and take no entropy. Ed25519's verifier holds the whole message.
std::vector<std::unique_ptr<const Algorithm>> Algorithms();

}  // namespace leafkeep::companions

#endif  // LEAFKEEP_COMPANIONS_ALGORITHMS_H_
