// KeyService: the calls that read and check the ledger and the events.

#include <algorithm>

#include "leafkeep/v1/key_service.pb.h"
#include "proto/api_limits.h"
#include "service/rpc/call.h"
#include "service/rpc/routes.h"
#include "service/rpc/services.h"
#include "service/wire/messages.h"
#include "service/wire/paging.h"

namespace leafkeep {
namespace {

// A ledger's page token is "version:leaf", so that a promotion does not change what is being read.
struct LedgerPosition {
  VersionRef ref;
  uint64_t leaf = 0;
};

std::string PageToken(uint32_t version, std::optional<uint64_t> next) {
  return next ? absl::StrCat(version, ":", *next) : "";
}

absl::StatusOr<LedgerPosition> PositionOf(const auto& request) {
  LedgerPosition position{{request.key(), request.version()}};
  RETURN_IF_ERROR(ParsePageToken(request.page_token(), position.ref.version, position.leaf));
  if (position.leaf > kMaxCapacity ||
      (request.version() != 0 && request.version() != position.ref.version)) {
    return BadPageToken();
  }
  return position;
}

// That of the events is the last number that was read.
absl::StatusOr<uint64_t> LastEventRead(const std::string& token) {
  int64_t number = 0;
  if (token.empty() || (absl::SimpleAtoi(token, &number) && number > 0)) return number;
  return BadPageToken();
}

absl::StatusOr<absl::Time> TimeOf(const google::protobuf::Timestamp& message) {
  const absl::Time time =
      absl::FromUnixSeconds(message.seconds()) + absl::Nanoseconds(message.nanos());
  if (time >= kFirstTimestamp && time <= kLastTimestamp + absl::Seconds(1)) return time;
  return Error(Reason::kBadRequest, "a filter's times must be in the years 1 to 9999.");
}

absl::StatusOr<LedgerFilter> FilterOf(const v1::LedgerFilter& message) {
  if (message.caller().size() > kMaxRecordedCallerSize ||
      message.request_id().size() > kMaxRequestIdSize) {
    return Error(Reason::kBadRequest,
                 "the filter's caller or request id is longer than any can be.");
  }
  if (!message.request_id().empty() && message.caller().empty()) {
    return Error(Reason::kBadRequest, "a request id belongs to one caller. Name that caller too.");
  }
  const auto is_digest = [](const std::string& bytes) { return bytes.size() == sizeof(Digest); };
  if (std::cmp_greater(message.digests_size(), kMaxFilterDigests) ||
      !std::ranges::all_of(message.digests(), is_digest)) {
    return Error(Reason::kBadRequest, "a filter takes up to ", kMaxFilterDigests,
                 " digests, each the 32 bytes of a SHA-256.");
  }
  LedgerFilter filter{.caller = message.caller(),
                      .labels = {message.labels().begin(), message.labels().end()},
                      .request_id = message.request_id()};
  const Labels claims(message.claims().begin(), message.claims().end());
  RETURN_IF_ERROR(CheckLabels(filter.labels));
  RETURN_IF_ERROR(CheckLabels(claims));
  filter.labels = WithVouched(std::move(filter.labels), claims);
  if (message.has_leaf()) filter.leaf = std::min(message.leaf(), kMaxCapacity);
  for (const std::string& digest : message.digests())
    filter.digests.push_back(ToBytes(AsView(digest)));
  if (message.has_since()) {
    ASSIGN_OR_RETURN(filter.since, TimeOf(message.since()));
  }
  if (message.has_until()) {
    ASSIGN_OR_RETURN(filter.until, TimeOf(message.until()));
  }
  return filter;
}

void AddFinding(const VersionRef& ref, Finding finding, std::string_view heading,
                v1::CheckLedgerResponse& response) {
  finding.text = absl::StrCat(heading, Printable(finding.text));
  *(finding.written_off ? response.add_written_off() : response.add_problems()) = finding.text;
  Fill(ref, finding, *response.add_findings());
}

class AuditService final : public Routes {
 public:
  explicit AuditService(Runtime& runtime)
      : Routes(runtime, kKeyService),
        audit_(runtime.store.audit()),
        events_(runtime.store.events()) {
    Route("ListLedgerEntries", &AuditService::ListLedgerEntries);
    Route("CheckLedger", &AuditService::CheckLedger);
    Route("ListEvents", &AuditService::ListEvents);
    Route("CheckEvents", &AuditService::CheckEvents);
  }

