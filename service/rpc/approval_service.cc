// KeyService: the calls on approval requests.

#include <algorithm>
#include <utility>

#include "leafkeep/v1/key_service.pb.h"
#include "service/rpc/call.h"
#include "service/rpc/routes.h"
#include "service/rpc/services.h"
#include "service/wire/messages.h"
#include "service/wire/paging.h"

namespace leafkeep {
namespace {

bool MayReadContent(const Call& call, const Subject& subject) {
  return subject.requester == call.caller() || call.Has(kApprove, subject.ref.key);
}

bool MaySee(const Call& call, const Subject& subject) {
  return MayReadContent(call, subject) || call.Has(kAudit | kAdmin, subject.ref.key);
}

class ApprovalService final : public Routes {
 public:
  explicit ApprovalService(Runtime& runtime)
      : Routes(runtime, kKeyService), approvals_(runtime.store.approvals()) {
    Route("ListApprovals", &ApprovalService::ListApprovals);
    Route("GetApproval", &ApprovalService::GetApproval);
    Route("GrantApproval", &ApprovalService::GrantApproval);
    Route("DenyApproval", &ApprovalService::DenyApproval);
  }

 private:
  void ListApprovals(Exchange& exchange, const v1::ListApprovalsRequest* request,
                     v1::ListApprovalsResponse* response) {
    RunWithAnyKey("ListApprovals", exchange, request, [=, this](Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const size_t page_size, PageSize(request->page_size()));
      return FillPage(page_size, *response,
                      [&](size_t size) { return ListVisible(call, *request, size, *response); });
    });
  }

  void GetApproval(Exchange& exchange, const v1::GetApprovalRequest* request,
                   v1::GetApprovalResponse* response) {
    RunWithoutKey("GetApproval", exchange, request, [=, this](Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(ApprovalInfo info, Find(call, request->id()));
      if (!MayReadContent(call, info.request.subject)) info.request.subject.content.reset();
      Fill(info, *response->mutable_approval());
      return absl::OkStatus();
    });
  }

  void GrantApproval(Exchange& exchange, const v1::GrantApprovalRequest* request,
                     v1::GrantApprovalResponse* response) {
    Decide("GrantApproval", exchange, request, response,
           [=, this](Call& call, const ApprovalRequest& it) {
             return approvals_.Grant(it.id, call.caller(), AsView(request->digest()));
           });
  }

  void DenyApproval(Exchange& exchange, const v1::DenyApprovalRequest* request,
                    v1::DenyApprovalResponse* response) {
    Decide("DenyApproval", exchange, request, response,
           [=, this](Call& call, const ApprovalRequest& it) {
             return approvals_.Deny(
                 it.id, {call.caller(), call.Has(kAdmin, it.subject.ref.key), request->reason()});
           });
  }

  void Decide(MethodId method, Exchange& exchange, const auto* request, auto* response,
              auto decide) {
    RunWithoutKey(method, exchange, request, [=, this](Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const ApprovalInfo found, Find(call, request->id()));
      call.NoteKey(found.request.subject.ref.key);
      call.NoteVersion(found.request.subject.ref.version);
      call.NoteDetail("request=" + ApprovalIdText(found.request.id));
      ASSIGN_OR_RETURN(const ApprovalInfo info, decide(call, found.request));
      Fill(info, *response->mutable_approval());
      return absl::OkStatus();
    });
  }

  absl::StatusOr<ApprovalInfo> Find(const Call& call, const std::string& text) {
    ASSIGN_OR_RETURN(const int64_t id, ParseApprovalId(text));
    ASSIGN_OR_RETURN(ApprovalInfo info, approvals_.Get(id));
    if (!MaySee(call, info.request.subject)) return NoSuchApproval(id);
    return info;
  }

  // A token is the place of a request that the caller has seen, so it tells of no other.
  absl::Status ListVisible(const Call& call, const v1::ListApprovalsRequest& request,
                           size_t page_size, v1::ListApprovalsResponse& response) {
    int64_t micros = 0;
    ApprovalPosition after;
    RETURN_IF_ERROR(ParsePageToken(request.page_token(), micros, after.id));
    after.opened = absl::FromUnixMicros(micros);
    if (after.opened < kFirstTimestamp || after.opened > kLastTimestamp) return BadPageToken();

    Approvals::Filter filter{.ended = request.include_closed(), .key = request.key()};
    if (!call.HasOnSomeKey(kApprove | kAudit | kAdmin)) filter.requester = call.caller();
    std::string token;
    // One more than a page tells whether there is another. It reads on if some are not shown.
    for (size_t count = page_size + 1;; count = std::min(2 * count, kMaxPageSize)) {
      ASSIGN_OR_RETURN(const std::vector<ApprovalInfo> infos,
                       approvals_.List(filter, after, count));
      for (const ApprovalInfo& info : infos) {
        const Subject& subject = info.request.subject;
        after = {info.request.opened, info.request.id};
        if (!MaySee(call, subject) || !(filter.ended || IsOpen(info.state))) continue;
        if (std::cmp_equal(response.approvals_size(), page_size)) {
          response.set_next_page_token(token);
          return absl::OkStatus();
        }
        Fill(info, *response.add_approvals());
        token = absl::StrCat(absl::ToUnixMicros(after.opened), ":", after.id);
      }
      if (infos.size() < count) return absl::OkStatus();
    }
  }

  Approvals& approvals_;
};

}  // namespace

std::unique_ptr<Routes> NewApprovalService(Runtime& runtime) {
  return std::make_unique<ApprovalService>(runtime);
}

}  // namespace leafkeep
