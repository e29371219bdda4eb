// The daemon's log: one JSON object a line.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_LOG_H_
#define LEAFKEEP_SERVICE_TELEMETRY_LOG_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "absl/time/time.h"
#include "core/mutex.h"

namespace leafkeep {

enum class Level : uint8_t { kInfo, kWarning, kError };

// Thread-safe. Text may be any bytes: it cannot end its string or its line.
class Log {
 public:
  struct Field {
    std::string_view name;
    std::variant<std::string_view, uint64_t> value;  // Empty text is left out.
  };
  static Field UnlessZero(std::string_view name, uint64_t number) {
    return number == 0 ? Field{name, ""} : Field{name, number};
  }
  using Fields = std::initializer_list<Field>;
  using Sink = std::function<void(std::string_view line)>;

  // A topic may write this many lines at once, and then one in each interval.
  static constexpr int kBurst = 50;
  static constexpr absl::Duration kInterval = absl::Milliseconds(200);

  Log();  // To standard error.
  Log(Sink sink, std::function<absl::Time()> clock);

  void Write(Level level, std::string_view event, Fields fields = {});

  // For lines that callers can provoke. Each `topic`, one of a fixed few, has its own allowance, so
  // a flood of one cannot hide another. The next line that passes counts those `suppressed`.
  void WriteLimited(std::string_view topic, Level level, std::string_view event, Fields fields);

 private:
  struct Allowance {
    absl::Time full_at = absl::InfinitePast();
    uint64_t suppressed = 0;
  };

  void Emit(Level level, std::string_view event, Fields fields, uint64_t suppressed);

  const Sink sink_ ABSL_GUARDED_BY(sink_mutex_);
  const std::function<absl::Time()> clock_;
  Mutex sink_mutex_;
  Mutex allowance_mutex_;
  std::map<std::string, Allowance, std::less<>> allowances_ ABSL_GUARDED_BY(allowance_mutex_);
};

// The start of `text` in printable ASCII, with other bytes as \xNN. Fits an HTTP/2 trailer.
std::string Printable(std::string_view text);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_LOG_H_
