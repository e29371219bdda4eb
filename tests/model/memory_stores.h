// The database, the witness and the TPM as plain values, so that copying one is a backup.

#ifndef LEAFKEEP_TESTS_MODEL_MEMORY_STORES_H_
#define LEAFKEEP_TESTS_MODEL_MEMORY_STORES_H_

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "storage/custody/database.h"
#include "storage/rules/shadow_moves.h"
#include "storage/witness/anchor.h"

namespace leafkeep::model {

// What befalls one process. It may die between any two of its durable writes.
struct Fate {
  // Call it before each such write.
  absl::Status BeforeWrite() {
    died |= writes_left-- == 0;
    return died ? Error(Reason::kDatabaseUnavailable, "the process is dead") : absl::OkStatus();
  }

  int writes_left = -1;  // For ever.
  bool died = false;
  bool loses_batches = false;  // Their commits fail.
  // KEKs are numbered. It holds these, and wraps with the newest.
  int oldest_kek = 0;
  int newest_kek = 0;
};

struct DatabaseContents {
  struct Key {
    uint32_t primary = 1;
    KeySettings settings;
  };
  struct Version {
    VersionRow row;  // Without what is its key's.
    int kek = 0;
    Bytes secret, tag_key, public_key, last_signature, made_by;
    bool exportable = false;
    std::map<uint64_t, LedgerEntry> ledger;
    std::vector<LeafRange> ranges;
  };

  // As after a restart, a restore or a copy.
  DatabaseContents WithoutStamps() const;

  Pairing pairing;
  int kek = 0;
  std::map<std::string, Key> keys;
  std::map<int64_t, Version> versions;
  VersionNumbers lost_numbers;
  MarkTable lost_marks;
  std::map<int64_t, ApprovalRequest> requests;
  std::map<std::string, Approvers> promotion_approvers;
  uint64_t last_event = 0;
};

using StampedMarks = std::map<Digest, StampedMark>;
// The shadows in its memory, under each witness that they name.
using Machine = std::map<WitnessId, std::set<std::shared_ptr<StampedMarks>>>;

// Each kind has shadows, but only the copies of a folder share theirs. A server's stand for its
// stamps, and go with each restart, restore or copy.
struct WitnessContents {
  // A new and empty one. A folder is on a `machine`.
  explicit WitnessContents(Machine* machine = nullptr) : machine(machine) {}
  WitnessContents Copied() const;

  Machine* machine;
  WitnessIdentity identity = {static_cast<WitnessId>(RandomId())};
  StampedMarks marks;
  std::shared_ptr<StampedMarks> shadows = std::make_shared<StampedMarks>();
  std::map<Digest, int64_t> writings;
  VersionNumbers numbers;
  std::set<int64_t> closed;
  uint64_t last_event = 0;
};

// One process's way to each. The arguments must outlive the result.
std::unique_ptr<Database> NewMemoryDatabase(DatabaseContents& contents, Fate& fate);
std::unique_ptr<Witness> NewMemoryWitness(WitnessContents& contents, Fate& fate);
std::unique_ptr<Anchor> NewMemoryAnchor(AnchorTable& contents, Fate& fate);

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_MEMORY_STORES_H_
