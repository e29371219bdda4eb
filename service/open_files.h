// Shares out the process's open files, so that callers cannot take those that the stores need.

#ifndef LEAFKEEP_SERVICE_OPEN_FILES_H_
#define LEAFKEEP_SERVICE_OPEN_FILES_H_

#include <cstddef>

#include "absl/status/statusor.h"

namespace leafkeep {

// Raises the soft limit on open files to the hard one. Returns how many connections may be taken:
// `wanted`, or fewer if they would leave too few files for the rest, which include the HTTP
// port's `http_connections`.
absl::StatusOr<size_t> MakeRoomForConnections(size_t wanted, size_t http_connections);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_OPEN_FILES_H_
