// The page at / of the metrics port: one document, with no script and no outside asset.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_STATUS_PAGE_H_
#define LEAFKEEP_SERVICE_TELEMETRY_STATUS_PAGE_H_

#include <string>
#include <vector>

#include "service/access/tls.h"
#include "storage/types/catalog.h"

namespace leafkeep {

std::string RenderStatusPage(const std::vector<KeyInfo>& keys, const StoreHealth& health,
                             const TlsLives& certificates, absl::Time now);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_STATUS_PAGE_H_
