// Reading the events, and their rows in a report.

#ifndef LEAFKEEP_CLI_AUDIT_EVENT_TEXT_H_
#define LEAFKEEP_CLI_AUDIT_EVENT_TEXT_H_

#include <string>
#include <string_view>

#include "cli/audit/report.h"
#include "leafkeep/v1/resources.pb.h"

namespace leafkeep::cli {

// In a signed export as JSON Lines, an event's line is this, the event and "}".
inline constexpr std::string_view kEventLineStart = R"({"event":)";

inline const Cells kEventColumns = {"number",    "time",   "tag",     "method",
                                    "caller",    "key",    "version", "request",
                                    "approvers", "labels", "detail",  "claims"};
Cells CellsOf(const v1::Event& event);

// Those of one key, or with an empty one all that the caller may see.
absl::Status ForEachEvent(Session& session, const std::string& key,
                          absl::FunctionRef<absl::Status(const v1::Event&)> visit);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_EVENT_TEXT_H_
