// Turns pending versions into keys, on whichever replica gets to them first.

#ifndef LEAFKEEP_STORAGE_KEYS_GENERATOR_H_
#define LEAFKEEP_STORAGE_KEYS_GENERATOR_H_

#include "storage/custody/custody.h"

namespace leafkeep {

// Generates one pending version after another until a stop is requested. A lease in the row keeps
// other replicas off it, and runs out if this one dies.
void RunGenerator(Custody& custody);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_GENERATOR_H_
