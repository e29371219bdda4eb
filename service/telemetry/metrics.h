// What /metrics shows. docs/monitoring.md lists the series.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_METRICS_H_
#define LEAFKEEP_SERVICE_TELEMETRY_METRICS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/access/methods.h"
#include "service/access/tls.h"
#include "service/telemetry/log.h"
#include "storage/types/catalog.h"
#include "storage/types/observer.h"

namespace leafkeep {

enum class Reloaded : uint8_t { kTls, kPolicy, kIssuer };
std::string_view NameOf(Reloaded files);

// Against a quantum attacker, for a few-time key that has signed.
std::optional<double> SecurityBitsOf(const VersionInfo& version);

// Thread-safe. Counting looks up no label.
class Metrics {
 public:
  // `log` must outlive it.
  Metrics(std::string_view kernels, const Log& log);
  ~Metrics();

  void CountCall(MethodId method, absl::StatusCode code, absl::Duration duration);
  void CountSignature(bool replayed);
  void CountRefusal(Reason reason);
  void CountEvent(Event event);
  void CountBatch(size_t leaves, absl::Duration witness, absl::Duration commit);
  void CountWasted(uint64_t leaves);
  void CountTreeReload();
  void SetConnectionsLimit(size_t limit);
  void CountReload(Reloaded files, bool succeeded);

  // In Prometheus's text format.
  std::string Render(const std::vector<KeyInfo>& keys, const StoreHealth& health,
                     const TlsLives& certificates) const;

 private:
  struct Series;
  const Log& log_;
  std::unique_ptr<Series> series_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_METRICS_H_
