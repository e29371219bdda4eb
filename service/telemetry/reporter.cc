#include "service/telemetry/reporter.h"

namespace leafkeep {
namespace {

struct Line {
  std::string_view event;
  Level level;
  bool may_repeat = false;  // With each request or sweep, for as long as the fault lasts.
};

Line LineFor(Event event) {
  switch (event) {
    case Event::kKeyGenerated:
      return {"key_generated", Level::kInfo};
    case Event::kGenerationFailed:
      return {"generation_failed", Level::kError};
    case Event::kSuccessorCreated:
      return {"successor_created", Level::kInfo};
    case Event::kSuccessorPromoted:
      return {"successor_promoted", Level::kInfo};
    case Event::kLeavesSkipped:
      return {"leaves_skipped", Level::kWarning};
    case Event::kRollbackSeen:
      return {"rollback_seen", Level::kError};
    case Event::kTreeRebuilt:
      return {"tree_rebuilt", Level::kWarning};
    case Event::kKeyUnconfirmed:
      return {"key_unconfirmed", Level::kError};
    case Event::kAmbiguousKek:
      return {"ambiguous_kek", Level::kWarning};
    case Event::kAnchorDown:
      return {"anchor_down", Level::kError};
    case Event::kAnchorBack:
      return {"anchor_back", Level::kInfo};
    case Event::kWitnessBehind:
      return {"witness_behind", Level::kError, true};
    case Event::kStateCorrupt:
      return {"state_corrupt", Level::kError, true};
    case Event::kSelfCheckFailed:
      return {"self_check_failed", Level::kError, true};
    case Event::kBackgroundFailed:
      return {"background_failed", Level::kWarning, true};
  }
  return {"unknown", Level::kError};
}

}  // namespace

void Reporter::Report(Event event, const VersionRef& version, std::string_view detail) {
  metrics_.CountEvent(event);
  const Line line = LineFor(event);
  const Log::Fields fields = {
      {"key", version.key}, Log::UnlessZero("version", version.version), {"detail", detail}};
  if (line.may_repeat) {
    log_.WriteLimited(line.event, line.level, line.event, fields);
  } else {
    log_.Write(line.level, line.event, fields);
  }
}

}  // namespace leafkeep
