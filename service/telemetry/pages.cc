#include "service/telemetry/pages.h"

#include "absl/time/clock.h"
#include "service/telemetry/status_page.h"

namespace leafkeep {

void Pages::Serve(const Catalog& catalog) { catalog_ = &catalog; }

void Pages::Tick() {
  const Catalog* catalog = catalog_;
  if (catalog == nullptr || Instant::Now() < next_note_) return;
  forecast_.Note(catalog->Keys(), absl::Now());
  next_note_ = Instant::Now() + Forecast::kPeriod;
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
  return absl::OkStatus();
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
    return {200, RenderStatusPage(catalog->Keys(), catalog->Health(), forecast_, absl::Now()),
            "text/html; charset=utf-8"};
  }
  return {200, metrics_.Render(catalog->Keys(), catalog->Health()),
          "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace leafkeep
