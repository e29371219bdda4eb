// One row of the ledger.

#ifndef LEAFKEEP_STORAGE_TYPES_LEDGER_ENTRY_H_
#define LEAFKEEP_STORAGE_TYPES_LEDGER_ENTRY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "core/bytes.h"
#include "proto/labels.h"

namespace leafkeep {

// The numbers are stored.
enum class EntryKind : uint8_t {
  kSigned = 1,
  kSkipped = 2,
  kPruned = 3,
  kLost = 4,  // Skipped because the database went back: they may have signed.
  kHanded = 5,
  kElsewhere = 6,
  kReceived = 7,  // Only in listings. It is stored as a range, and covers no leaves.
};

// The caller of a lost entry that an operator has accepted. Until then it has none.
inline constexpr std::string_view kWrittenOff = "written off";

// A row of the ledger: what became of the leaves from `leaf` to `leaf + span - 1`.
struct LedgerEntry {
  uint64_t leaf;
  uint64_t span;
  EntryKind kind;
  Bytes digest;
  Bytes retry_key;
  std::string caller;  // Printable ASCII.
  absl::Time at;
  bool tag_valid = false;
  // Only a signed entry has these. The approvers are recorded like the caller.
  Labels labels;  // With the vouched claims.
  std::vector<std::string> approvers;

  bool IsOtherSites() const { return kind == EntryKind::kHanded || kind == EntryKind::kElsewhere; }
  bool has_note() const { return !labels.empty() || !approvers.empty(); }
  bool IsOpenLoss() const { return tag_valid && kind == EntryKind::kLost && caller.empty(); }
};

// Conditions that an entry must all meet. LedgerFilter in key_service.proto explains them.
struct LedgerFilter {
  std::optional<absl::Time> since, until;
  std::string caller;
  Labels labels;
  std::vector<Bytes> digests;
  std::string request_id;
  std::optional<uint64_t> leaf;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_LEDGER_ENTRY_H_
