#include "service/open_files.h"

#include <sys/resource.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace leafkeep {
namespace {

// The metrics port takes up to 192, each store about 30, and gRPC and a token some of their own.
constexpr size_t kKeptFiles = 384;
constexpr size_t kFewestFiles = 64;

}  // namespace

absl::StatusOr<size_t> MakeRoomForConnections(size_t wanted, size_t http_connections) {
  const size_t kept = kKeptFiles + http_connections;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (const rlimit raised{limit.rlim_max, limit.rlim_max}; setrlimit(RLIMIT_NOFILE, &raised) == 0)
    limit = raised;

  if (limit.rlim_cur < kFewestFiles) {
    return absl::FailedPreconditionError(
        absl::StrCat("this process may open only ", limit.rlim_cur,
                     " files. Raise that hard limit, with `ulimit -n` or LimitNOFILE=, to ",
                     wanted + kept, "."));
  }
  return std::min<size_t>(wanted, limit.rlim_cur - std::min<size_t>(kept, limit.rlim_cur * 3 / 4));
}

}  // namespace leafkeep
