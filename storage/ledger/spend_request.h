// A request for a leaf.

#ifndef LEAFKEEP_STORAGE_LEDGER_SPEND_REQUEST_H_
#define LEAFKEEP_STORAGE_LEDGER_SPEND_REQUEST_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/any_invocable.h"
#include "absl/time/time.h"
#include "proto/labels.h"
#include "storage/ledger/spent_leaf.h"
#include "storage/types/daily_quotas.h"
#include "storage/types/interest.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// The ledger checks every field before it spends a leaf.
struct SpendRequest {
  VersionRef ref;

  Bytes message;
  Bytes context;
  std::string prehash;
  // In place of those three: the SHA-256 of a message that SpentLeaf::Update will be fed.
  std::optional<Bytes> stream_digest;

  std::string caller;
  std::string request_id;
  Labels labels;
  Labels vouched;         // The claims to record, which the service has checked.
  std::string file_name;  // For approvers.
  bool may_use_reserve = false;
  DailyQuotas quotas;
  size_t max_signature_size = SIZE_MAX;  // This request's share of a reply.
  bool fixed_width = false;              // Whether the reply is to have a form that only ECDSA has.

  Interest interest;  // A request that nobody waits for is dropped.

  // Called exactly once, on any thread and possibly inside Spend. It must not block or sign.
  absl::AnyInvocable<void(absl::StatusOr<SpentLeaf>) &&> done;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_SPEND_REQUEST_H_
