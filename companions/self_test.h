// Known answers for the companions, for a program to check before it signs anything.

#ifndef LEAFKEEP_COMPANIONS_SELF_TEST_H_
#define LEAFKEEP_COMPANIONS_SELF_TEST_H_

#include "core/schemes/registry.h"

namespace leafkeep::companions {

// As the core's SelfTest. `registry` must have the companions.
absl::Status SelfTest(const Registry& registry);

}  // namespace leafkeep::companions

#endif  // LEAFKEEP_COMPANIONS_SELF_TEST_H_
