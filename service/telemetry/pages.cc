#include "service/telemetry/pages.h"

#include "absl/time/clock.h"
#include "service/telemetry/status_page.h"

namespace leafkeep {

void Pages::Serve(const Catalog& catalog) { catalog_ = &catalog; }

std::shared_ptr<const TlsLives> Pages::Certificates() const {
  return tls_ != nullptr ? tls_->lives() : std::make_shared<TlsLives>();
}

absl::Status Pages::Readiness() const {
  const Catalog* catalog = catalog_;
  if (catalog == nullptr) return absl::UnavailableError("starting");
  if (draining_) return absl::UnavailableError("shutting down");
  const StoreHealth health = catalog->Health();
  if (!health.database.ok()) return absl::UnavailableError("the database is unavailable");
  if (ReasonOf(health.witness) == Reason::kWitnessBehind) {
    return absl::UnavailableError("the witness is not the database's");
  }
  if (!health.witness.ok()) return absl::UnavailableError("the witness is unavailable");
  return Certificates()->Check(absl::Now());
}

Page Pages::Get(std::string_view path) const {
  if (path == "/healthz") return {200, "ok\n"};
  if (path == "/readyz") {
    const absl::Status status = Readiness();
    return status.ok() ? Page{200, "ok\n"} : Page{503, absl::StrCat(status.message(), "\n")};
  }
  if (!ShowsKeys(path)) {
    return {404, "This port serves /, /metrics, /healthz and /readyz.\n"};
  }
  const Catalog* catalog = catalog_;
  if (catalog == nullptr) return {503, "starting\n"};

  if (path == "/") {
    return {200, RenderStatusPage(catalog->Keys(), catalog->Health(), *Certificates(), absl::Now()),
            "text/html; charset=utf-8"};
  }
  return {200, metrics_.Render(catalog->Keys(), catalog->Health(), *Certificates()),
          "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace leafkeep