 private:
  void ListLedgerEntries(Exchange& exchange, const v1::ListLedgerEntriesRequest* request,
                         v1::ListLedgerEntriesResponse* response) {
    Run("ListLedgerEntries", exchange, request, [=, this](Call&) -> absl::Status {
      ASSIGN_OR_RETURN(const size_t page_size, PageSize(request->page_size(), kMaxPageSize));
      ASSIGN_OR_RETURN(const LedgerPosition from, PositionOf(*request));
      ASSIGN_OR_RETURN(const LedgerFilter filter, FilterOf(request->filter()));
      return FillPage(page_size, *response, [&](size_t size) -> absl::Status {
        ASSIGN_OR_RETURN(const LedgerPage page,
                         request->has_filter() ? audit_.Search(from.ref, from.leaf, size, filter)
                                               : audit_.List(from.ref, from.leaf, size));
        for (const LedgerEntry& entry : page.entries) {
          Fill(request->key(), page, entry, *response->add_entries());
        }
        for (const LedgerEntry& range : page.received)
          Fill(request->key(), page, range, *response->add_received());
        for (const LedgerEntry& entry : page.unrecorded) {
          Fill(request->key(), page, entry, *response->add_unrecorded());
        }
        response->set_next_page_token(PageToken(page.version, page.next));
        response->set_filtered(request->has_filter());
        return absl::OkStatus();
      });
    });
  }

  void CheckLedger(Exchange& exchange, const v1::CheckLedgerRequest* request,
                   v1::CheckLedgerResponse* response) {
    if (request->key().empty() && request->version() == 0) {
      return RunWithoutKey("CheckLedger", exchange, request,
                           [=, this](Call& call) { return ReportLostVersions(call, *response); });
    }
    Run("CheckLedger", exchange, request, [=, this](Call&) -> absl::Status {
      ASSIGN_OR_RETURN(const LedgerPosition from, PositionOf(*request));
      ASSIGN_OR_RETURN(const LedgerCheck check, audit_.Check(from.ref, from.leaf));
      response->set_version(check.version);
      response->set_entries(check.entries);
      response->set_signed_leaves(check.signed_leaves);
      response->set_skipped_leaves(check.skipped_leaves);
      response->set_pruned_leaves(check.pruned_leaves);
      response->set_elsewhere_leaves(check.elsewhere_leaves);
      for (const Finding& finding : check.findings)
        AddFinding({request->key(), check.version}, finding, "", *response);
      response->set_next_page_token(PageToken(check.version, check.next));
      return absl::OkStatus();
    });
  }

  absl::Status ReportLostVersions(const Call& call, v1::CheckLedgerResponse& response) {
    ASSIGN_OR_RETURN(const auto losses, audit_.LostVersions());
    for (const auto& [ref, finding] : losses) {
      if (!ref.key.empty() && !call.MaySee(ref.key)) continue;
      const std::string name = ref.key.empty() ? "a key of unknown name"
                                               : absl::StrCat(ref.key, " version ", ref.version);
      AddFinding(ref, finding, name + ": ", response);
    }
    return absl::OkStatus();
  }

  void ListEvents(Exchange& exchange, const v1::ListEventsRequest* request,
                  v1::ListEventsResponse* response) {
    RunWithAnyKey("ListEvents", exchange, request, [=, this](Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const size_t page_size, PageSize(request->page_size()));
      ASSIGN_OR_RETURN(const uint64_t after, LastEventRead(request->page_token()));
      return FillPage(page_size, *response, [&](size_t size) -> absl::Status {
        ASSIGN_OR_RETURN(std::vector<AuditEvent> events, events_.List(after, size));
        for (AuditEvent& event : events) {
          // The changes name every key. Whoever audits only some of them gets the digest.
          if (event.method == kPolicyChanged && !call.MaySee("*")) {
            event.detail.resize(std::min(event.detail.find(';'), event.detail.size()));
          }
          const std::string& key = event.ref.key;
          if (request->key().empty() ? key.empty() || call.MaySee(key) : key == request->key()) {
            Fill(event, *response->add_events());
          }
        }
        if (events.size() == size)
          response->set_next_page_token(absl::StrCat(events.back().number));
        return absl::OkStatus();
      });
    });
  }

  void CheckEvents(Exchange& exchange, const v1::CheckEventsRequest* request,
                   v1::CheckEventsResponse* response) {
    RunWithoutKey("CheckEvents", exchange, request, [=, this](Call&) -> absl::Status {
      ASSIGN_OR_RETURN(const uint64_t after, LastEventRead(request->page_token()));
      ASSIGN_OR_RETURN(const EventCheck check, events_.Check(after));
      response->set_events(check.events);
      for (const Finding& finding : check.findings) {
        response->add_problems(finding.text);
        Fill({}, finding, *response->add_findings());
      }
      if (check.next) response->set_next_page_token(absl::StrCat(*check.next));
      return absl::OkStatus();
    });
  }

  Audit& audit_;
  EventAudit& events_;
};

}  // namespace

std::unique_ptr<Routes> NewAuditService(Runtime& runtime) {
  return std::make_unique<AuditService>(runtime);
}

}  // namespace leafkeep
