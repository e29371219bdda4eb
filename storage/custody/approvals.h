// What approvers do: read requests, and approve or deny them.

#ifndef LEAFKEEP_STORAGE_CUSTODY_APPROVALS_H_
#define LEAFKEEP_STORAGE_CUSTODY_APPROVALS_H_

#include <string_view>
#include <vector>

#include "storage/approvals/approval.h"

namespace leafkeep {

class Operations;

// Every call blocks on both stores. It is for the caller to decide who may see a request.
class Approvals {
 public:
  explicit Approvals(Operations& operations) : operations_(operations) {}

  struct Filter {
    bool ended;                  // Without it, those whose own row says so are left out.
    std::string_view key;        // Empty for any.
    std::string_view requester;  // Likewise.
  };
  // Up to `count` requests that follow `after`.
  absl::StatusOr<std::vector<ApprovalInfo>> List(const Filter& filter, ApprovalPosition after,
                                                 size_t count);

  // With its content, if that is kept.
  absl::StatusOr<ApprovalInfo> Get(int64_t id);

  // A `digest` that is not empty must be the request's. The approver has then checked the file.
  absl::StatusOr<ApprovalInfo> Grant(int64_t id, std::string_view approver, View digest);
  absl::StatusOr<ApprovalInfo> Deny(int64_t id, const Denial& denial);

 private:
  Operations& operations_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_APPROVALS_H_
