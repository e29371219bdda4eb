#include "service/telemetry/log.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

namespace leafkeep {
namespace {

constexpr auto kLevelNames = std::to_array<std::string_view>({"info", "warning", "error"});

void Append(const Log::Field& field, nlohmann::ordered_json& line) {
  if (const auto* number = std::get_if<uint64_t>(&field.value)) {
    line[field.name] = *number;
  } else if (const auto text = std::get<std::string_view>(field.value); !text.empty()) {
    line[field.name] = Printable(text);
  }
}

}  // namespace

Log::Log() : Log(STDERR_FILENO, {}) {}

void Log::Write(Level level, std::string_view event, Fields fields) {
  Emit(level, event, fields, 0);
}

void Log::WriteLimited(std::string_view topic, Level level, std::string_view event, Fields fields) {
  const Instant now = clocks_.steady();
  uint64_t suppressed = 0;
  {
    const MutexLock lock(allowance_mutex_);
    auto found = allowances_.find(topic);
    if (found == allowances_.end()) found = allowances_.emplace(topic, Allowance{}).first;
    Allowance& allowance = found->second;
    const Instant full_at = std::max(allowance.full_at, now) + kInterval;
    if (full_at - now > kBurst * kInterval) {
      ++allowance.suppressed;
      return;
    }
    allowance.full_at = full_at;
    suppressed = std::exchange(allowance.suppressed, 0);
  }
  Emit(level, event, fields, suppressed);
}

void Log::Emit(Level level, std::string_view event, Fields fields, uint64_t suppressed) {
  nlohmann::ordered_json line;
  line["time"] = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", clocks_.wall(), absl::UTCTimeZone());
  Append({"level", kLevelNames[static_cast<size_t>(level)]}, line);
  Append({"event", event}, line);
  for (const Field& field : fields) Append(field, line);
  Append(UnlessZero("suppressed", suppressed), line);
  if (const uint64_t total = dropped(); dropped_when_told_.exchange(total) != total) {
    Append({"dropped", total}, line);
  }
  writer_.Write(line.dump() + "\n");
}

std::string Printable(std::string_view text, size_t longest) {
  std::string printable;
  for (const unsigned char byte : text) {
    if (printable.size() >= longest) return printable + "...";
    if (absl::ascii_isprint(byte)) {
      printable.push_back(static_cast<char>(byte));
    } else {
      absl::StrAppendFormat(&printable, "\\x%02x", byte);
    }
  }
  return printable;
}

}  // namespace leafkeep
