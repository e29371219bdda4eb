// Judges custody from the outside, by the signatures that clients received and nothing else.

#ifndef LEAFKEEP_TESTS_HARNESS_ORACLE_H_
#define LEAFKEEP_TESTS_HARNESS_ORACLE_H_

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/algorithm.h"

namespace leafkeep::harness {

// Of a registry that lives as long as the program.
absl::StatusOr<const Algorithm*> FindAlgorithm(std::string_view name);

// Thread-safe. It keeps eight bytes for each leaf, and no message or signature.
class Oracle {
 public:
  struct Tally {
    uint64_t signatures = 0;  // Replays included.
    uint64_t distinct = 0;    // Leaves of stateful keys, and messages of other keys.
    uint64_t invalid = 0;
    // Signatures by a leaf that had signed another message, or beyond a few-time key's limit.
    uint64_t reused = 0;
  };

  // Verifies the signature, and notes the message under the public key and the leaf that the
  // signature's own bytes name. Returns that leaf, if the signature is valid and has one.
  std::optional<uint64_t> Record(std::string_view algorithm, std::string_view public_key,
                                 std::string_view message, std::string_view signature);

  // Public keys by any name, since a daemon may be dead by the time that its signature is judged.
  void Remember(const std::string& name, const std::string& public_key);
  std::optional<std::string> Recall(const std::string& name) const;

  Tally tally() const;
  // OK unless a signature was invalid or a leaf reused. The error names the first few.
  absl::Status Verdict() const;

 private:
  static constexpr size_t kPageSize = 256;
  struct Key {
    // A 64-bit hash of each leaf's message, or 0, in pages so that far leaves cost nothing.
    std::map<uint64_t, std::array<uint64_t, kPageSize>> pages;
    std::set<uint64_t> messages;  // Where there are no leaves.
  };

  void Complain(uint64_t& count, std::string complaint);

  mutable std::mutex mutex_;
  std::map<std::string, Key> keys_;
  std::map<std::string, std::string> names_;
  Tally tally_;
  std::vector<std::string> complaints_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_ORACLE_H_
