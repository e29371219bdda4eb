// What storage tells about keys. None of it is secret.

#ifndef LEAFKEEP_STORAGE_TYPES_KEY_INFO_H_
#define LEAFKEEP_STORAGE_TYPES_KEY_INFO_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "core/algorithm.h"

namespace leafkeep {

// The numbers are stored. Where the two stores disagree on a generated key, the higher one holds.
enum class KeyState : uint8_t { kPending = 0, kEnabled = 1, kDisabled = 2, kDestroyed = 3 };

// In an update, an absent field stays as it is. resources.proto explains each.
struct KeySettings {
  std::optional<uint64_t> max_signatures;
  std::optional<uint64_t> reserve;
  std::optional<uint32_t> successor_at;
  std::optional<bool> auto_promote;
  std::optional<bool> exportable;
  std::optional<bool> anchored;
};

// Leaves that one site has handed to another.
struct LeafRange {
  uint64_t first;
  uint64_t count;
  bool received;                    // Or else this site gave them.
  std::array<uint8_t, 32> site;     // The fingerprints of the receiving site
  std::array<uint8_t, 32> package;  // and of the package.
  absl::Time at;
  bool tag_valid = false;

  uint64_t end() const { return first + count; }
};

// Such as "leaves 64 to 127".
std::string DescribeLeaves(uint64_t first, uint64_t end);

// Names a key version. Version 0 is the primary one, unless a function says otherwise.
struct VersionRef {
  std::string key;
  uint32_t version = 0;

  auto operator<=>(const VersionRef&) const = default;
};

// Such as "key firmware version 2", for messages.
std::string Describe(const VersionRef& ref);
// The fields that are present, such as "reserve=16 auto_promote=true".
std::string Describe(const KeySettings& settings);

// The last `leaves` signatures were made from this time on.
struct UseSample {
  uint64_t leaves;
  absl::Time since;
};

struct VersionInfo {
  int64_t id;  // Random, so that a restored database never gives it to another version.
  std::string key;
  uint32_t version;
  const Algorithm* algorithm;
  KeyState state;
  bool primary;
  uint64_t next_leaf;   // The larger of the two stores' counters, where both were read.
  uint64_t leaf_limit;  // Or the end of the range that it has received, if that is lower.
  uint64_t skipped;     // With those that are `elsewhere`.
  double progress;      // Of generation, 0 to 1.
  // On a pending version: generation was abandoned. On another: why it cannot sign, such as a
  // witness mark that is behind or a row with a bad tag.
  absl::Status failure;
  absl::Time created;
  uint64_t advance_step = 1;  // An advance is rounded up to a multiple of this.
  bool queued = false;        // It is pending, and no replica is generating it.
  uint64_t elsewhere = 0;     // The leaves below `next_leaf` that are other sites'.
  std::vector<LeafRange> ranges;
  bool anchored = false;
  // Whether each store has stayed up since it last held the true next leaf.
  bool row_current = false;
  bool mark_current = false;
  uint64_t reserve = 0;
  std::vector<UseSample> use;  // Each reaches about twice as far back as the one before.

  bool unconfirmed() const { return ReasonOf(failure) == Reason::kKeyUnconfirmed; }
  uint64_t skipped_here() const { return skipped - std::min(elsewhere, skipped); }
  uint64_t own_capacity() const { return leaf_limit - std::min(elsewhere, leaf_limit); }
  bool generating() const { return state == KeyState::kPending && failure.ok(); }
  bool generation_failed() const { return state == KeyState::kPending && !failure.ok(); }
  // False for a stateless key without a limit, which reports no capacity and no remaining count.
  bool bounded() const { return IsBounded(*algorithm, leaf_limit); }
  uint64_t remaining() const { return leaf_limit - std::min(next_leaf, leaf_limit); }
  uint64_t before_reserve() const { return remaining() - std::min(reserve, remaining()); }

  static bool IsBounded(const Algorithm& algorithm, uint64_t leaf_limit) {
    const AlgorithmInfo& info = algorithm.info();
    return info.family->usage != Usage::kStateless || leaf_limit < info.capacity;
  }
};

struct KeyInfo {
  std::string name;
  uint32_t primary_version;
  KeySettings settings;               // All present, except `max_signatures` where none was set.
  std::vector<VersionInfo> versions;  // Oldest first; never empty; all of one algorithm.
};

absl::Status CheckKeyName(std::string_view name);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_KEY_INFO_H_
