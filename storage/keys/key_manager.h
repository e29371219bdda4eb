// Keys and their lifecycle.

#ifndef LEAFKEEP_STORAGE_KEYS_KEY_MANAGER_H_
#define LEAFKEEP_STORAGE_KEYS_KEY_MANAGER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "storage/events/audit_event.h"
#include "storage/keys/new_key.h"
#include "storage/types/key_info.h"
#include "storage/types/ledger_entry.h"

namespace leafkeep {

class KeyReports;
class Operations;
class VersionCache;
struct Description;

// A public key that the KEK vouches for: an edited database cannot swap it.
struct PublicKey {
  uint32_t version;
  const Algorithm* algorithm;
  Bytes bytes;
};

struct Genuineness {
  bool valid = false;
  bool genuine = false;
  uint32_t version = 0;
};

// What a person must see before confirming a version. ConfirmKeyVersionResponse explains each
// field.
struct ConfirmationPlan {
  VersionInfo version;
  std::string stamps;
  uint64_t next_leaf;
  std::optional<LedgerEntry> last_signature;
  std::optional<AuditEvent> last_event;
};

// Every call checks its arguments and blocks on the database. One that takes a `caller` is an act:
// it is recorded as an event, and may fail with APPROVAL_REQUIRED.
class KeyManager {
 public:
  KeyManager(Operations& operations, VersionCache& versions, KeyReports& reports)
      : operations_(operations), versions_(versions), reports_(reports) {}

  // These return a pending version, which any replica then generates in the background.
  absl::StatusOr<KeyInfo> Create(const NewKey& key, std::string_view caller);
  absl::StatusOr<KeyInfo> Import(const NewKey& key, ImportedSecret imported,
                                 std::string_view caller);
  absl::StatusOr<VersionInfo> Rotate(const std::string& name, std::string_view caller,
                                     std::string_view request_id = "");

  // Checks what Create would check, and times a sample of the work on a throw-away secret.
  absl::StatusOr<absl::Duration> EstimateCreate(const NewKey& key);

  absl::StatusOr<KeyInfo> Get(const std::string& name);
  // Up to `count` keys whose names follow `after`.
  absl::StatusOr<std::vector<KeyInfo>> List(const std::string& after, size_t count);

  absl::StatusOr<PublicKey> GetPublicKey(const VersionRef& ref);
  // For these two, version 0 means each generated version that is not destroyed, newest first.
  absl::StatusOr<std::vector<PublicKey>> VerifyingKeys(const VersionRef& ref);
  absl::StatusOr<Genuineness> CheckGenuine(const VersionRef& ref, View message, View signature);

  absl::StatusOr<KeyInfo> Update(const std::string& name, const KeySettings& changes,
                                 std::string_view caller);
  // Version 0: the newest.
  absl::StatusOr<VersionInfo> Promote(const VersionRef& ref, std::string_view caller);
  absl::StatusOr<VersionInfo> Disable(const VersionRef& ref, std::string_view caller);
  absl::StatusOr<VersionInfo> Enable(const VersionRef& ref, std::string_view caller);
  absl::StatusOr<VersionInfo> Destroy(const VersionRef& ref, std::string_view caller);
  absl::StatusOr<VersionInfo> Advance(const VersionRef& ref, uint64_t next_leaf,
                                      std::string_view caller);

  // Confirm takes the plan's stamps, and fails if the stores no longer have them.
  absl::StatusOr<ConfirmationPlan> PlanConfirmation(const VersionRef& ref,
                                                    std::optional<uint64_t> next_leaf);
  absl::StatusOr<VersionInfo> Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf,
                                      std::string_view stamps, std::string_view caller);

 private:
  // Performs `what` on one version.
  absl::StatusOr<VersionInfo> Move(const VersionRef& ref, Description what);

  Operations& operations_;
  VersionCache& versions_;
  KeyReports& reports_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_KEY_MANAGER_H_
