// What the metrics port shows. It sees only the catalog, so it can neither sign nor wait for a
// store.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_PAGES_H_
#define LEAFKEEP_SERVICE_TELEMETRY_PAGES_H_

#include <atomic>
#include <memory>
#include <string_view>

#include "service/telemetry/metrics.h"
#include "storage/types/catalog.h"

namespace leafkeep {

struct Page {
  int status;
  std::string body;
  const char* content_type = "text/plain; charset=utf-8";
};

// Thread-safe.
class Pages {
 public:
  // `tls` is null in plaintext. Both must outlive it.
  Pages(const Metrics& metrics, const TlsCredentials* tls) : metrics_(metrics), tls_(tls) {}

  // Ends the start-up, during which only /healthz succeeds. `catalog` must outlive later calls.
  void Serve(const Catalog& catalog);
  void Drain() { draining_ = true; }

  // Why new calls should go to another replica, if they should.
  absl::Status Readiness() const;
  // Such a page takes longer the more keys there are. The others are quick.
  static bool ShowsKeys(std::string_view path) { return path == "/" || path == "/metrics"; }
  Page Get(std::string_view path) const;

 private:
  std::shared_ptr<const TlsLives> Certificates() const;

  const Metrics& metrics_;
  const TlsCredentials* const tls_;
  std::atomic<const Catalog*> catalog_ = nullptr;
  std::atomic<bool> draining_ = false;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_PAGES_H_
