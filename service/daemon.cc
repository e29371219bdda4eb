#include "service/daemon.h"

#include <sched.h>

#include <csignal>
#include <memory>
#include <set>
#include <utility>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/thread.h"
#include "base/version.h"
#include "companions/algorithms.h"
#include "companions/self_test.h"
#include "core/schemes/self_test.h"
#include "service/access_files.h"
#include "service/http/connect_server.h"
#include "service/http/page_server.h"
#include "service/open_files.h"
#include "service/policy_recorder.h"
#include "service/rpc/rpc_server.h"
#include "service/telemetry/pages.h"
#include "service/telemetry/reporter.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kTick = absl::Milliseconds(250);

sigset_t SignalSet(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

bool WaitForStopSignal(absl::Duration timeout) {
  const sigset_t signals = SignalSet({SIGTERM, SIGINT});
  const timespec wait = absl::ToTimespec(timeout);
  return sigtimedwait(&signals, nullptr, &wait) > 0;
}

// A call passes through several threads. If each one that wakes preempts the one that woke it, they
// take turns on every call; if it waits its turn, it finds several to handle. Threads made later
// inherit this, and a policy that the operator chose stays.
void StopPreemptingOnWakeup() {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

// Turns what gRPC and protobuf have to say, such as why a handshake failed, into lines of our log.
class LibraryLog final : public absl::LogSink {
 public:
  explicit LibraryLog(Log& log) : log_(log) {
    absl::InitializeLog();
    absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
    absl::AddLogSink(this);
  }
  ~LibraryLog() override { absl::RemoveLogSink(this); }

  void Send(const absl::LogEntry& entry) override {
    const Level level =
        entry.log_severity() == absl::LogSeverity::kInfo ? Level::kInfo : Level::kWarning;
    log_.WriteLimited("grpc", level, "grpc", {{"detail", entry.text_message()}});
  }

 private:
  Log& log_;
};

std::string KernelsOf(const Registry& registry) {
  std::set<std::string_view> kernels;
  for (const Algorithm* algorithm : registry.All()) {
    for (const std::string_view kernel :
         absl::StrSplit(algorithm->info().kernel, absl::ByAnyChar("+, "), absl::SkipEmpty())) {
      kernels.insert(kernel);
    }
  }
  return absl::StrJoin(kernels, ",");
}

// The main thread's work while the daemon serves.
struct Chores {
  void Do() {
    const absl::Status readiness = pages.Readiness();
    if (readiness != std::exchange(last_readiness, readiness)) {
      log.Write(readiness.ok() ? Level::kInfo : Level::kWarning,
                readiness.ok() ? "ready" : "not_ready", {{"detail", readiness.message()}});
    }
    server.Tick(readiness.ok());
    access.Reload();
    policies.Follow(access.policy().load());
  }

  RpcServer& server;
  Pages& pages;
  AccessFiles& access;
  PolicyRecorder& policies;
  Log& log;
  absl::Status last_readiness;
};

void Drain(const ServeOptions& options, Chores& chores, HttpServer* http) {
  // A second Ctrl-C ends the process at once.
  const sigset_t interrupt = SignalSet({SIGINT});
  pthread_sigmask(SIG_UNBLOCK, &interrupt, nullptr);
  chores.pages.Drain();
  chores.Do();
  chores.log.Write(Level::kInfo, "draining");
  for (const Instant end = Instant::Now() + options.drain_delay; Instant::Now() < end;
       chores.Do()) {
    absl::SleepFor(std::min(kTick, end - Instant::Now()));
  }
  chores.server.Drain(options.drain_timeout, [http] {
    if (http != nullptr) http->Stop();
  });
}

}  // namespace

absl::Status ServeOptions::Check() const {
  std::vector<std::string_view> given;
  std::vector<std::string_view> missing;
  for (const auto& [name, file] :
       {std::pair("--tls-cert", &tls_cert), std::pair("--tls-key", &tls_key),
        std::pair("--client-ca", &client_ca), std::pair("--policy", &policy)}) {
    if (allow_tokens && file == &client_ca && file->empty()) continue;
    (file->empty() ? missing : given).emplace_back(name);
  }
  if (allow_tokens) given.emplace_back("--allow-tokens");
  if (!plaintext && !missing.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        allow_tokens ? "TLS needs " : "mutual TLS needs ", absl::StrJoin(missing, ", "),
        ". For this machine alone, --plaintext serves without TLS or rights."));
  }
  if (plaintext && !given.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--plaintext and --dev allow everything, and would ignore ",
                     absl::StrJoin(given, ", "), ". Give one or the other."));
  }
  for (const Address& address : {listen, http_listen.value_or(listen)}) {
    if (!plaintext || address.IsLoopback()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("--plaintext and --dev let anyone sign, so they listen only on loopback, not ",
                     "on ", address.ToString(), ". Use 127.0.0.1, or mutual TLS."));
  }
  return absl::OkStatus();
}

