// Three sites that share one exportable key, as their operators and callers see them. Site 0 made
// it. As with system.h, there is one whose stores are in memory, and one of real servers.

#ifndef LEAFKEEP_TESTS_MODEL_SITES_H_
#define LEAFKEEP_TESTS_MODEL_SITES_H_

#include <cstdint>
#include <memory>

#include "tests/model/system.h"

namespace leafkeep::model {

inline constexpr int kSites = 3;
inline constexpr uint64_t kSharedFewTimeLimit = 12;

struct Range {
  uint64_t first;
  uint64_t end;
};

// Each site is one machine, with a TPM. Packages and each site's backups are numbered from 0.
class Sites {
 public:
  virtual ~Sites() = default;

  // With `lose_commit`, each fails after it has written to the witness. In memory it dies at a
  // later write, if it makes one.
  virtual absl::StatusOr<Signature> Sign(int site, int message, bool lose_commit) = 0;
  virtual absl::StatusOr<Range> HandOver(int site, int to, uint64_t leaves, bool lose_commit) = 0;
  virtual absl::Status Receive(int site, int package, bool lose_commit) = 0;
  virtual absl::Status Anchor(int site) = 0;
  virtual absl::Status SetEnabled(int site, bool enabled) = 0;
  virtual absl::Status Confirm(int site, std::optional<uint64_t> next_leaf) = 0;
  // `reseed --key`.
  virtual absl::Status Vouch(int site, uint64_t next_leaf) = 0;

  virtual void BackUp(int site) = 0;
  virtual void RestoreDatabase(int site, int backup) = 0;
  // With a reboot.
  virtual void RestoreDisk(int site, int backup) = 0;
  // From that database, on a new machine with an empty witness and TPM.
  virtual void Rebuild(int site, int backup) = 0;
  virtual void ReplaceTpm(int site) = 0;
};

// `scheme` is kLms, kHss or kFewTime.
std::unique_ptr<Sites> NewSites(Scheme scheme, uint64_t variant);

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_SITES_H_
