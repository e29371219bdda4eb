// The page at / of the metrics port: one document, with no script and no outside asset.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_STATUS_PAGE_H_
#define LEAFKEEP_SERVICE_TELEMETRY_STATUS_PAGE_H_

#include <string>
#include <vector>

#include "service/telemetry/forecast.h"
#include "storage/types/catalog.h"

namespace leafkeep {

std::string RenderStatusPage(const std::vector<KeyInfo>& keys, const StoreHealth& health,
                             const Forecast& forecast, absl::Time now);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_STATUS_PAGE_H_