void HoldStopSignals() {
  const sigset_t signals = SignalSet({SIGTERM, SIGINT});
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

absl::Status Serve(const ServeOptions& options, const StoreOptions& stores,
                   const Registry& registry, Log& log) {
  StopPreemptingOnWakeup();
  const LibraryLog library_log(log);
  const std::string kernels = KernelsOf(registry);
  Metrics metrics(kernels, log);
  const size_t http_connections = options.http_listen ? kConnectConnections : 0;
  ASSIGN_OR_RETURN(const size_t max_connections,
                   MakeRoomForConnections(options.max_connections, http_connections));
  metrics.SetConnectionsLimit(max_connections);
  AccessFiles access(log, metrics);
  if (!options.plaintext) {
    RETURN_IF_ERROR(
        access.Watch({options.tls_cert, options.tls_key, options.client_ca, options.policy},
                     options.allow_tokens));
  }

  // Probes are answered from before the store opens, and stop before it closes.
  Reporter reporter(log, metrics);
  std::unique_ptr<Store> store;
  Pages pages(metrics, access.tls());
  ASSIGN_OR_RETURN(const std::unique_ptr<HttpServer> probes,
                   StartPageServer(pages, options.metrics_listen));
  RETURN_IF_ERROR(SelfTest(registry));
  RETURN_IF_ERROR(companions::SelfTest(registry));
  StoreOptions guarded = stores;
  guarded.quorum_for = [&access](const std::string& key, Guarded kind) {
    return Policy::QuorumFor(access.policy().load(), key, kind);
  };
  ASSIGN_OR_RETURN(store, Store::Open(std::move(guarded), reporter));
  PolicyRecorder policies(*store, log, access.policy().load());

  Runtime runtime{.registry = Registry(options.cpu, companions::Algorithms()),
                  .store = *store,
                  .log = log,
                  .metrics = metrics,
                  .policy = access.policy(),
                  .plaintext = options.plaintext,
                  .issuers = access.issuers(),
                  .lock_patience = stores.lock_patience(),
                  .admission = Admission(options.max_in_flight, /*shared=*/!options.plaintext)};
  RpcServer server(runtime, options.stream_idle_timeout);
  std::unique_ptr<HttpServer> http;
  if (options.http_listen) {
    ASSIGN_OR_RETURN(http, StartConnectServer(runtime, server.unary_routes(), *options.http_listen,
                                              access.tls()));
  }
  ASSIGN_OR_RETURN(const Address listening,
                   server.Start(options.listen, access.tls(), max_connections));
  pages.Serve(store->catalog());
  const char* protection = options.allow_tokens ? "TLS, with tokens" : "mutual TLS";
  log.Write(Level::kInfo, "serving",
            {{"listen", listening.ToString()},
             {"metrics_listen", probes->address().ToString()},
             {"http_listen", http != nullptr ? http->address().ToString() : ""},
             {"transport", options.plaintext ? "plaintext" : protection},
             {"release", kVersion},
             {"kernels", kernels},
             {"cores", static_cast<uint64_t>(CoreCount())},
             {"max_connections", max_connections}});

  Chores chores{server, pages, access, policies, log};
  do {
    chores.Do();
  } while (!WaitForStopSignal(kTick));
  Drain(options, chores, http.get());
  return absl::OkStatus();
}

}  // namespace leafkeep
