// What the metrics port shows. It sees only the catalog, so it can neither sign nor wait for a
// store.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_PAGES_H_
#define LEAFKEEP_SERVICE_TELEMETRY_PAGES_H_

#include <atomic>
#include <string_view>

#include "base/instant.h"
#include "service/telemetry/forecast.h"
#include "service/telemetry/metrics.h"
#include "storage/types/catalog.h"

namespace leafkeep {

struct Page {
  int status;
  std::string body;
  const char* content_type = "text/plain; charset=utf-8";
};

// Get and Readiness may be called on any thread, and the rest on one.
class Pages {
 public:
  explicit Pages(const Metrics& metrics) : metrics_(metrics) {}

  // Ends the start-up, during which only /healthz succeeds. `catalog` must outlive later calls.
  void Serve(const Catalog& catalog);
  void Drain() { draining_ = true; }
  void Tick();

  // Why new calls should go to another replica, if they should.
  absl::Status Readiness() const;
  // Such a page takes longer the more keys there are. The others are quick.
  static bool ShowsKeys(std::string_view path) { return path == "/" || path == "/metrics"; }
  Page Get(std::string_view path) const;

 private:
  const Metrics& metrics_;
  std::atomic<const Catalog*> catalog_ = nullptr;
  std::atomic<bool> draining_ = false;
  Forecast forecast_;
  Instant next_note_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_PAGES_H_
