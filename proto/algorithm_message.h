// A parameter set as the API describes it, for the daemon and for the offline list alike.

#ifndef LEAFKEEP_PROTO_ALGORITHM_MESSAGE_H_
#define LEAFKEEP_PROTO_ALGORITHM_MESSAGE_H_

#include "core/algorithm.h"
#include "leafkeep/v1/resources.pb.h"

namespace leafkeep {

void Fill(const AlgorithmInfo& info, v1::Algorithm& message);

}  // namespace leafkeep

#endif  // LEAFKEEP_PROTO_ALGORITHM_MESSAGE_H_
