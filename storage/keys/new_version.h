// A version's birth: putting a secret into custody as a pending version, and making that a key.

#ifndef LEAFKEEP_STORAGE_KEYS_NEW_VERSION_H_
#define LEAFKEEP_STORAGE_KEYS_NEW_VERSION_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "storage/custody/operation.h"
#include "storage/keys/new_key.h"

namespace leafkeep {

// A random secret that has signed nothing.
ImportedSecret FreshSecret(const Algorithm& algorithm);

// Adds the pending row to an operation that has locked creation, and gives `what` the move that
// admits it. The key's own row must exist.
absl::StatusOr<LockedVersion*> AddVersion(Operations& operations, Operation& operation,
                                          const std::string& name, const Algorithm& algorithm,
                                          const KeySettings& settings, ImportedSecret source,
                                          Description& what);

// These end the generation of a pending version, and may be repeated, here or on another replica.
// Each is CANCELLED if the version has failed or is no longer pending.

// `secrets` and `key` have the public key that was found. `store_trees` runs once the witness has
// bound the secret to it, so no leaf of an upper tree can sign a second root. The version may take
// another number, which `secrets` then has.
absl::Status FinishGeneration(Operations& operations, VersionSecrets& secrets,
                              const std::shared_ptr<const OpenVersion>& key,
                              absl::FunctionRef<absl::Status(const VersionRow&)> store_trees);
absl::Status FailGeneration(Operations& operations, const std::shared_ptr<const OpenVersion>& key,
                            std::string_view why);

inline absl::Status Withdrawn() { return absl::CancelledError("the version is no longer pending"); }

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_NEW_VERSION_H_
