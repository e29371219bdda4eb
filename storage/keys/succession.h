// Which version follows which, and when.

#ifndef LEAFKEEP_STORAGE_KEYS_SUCCESSION_H_
#define LEAFKEEP_STORAGE_KEYS_SUCCESSION_H_

#include <optional>
#include <string>
#include <string_view>

#include "storage/custody/key_reports.h"

namespace leafkeep {

// Whether `row` is a primary version that is used enough to need a successor, or, in a key that
// opted in, to give way to one.
bool SuccessorIsDue(const VersionRow& row);
bool PromotionIsDue(const VersionRow& row);

// Adds a key's next version, and returns its number. Without a caller it does so only if one is
// due, so replicas that all see the need add one between them; the others get nothing.
absl::StatusOr<std::optional<uint32_t>> AddSuccessor(Operations& operations, VersionCache& versions,
                                                     const std::string& name,
                                                     std::string_view caller,
                                                     std::string_view request_id = "");

// Promotes the first later version that both stores hold fit to sign. Returns the version that is
// primary afterwards.
absl::StatusOr<uint32_t> PromoteIfDue(Operations& operations, KeyReports& reports,
                                      const std::string& name);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_SUCCESSION_H_
