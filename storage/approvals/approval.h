// Approval requests. docs/access.md explains them.

#ifndef LEAFKEEP_STORAGE_APPROVALS_APPROVAL_H_
#define LEAFKEEP_STORAGE_APPROVALS_APPROVAL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "base/crypto.h"
#include "proto/labels.h"
#include "storage/events/audit_event.h"
#include "storage/types/key_info.h"
#include "storage/types/quorum.h"

namespace leafkeep {

inline constexpr std::string_view kSignMethod = "Sign";  // Batches and streams too.

using Approvers = std::vector<std::string>;

// Exactly what approvers agree to.
struct Subject {
  VersionRef ref;        // Version 0: the key as a whole.
  Digest fingerprint{};  // Of the version's secret; zeros if there is none yet.
  std::string algorithm;
  std::string method;
  std::string detail;  // The arguments of an administrative call.
  Bytes digest;        // Of the message, or of all that an import brings.
  std::string requester;
  Labels labels;  // With the vouched claims, which bind nothing: a job that runs again has others.

  // For approvers to read. The digest binds them.
  Bytes context;
  std::string prehash;
  std::optional<Bytes> content;  // The message, if it is short and was not streamed.
  std::string file_name;         // Only the requester's word.

  Guarded kind() const { return method == kSignMethod ? Guarded::kSign : Guarded::kAdmin; }
  // The same for two calls only if one approval could serve either.
  Digest Binding() const;
};

// The numbers are stored.
enum class ApprovalStage : uint8_t { kOpen = 0, kUsed = 1, kDenied = 2 };

// A request, as the two stores have it.
struct ApprovalRequest {
  int64_t id = 0;
  Subject subject;
  Bytes content_hash;    // SHA-256 of the message, if that is kept.
  uint64_t witness = 0;  // The id of the witness beside which it was opened.
  absl::Time opened;
  absl::Time expires;
  ApprovalStage stage = ApprovalStage::kOpen;
  Approvers approvers;
  std::string denier;
  Approvers checkers;  // Those of the approvers who gave the digest themselves.
  std::string reason;  // The denier's.

  bool tag_valid = false;
  bool closed = false;  // At the witness: some copy of the database has used or denied it.
};

// An approver may end a request, and so may its requester and an administrator of its key.
struct Denial {
  std::string_view caller;
  bool administers = false;
  std::string_view reason;
};

// resources.proto explains each, and has the same numbers.
enum class ApprovalState : uint8_t {
  kWaiting = 1,
  kApproved,
  kUsed,
  kDenied,
  kExpired,
  kVoid,
  kDamaged,
};
inline bool IsOpen(ApprovalState state) { return state <= ApprovalState::kApproved; }

// A request under the policy of the moment. Its approvers are those who count.
struct ApprovalInfo {
  ApprovalRequest request;
  ApprovalState state;
  size_t required;
};

// A place in the list of requests, which is in the order of opening.
struct ApprovalPosition {
  absl::Time opened = absl::UnixEpoch();
  int64_t id = 0;
};

// The reverse of ApprovalIdText.
absl::StatusOr<int64_t> ParseApprovalId(std::string_view text);

absl::Status NoSuchApproval(int64_t id);

// The event of `caller` opening, approving or denying a request.
AuditEvent EventAbout(const ApprovalRequest& request, std::string_view method,
                      std::string_view caller);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_APPROVALS_APPROVAL_H_
