// Turns pending versions into keys.

#ifndef LEAFKEEP_STORAGE_KEYS_GENERATOR_H_
#define LEAFKEEP_STORAGE_KEYS_GENERATOR_H_

#include "absl/time/time.h"
#include "storage/custody/key_reports.h"
#include "storage/trees/tree_context.h"

namespace leafkeep {

struct Generator {
  // Takes a version whose lease the caller has just taken, and reports what became of it. The lease
  // keeps other replicas off it, and runs out if this one dies. The hashing runs at `niceness`.
  void Generate(int64_t id, int niceness) const;

  // Takes up pending versions, on whichever replica gets to them first. It starts them in the order
  // of generation_order.h, each on a thread of its own. Returns once a stop is requested and they
  // have ended.
  void RunQueue() const;

  Operations& operations;
  VersionCache& versions;
  KeyReports& reports;
  TreeContext trees;
};

// Times a sample of the work on a throw-away secret, and assumes that nothing else is running.
absl::StatusOr<absl::Duration> EstimateGeneration(const Algorithm& algorithm);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_GENERATOR_H_
