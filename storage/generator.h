// Turns pending versions into keys, on whichever replica gets to them first.

#ifndef LEAFKEEP_STORAGE_GENERATOR_H_
#define LEAFKEEP_STORAGE_GENERATOR_H_

#include <string_view>

#include "storage/backend.h"

namespace leafkeep {

// Generates one pending version after another until a stop is requested. A lease in the row keeps
// other replicas off it, and runs out if this one dies.
void RunGenerator(Backend& backend);

// Ends a pending version's generation for good, and erases its secret.
sql::Statement AbandonGeneration(int64_t id, std::string_view why);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_GENERATOR_H_
