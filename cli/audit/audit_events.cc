// leafkeep audit events

#include "cli/audit/commands.h"
#include "cli/audit/event_text.h"
#include "cli/audit/report.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

class EventsCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--key", &key_, "Default: every key that you may audit, and the operator's commands")
        .Shown("NAME");
    DeclareFormat(parser, &format_);
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(session.json() ? PrintAsOneValue(session) : PrintReport(session));
    return Exit::kDone;
  }

 private:
  absl::Status PrintAsOneValue(Session& session) const {
    Json events = Json::array();
    RETURN_IF_ERROR(ForEachEvent(session, key_, [&](const v1::Event& event) {
      events.push_back(ToJson(event));
      return absl::OkStatus();
    }));
    PrintJson({{"events", events}});
    return absl::OkStatus();
  }

  absl::Status PrintReport(Session& session) const {
    ASSIGN_OR_RETURN(const OutputFile output, OutputFile::Prepare("-"));
    return output.WritePieces([&](OutputFile::Sink sink) {
      Report report(format_, kEventColumns, sink);
      RETURN_IF_ERROR(ForEachEvent(session, key_, [&](const v1::Event& event) {
        return report.Add(event, [&] { return CellsOf(event); });
      }));
      if (report.records() == 0) Note("There are no such events.");
      return report.Finish();
    });
  }

  std::string key_, format_ = "table";
};

}  // namespace

void AddEventsCommand(Group& audit) {
  audit.AddCommand("events", std::make_unique<EventsCommand>(),
                   "List administrative acts, approvals and the operator's commands",
                   {"leafkeep audit events", "leafkeep audit events --key firmware --format csv"});
}

}  // namespace leafkeep::cli
