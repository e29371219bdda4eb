// leafkeep bench

#include <algorithm>
#include <cmath>
#include <optional>

#include "cli/commands/commands.h"
#include "cli/commands/load.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"
#include "client/remote_key.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

constexpr uint64_t kMaxCount = 100'000'000;
constexpr uint32_t kMaxConcurrency = 100'000;
constexpr uint32_t kMaxThreads = 1024;

double Rounded(double value) { return std::round(value * 1000) / 1000; }

// By nearest rank; 0 if there are no values.
double Percentile(std::vector<float>& values, size_t percent) {
  if (values.empty()) return 0;
  const auto rank = static_cast<ptrdiff_t>((values.size() * percent + 99) / 100);
  std::ranges::nth_element(values, values.begin() + rank - 1);
  return Rounded(values[rank - 1]);
}

class BenchCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--key", &load_.key, "Sign with this key, which spends its leaves").Shown("NAME");
    parser.Add("--key-version", &load_.version, "Default: the primary version");
    parser.AddFlag("--empty", &empty_, "Call the health check instead: the cost of gRPC alone");
    parser.Add("--count", &load_.count, "How many signatures or health checks")
        .Between(1, kMaxCount)
        .Required();
    parser.Add("--concurrency", &load_.concurrency, "Calls in flight").Between(1, kMaxConcurrency);
    parser.Add("--batch", &load_.batch, "Use BatchSign, with this many messages a call")
        .Between(1, kMaxBatchItems);
    parser.AddFlag("--id-for-each", &load_.id_for_each,
                   "With --batch: give each message a request id, in place of one for the call");
    parser.AddFlag(
        "--threads", &threads_,
        "Sign from --concurrency threads through the C++ client, which merges their calls");
    parser.Add("--rate", &load_.rate, "Offer this many a second, as far as --concurrency allows");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    if (threads_ &&
        (empty_ || load_.batch != 0 || load_.rate != 0 || load_.concurrency > kMaxThreads)) {
      return absl::InvalidArgumentError(
          "--threads takes no --empty, --batch or --rate, and a --concurrency of at most 1,024.");
    }
    std::optional<RemoteKey> key;
    if (empty_) {
      load_.key.clear();
      if (load_.batch != 0) return absl::InvalidArgumentError("--empty takes no --batch.");
    } else if (load_.key.empty()) {
      return absl::InvalidArgumentError("give --key, with a key that you can spare, or --empty.");
    } else {
      ASSIGN_OR_RETURN(key, session.OpenKey(load_.key, load_.version));
      load_.version = key->version();
      Note("This spends ", FormatCount(load_.count, "leaf", "leaves"), " of ", load_.key,
           " version ", load_.version, ".");
    }
    ASSIGN_OR_RETURN(const Client* client, session.client());
    ASSIGN_OR_RETURN(LoadResult result,
                     threads_ ? RunThreads(*key, load_) : RunLoad(*client, load_));

    const double per_second = static_cast<double>(result.done) / result.seconds;
    const double offered = static_cast<double>(load_.count) /
                           (result.seconds_to_offer > 0 ? result.seconds_to_offer : result.seconds);
    const double p50 = Percentile(result.latencies_ms, 50);
    const double p99 = Percentile(result.latencies_ms, 99);
    if (session.json()) {
      PrintJson({{"per_second", Rounded(per_second)},
                 {"p50_ms", p50},
                 {"p99_ms", p99},
                 {"errors", result.errors},
                 {"refused", result.refused},
                 {"refused_p99_ms", Percentile(result.refusal_latencies_ms, 99)},
                 {"offered_per_second", Rounded(offered)},
                 {"done", result.done},
                 {"seconds", Rounded(result.seconds)}});
    } else {
      PrintTable({{"Done", absl::StrCat(FormatCount(result.done, empty_ ? "call" : "signature"),
                                        " in ", FormatSeconds(result.seconds))},
                  {"Rate", FormatNumber(std::llround(per_second)) + " a second"},
                  {"Latency", absl::StrCat("median ", FormatSeconds(p50 / 1000),
                                           ", 99th percentile ", FormatSeconds(p99 / 1000))},
                  {"Refused", FormatNumber(result.refused)},
                  {"Errors", FormatNumber(result.errors)}});
    }
    if (result.errors == 0) return Exit::kDone;
    Note("leafkeep: the first error was ", result.first_error.message());
    return Exit::kFailed;
  }

 private:
  Load load_{.concurrency = 16};
  bool empty_ = false;
  bool threads_ = false;
};

}  // namespace

void AddBenchCommand(Group& program) {
  program.AddCommand("bench", std::make_unique<BenchCommand>(),
                     "Measure the daemon's throughput and latency",
                     {"leafkeep bench --key scratch --count 20000 --concurrency 64",
                      "leafkeep bench --key scratch --count 20000 --concurrency 4 --batch 64",
                      "leafkeep bench --empty --count 20000 --concurrency 64"});
}

}  // namespace leafkeep::cli
