// The daemon's log: one JSON object a line.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_LOG_H_
#define LEAFKEEP_SERVICE_TELEMETRY_LOG_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/instant.h"
#include "core/mutex.h"
#include "service/telemetry/line_writer.h"

namespace leafkeep {

enum class Level : uint8_t { kInfo, kWarning, kError };

// Thread-safe, and never stuck behind its reader. Text may be any bytes: it cannot end its string
// or its line.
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
  struct Clocks {
    std::function<absl::Time()> wall = absl::Now;
    std::function<Instant()> steady = Instant::Now;
  };

  // A topic may write this many lines at once, and then one in each interval.
  static constexpr int kBurst = 50;
  static constexpr absl::Duration kInterval = absl::Milliseconds(200);

  Log();  // To standard error.
  Log(int descriptor, Clocks clocks) : clocks_(std::move(clocks)), writer_(descriptor) {}

  // Lines that the reader did not take. The next one that it does take has this as `dropped`.
  uint64_t dropped() const { return writer_.dropped(); }

  void Write(Level level, std::string_view event, Fields fields = {});

  // For lines that callers can provoke. Each `topic`, one of a fixed few, has its own allowance, so
  // a flood of one cannot hide another. The next line that passes counts those `suppressed`.
  void WriteLimited(std::string_view topic, Level level, std::string_view event, Fields fields);

 private:
  struct Allowance {
    Instant full_at;
    uint64_t suppressed = 0;
  };

  void Emit(Level level, std::string_view event, Fields fields, uint64_t suppressed);

  const Clocks clocks_;
  LineWriter writer_;
  std::atomic<uint64_t> dropped_when_told_ = 0;
  Mutex allowance_mutex_;
  std::map<std::string, Allowance, std::less<>> allowances_ ABSL_GUARDED_BY(allowance_mutex_);
};

// The start of `text` in printable ASCII, with other bytes as \xNN. By default it fits an HTTP/2
// trailer.
std::string Printable(std::string_view text, size_t longest = 1500);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_LOG_H_
