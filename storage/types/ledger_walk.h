// Finds when a version's leaves were used, by looking at a few of its ledger's entries. From the
// end, each step goes twice as far back as the one before. It touches no store.

#ifndef LEAFKEEP_STORAGE_TYPES_LEDGER_WALK_H_
#define LEAFKEEP_STORAGE_TYPES_LEDGER_WALK_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "storage/types/key_info.h"
#include "storage/types/ledger_entry.h"

namespace leafkeep {

struct LedgerPlace {
  int64_t version_id;
  uint64_t leaf;
};

// Some of an entry, without a look at its tag. No signature rests on it.
struct EntryGlimpse {
  uint64_t leaf;
  uint64_t span;
  EntryKind kind;
  absl::Time at;
};

class LedgerWalk {
 public:
  // The primary version goes on into those before it, so that a promotion keeps the forecast.
  LedgerWalk(const KeyInfo& key, size_t version_index);

  // The leaf whose entry it wants to see, or nothing once it is done.
  std::optional<LedgerPlace> Next() const;
  // Takes the last entry that starts at that leaf or below, if there is one.
  void See(const std::optional<EntryGlimpse>& entry);

  const std::vector<UseSample>& use() const { return use_; }

 private:
  struct Rest {
    int64_t version_id;
    uint64_t end;      // The leaves from here on have been counted.
    uint64_t skipped;  // Of those below, as far as is known.
    absl::Time created;
  };

  uint64_t Target() const;
  void Note(absl::Time at);
  void CountUntimed(uint64_t leaves, absl::Time until);
  void AddSample(UseSample sample);

  uint64_t left_;
  std::vector<Rest> versions_;  // The last is being walked.
  uint64_t counted_ = 0;
  std::optional<UseSample> untimed_from_;
  int steps_ = 0;
  std::vector<UseSample> use_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_LEDGER_WALK_H_
