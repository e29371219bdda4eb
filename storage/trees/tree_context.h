// All that loading and building trees needs from the rest of storage.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_CONTEXT_H_
#define LEAFKEEP_STORAGE_TREES_TREE_CONTEXT_H_

#include <stop_token>

#include "absl/time/time.h"
#include "storage/postgres/pool.h"
#include "storage/types/observer.h"

namespace leafkeep {

struct TreeContext {
  sql::Pool& database;
  Observer& observer;
  std::stop_token stop;
  absl::Duration lease;  // For how long a replica's claim to build a tree lasts, unless renewed.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_CONTEXT_H_
