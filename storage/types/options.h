// Where the stores are, and how storage uses them.

#ifndef LEAFKEEP_STORAGE_TYPES_OPTIONS_H_
#define LEAFKEEP_STORAGE_TYPES_OPTIONS_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "core/algorithm.h"
#include "storage/types/quorum.h"

namespace leafkeep {

using AlgorithmFinder = std::function<absl::StatusOr<const Algorithm*>(std::string_view)>;
using QuorumFinder = std::function<Quorum(const std::string& key, Guarded kind)>;

struct StoreOptions {
  std::string database;  // Anything that libpq takes. Empty: the PG* variables alone.
  std::string witness;   // A folder, or the postgresql:// URI of a second server.
  // Files or pkcs11: URIs. The first wraps; any may unwrap.
  std::vector<std::string> keks;
  std::string anchor;  // "tpm:TCTI", or empty.
  uint32_t anchor_writes_per_day = 1000;

  // Usually Registry::Find. What it returns must outlive the store.
  AlgorithmFinder find_algorithm;
  // Asked on any thread, in the transaction of each call that a policy could guard.
  QuorumFinder quorum_for = [](const std::string&, Guarded) { return Quorum(); };

  // The bound on cached trees. The trees of the latest signature stay, whatever their size.
  size_t tree_cache_bytes = size_t{256} << 20;
  absl::Duration sweep_interval = absl::Seconds(5);
  // How long a stalled daemon may keep a key locked. A silent server is given three times this.
  absl::Duration stall_timeout = absl::Seconds(5);

  // How long a call waits for a lock in all. It outlasts a stalled holder.
  absl::Duration lock_patience() const { return 2 * stall_timeout; }
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_OPTIONS_H_
