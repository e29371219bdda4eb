#include "service/access_files.h"

namespace leafkeep {

AccessFiles::AccessFiles(Log& log, Metrics& metrics)
    : log_(log),
      metrics_(metrics),
      policy_(std::make_shared<Policy>(Policy::AllowingEverything())) {}

absl::Status AccessFiles::Watch(const Paths& paths) {
  tls_.emplace();
  const auto use_tls = [this](const WatchedFiles::Contents& files) {
    return tls_->Update(files[0], files[1], files[2]);
  };
  const auto use_policy = [this](const WatchedFiles::Contents& files) -> absl::Status {
    ASSIGN_OR_RETURN(Policy policy, Policy::Parse(AsView(files[0])));
    policy_ = std::make_shared<Policy>(std::move(policy));
    return absl::OkStatus();
  };
  watched_.emplace_back(Reloaded::kTls,
                        WatchedFiles({paths.tls_cert, paths.tls_key, paths.client_ca}, use_tls));
  watched_.emplace_back(Reloaded::kPolicy, WatchedFiles({paths.policy}, use_policy));
  for (auto& [kind, files] : watched_) RETURN_IF_ERROR(files.Poll().value());
  return absl::OkStatus();
}

void AccessFiles::Reload() {
  for (auto& [kind, files] : watched_) {
    const std::optional<absl::Status> outcome = files.Poll();
    if (!outcome) continue;
    metrics_.CountReload(kind, outcome->ok());
    log_.Write(outcome->ok() ? Level::kInfo : Level::kError,
               outcome->ok() ? "reloaded" : "reload_failed",
               {{"file", NameOf(kind)}, {"error", outcome->message()}});
  }
}

}  // namespace leafkeep
