// leafkeepd serve

#include <memory>
#include <string>

#include "service/commands/store_command.h"
#include "service/daemon.h"
#include "storage/maintenance/maintenance.h"

namespace leafkeep {
namespace {

class ServeCommand : public StoreCommand {
 public:
  // Once the options are sound, it speaks only through the log.
  absl::StatusOr<Exit> Run(Invocation& invocation) override {
    RETURN_IF_ERROR(CheckStores());
    serve_.cpu = cpu_ = Cpu::Masked(mask_).value();
    stores_.tree_cache_bytes = tree_cache_mib_ << 20;
    serve_.plaintext |= dev_;
    ASSIGN_OR_RETURN(serve_.listen, Address::Parse(listen_));
    ASSIGN_OR_RETURN(serve_.metrics_listen, Address::Parse(metrics_listen_));
    if (!http_listen_.empty()) {
      ASSIGN_OR_RETURN(serve_.http_listen, Address::Parse(http_listen_));
    }
    RETURN_IF_ERROR(serve_.Check());

    Log& log = invocation.log;
    for (const std::string& sentence : invocation.overridden)
      log.Write(Level::kWarning, "setting_overridden", {{"detail", sentence}});
    const absl::Status status = StartAndWork(log);
    log.Write(status.ok() ? Level::kInfo : Level::kError, status.ok() ? "stopped" : "cannot_start",
              {{"error", status.message()}});
    return status.ok() ? Exit::kDone : Exit::kFailed;
  }

 private:
  void DeclareOwn(Parser& parser) override {
    parser.Add("--listen", &listen_, "For gRPC. Port 0 picks a free one").Shown("HOST:PORT");
    parser
        .Add("--metrics-listen", &metrics_listen_,
             "For /metrics, /healthz, /readyz and the status page, in plain HTTP")
        .Shown("HOST:PORT");
    parser
        .Add("--http-listen", &http_listen_,
             "Also serve the API as JSON over HTTPS, by the Connect protocol")
        .Shown("HOST:PORT");
    parser.Add("--tls-cert", &serve_.tls_cert, "The server's certificate chain, in PEM")
        .Shown("FILE");
    parser.Add("--tls-key", &serve_.tls_key, "Its private key, in PEM").Shown("FILE");
    parser.Add("--client-ca", &serve_.client_ca, "The CAs of callers, in PEM").Shown("FILE");
    parser.Add("--policy", &serve_.policy, "The rights of callers, in JSON").Shown("FILE");
    parser.AddFlag("--allow-tokens", &serve_.allow_tokens,
                   "Take an OIDC token of one of the policy's issuers in place of a certificate");
    parser
        .AddFlag("--plaintext", &serve_.plaintext,
                 "No TLS, and every right for everyone. Only on loopback")
        .NoteTyped(&plaintext_typed_);
    parser.Add("--cpu", &mask_, "The CPU features that kernels may use")
        .Shown("MASK")
        .OneOf({"auto", "avx2", "portable"});
    parser.Add("--tree-cache-mib", &tree_cache_mib_, "Memory for cached trees").Between(0, 1 << 20);
    parser
        .Add("--max-in-flight", &serve_.max_in_flight,
             "Signatures under way at once. More are refused as OVERLOADED")
        .Between(1, kMost);
    parser
        .Add("--max-connections", &serve_.max_connections,
             "gRPC connections at once. More are closed")
        .Between(1, kMost);
    parser
        .Add("--anchor-writes-per-day", &stores_.anchor_writes_per_day,
             "Batches of anchored keys in a day. More are refused, since a TPM wears out")
        .Between(1, kMost);
    parser.AddSeconds("--sweep-interval", &stores_.sweep_interval, 0.01,
                      "How often the stores are compared, and the gauges read");
    parser.AddSeconds("--stall-timeout", &stores_.stall_timeout, 0.01,
                      "How long a stalled daemon may keep a key locked");
    parser.AddSeconds("--stream-idle-timeout", &serve_.stream_idle_timeout, 0.01,
                      "How long a stream may send nothing");
    parser.AddSeconds("--drain-delay", &serve_.drain_delay, 0,
                      "After SIGTERM, how long calls are still taken while /readyz fails");
    parser.AddSeconds("--drain-timeout", &serve_.drain_timeout, 0,
                      "After that, how long calls under way may take");
  }

  absl::Status Work(Log& log, Observer& /*observer*/) override {
    HoldStopSignals();
    if (serve_.plaintext && !plaintext_typed_ && !dev_typed_) {
      const std::string detail = absl::StrCat(
          "There is no TLS, and every user of this machine has every right, only because ",
          dev_ ? "LEAFKEEP_DEV" : "LEAFKEEP_PLAINTEXT", " is set in the environment.");
      log.Write(Level::kWarning, "plaintext", {{"detail", detail}});
    }
    if (dev_) {
      Observer silent;  // Serving reports the same.
      RETURN_IF_ERROR(Initialize(stores_, silent));
      log.Write(Level::kWarning, "dev_mode",
                {{"detail",
                  "Every user of this machine can sign. After a reboot, keys wait for "
                  "`leafkeep key confirm --all`."}});
    }
    return Serve(serve_, stores_, *registry_, log);
  }

  static constexpr uint64_t kMost = 1'000'000;

  ServeOptions serve_;
  bool plaintext_typed_ = false;
  std::string mask_ = "auto";
  std::string listen_ = "127.0.0.1:7450";
  std::string metrics_listen_ = "127.0.0.1:7451";
  std::string http_listen_;
  uint64_t tree_cache_mib_ = stores_.tree_cache_bytes >> 20;
};

}  // namespace

void AddServeCommand(DaemonCommands& program) {
  program.AddCommand(
      "serve", std::make_unique<ServeCommand>(), "Run the daemon",
      {"leafkeepd serve --dev --data-dir ./leafkeep-data",
       "leafkeepd serve --database postgresql://db/leafkeep --witness ./witness --kek ./kek \\",
       "  --listen 0.0.0.0:7450 --tls-cert tls.crt --tls-key tls.key --client-ca ca.crt \\",
       "  --policy policy.json"});
}

}  // namespace leafkeep
