#include "service/access_files.h"

namespace leafkeep {

AccessFiles::AccessFiles(Log& log, Metrics& metrics)
    : log_(log),
      metrics_(metrics),
      policy_(std::make_shared<Policy>(Policy::AllowingEverything())) {}

absl::Status AccessFiles::Watch(const Paths& paths, bool allow_tokens) {
  using enum ClientCertificate;
  std::vector<std::string> tls_paths = {paths.tls_cert, paths.tls_key};
  if (!paths.client_ca.empty()) tls_paths.push_back(paths.client_ca);
  if (allow_tokens) issuers_.emplace();
  const ClientCertificate beside_tokens = paths.client_ca.empty() ? kNotAsked : kOptional;
  tls_.emplace(allow_tokens ? beside_tokens : kRequired);
  const auto use_tls = [this](const WatchedFiles::Contents& files) {
    return tls_->Update(files[0], files[1], files.size() > 2 ? files[2] : "");
  };
  const auto use_policy = [this](const WatchedFiles::Contents& files) -> absl::Status {
    ASSIGN_OR_RETURN(Policy policy, Policy::Parse(AsView(files[0])));
    if (issuers_) issuers_->Follow(policy.issuers());
    policy_ = std::make_shared<Policy>(std::move(policy));
    return absl::OkStatus();
  };
  watched_.emplace_back(Reloaded::kTls, WatchedFiles(tls_paths, use_tls));
  watched_.emplace_back(Reloaded::kPolicy, WatchedFiles({paths.policy}, use_policy));
  for (auto& [kind, files] : watched_) RETURN_IF_ERROR(files.Poll().value());
  return issuers_ ? issuers_->AwaitKeys() : absl::OkStatus();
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
  if (issuers_) ReportIssuers();
}

void AccessFiles::ReportIssuers() {
  std::set<std::string> failing;
  for (const auto& [name, outcome] : issuers_->Outcomes()) {
    if (!outcome.ok()) failing.insert(name);
    if (failing.contains(name) == failing_issuers_.contains(name)) continue;
    if (!outcome.ok()) metrics_.CountReload(Reloaded::kIssuer, false);
    log_.Write(
        outcome.ok() ? Level::kInfo : Level::kError, outcome.ok() ? "reloaded" : "reload_failed",
        {{"file", NameOf(Reloaded::kIssuer)}, {"issuer", name}, {"error", outcome.message()}});
  }
  if (failing.empty()) metrics_.CountReload(Reloaded::kIssuer, true);
  failing_issuers_ = std::move(failing);
}

}  // namespace leafkeep
