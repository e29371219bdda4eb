#include "cli/audit/event_text.h"

#include "absl/strings/str_join.h"
#include "cli/commands/key_text.h"

namespace leafkeep::cli {

Cells CellsOf(const v1::Event& event) {
  return {absl::StrCat(event.number()),
          TimeText(event.time()),
          event.tag_valid() ? "good" : "BAD",
          event.method(),
          event.caller(),
          event.key(),
          event.version() == 0 ? "" : absl::StrCat(event.version()),
          event.approval_id(),
          absl::StrJoin(event.approvers(), ", "),
          absl::StrJoin(LabelTexts(event.labels()), ", "),
          event.detail(),
          absl::StrJoin(LabelTexts(event.claims()), ", ")};
}

absl::Status ForEachEvent(Session& session, const std::string& key,
                          absl::FunctionRef<absl::Status(const v1::Event&)> visit) {
  v1::ListEventsRequest request;
  request.set_key(key);
  return ForEachPage(session, &Client::ListEvents, request, [&](const auto& page) {
    for (const v1::Event& event : page.events()) RETURN_IF_ERROR(visit(event));
    return absl::OkStatus();
  });
}

}  // namespace leafkeep::cli
