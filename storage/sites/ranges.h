// What handing over and receiving do to the stores. sites.h explains them, and seals the packages.

#ifndef LEAFKEEP_STORAGE_SITES_RANGES_H_
#define LEAFKEEP_STORAGE_SITES_RANGES_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "storage/custody/operations.h"
#include "storage/keys/key_manager.h"
#include "storage/sites/sites.h"

namespace leafkeep {

// A package that is not sealed.
struct Consignment {
  PackageHeader header;
  Secret secret;
};

absl::StatusOr<Consignment> GiveUpRange(Operations& operations, const VersionRef& ref,
                                        std::optional<uint64_t> leaves, const Site& to,
                                        ConfirmHandOver confirm);
absl::StatusOr<Consignment> FindGivenRange(Operations& operations, const VersionRef& ref,
                                           std::optional<uint64_t> first, const Site& to,
                                           ConfirmHandOver confirm);

// `generate` makes a key of the pending version with that id.
absl::StatusOr<Receipt> TakeRange(Operations& operations, KeyManager& keys,
                                  const Consignment& consignment, const Reception& how,
                                  absl::FunctionRef<void(int64_t)> generate);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_SITES_RANGES_H_
