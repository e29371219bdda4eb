// The tables of approval requests, and of who approved that a key promotes its successors.

#ifndef LEAFKEEP_STORAGE_APPROVALS_APPROVAL_TABLE_H_
#define LEAFKEEP_STORAGE_APPROVALS_APPROVAL_TABLE_H_

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/approvals/approval.h"

namespace leafkeep {

class RecordKeys;
namespace sql {
struct Session;
}

// The requests that meet all that is given. "Open" is by the row's own word, which moves::StateOf
// may overrule. A kept message is checked only for a request that is named by its id or binding, so
// the cost of a list does not grow with the messages.
struct WhichRequests {
  std::optional<int64_t> id;
  bool open = false;
  std::span<const Digest> bindings;
  std::string_view key;
  std::string_view requester;
  // Up to `count`, in the order of their opening, after that one.
  std::optional<size_t> count;
  ApprovalPosition after;

  bool lock = false;
  bool with_content = false;
};

// How many approval requests are open, for each requester that has one.
using OpenCounts = std::map<std::string, size_t>;

// For one transaction.
class ApprovalTable {
 public:
  virtual ~ApprovalTable() = default;

  virtual absl::StatusOr<std::vector<ApprovalRequest>> Read(const WhichRequests& which) = 0;
  // By the rows' own word, so no count is too low. No row is read out, and no tag is checked.
  virtual absl::StatusOr<OpenCounts> CountOpen() = 0;
  // It also deletes those that expired long ago.
  virtual absl::Status Insert(std::span<const ApprovalRequest> requests) = 0;
  // Writes its stage, and who decided what. One that is no longer open loses its content.
  virtual absl::Status Update(const ApprovalRequest& request) = 0;

  // Nobody, if the tag is bad.
  virtual absl::StatusOr<Approvers> ReadPromotionApprovers(const std::string& key) = 0;
  virtual absl::Status SavePromotionApprovers(const std::string& key,
                                              const Approvers& approvers) = 0;
};

std::unique_ptr<ApprovalTable> NewApprovalTable(const sql::Session& session, RecordKeys& keys);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_APPROVALS_APPROVAL_TABLE_H_
