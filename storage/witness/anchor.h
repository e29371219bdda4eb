// The table in a TPM, and the locks that keep this machine's processes from racing on it.

#ifndef LEAFKEEP_STORAGE_WITNESS_ANCHOR_H_
#define LEAFKEEP_STORAGE_WITNESS_ANCHOR_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "storage/types/options.h"
#include "storage/witness/anchor_table.h"
#include "storage/witness/witness.h"

namespace leafkeep {

inline absl::Status NoAnchor() {
  return Error(Reason::kBadRequest, "an anchored key needs a leafkeepd that runs with --anchor.");
}

// Thread-safe.
class Anchor {
 public:
  // Null if the options name none. A TPM without a table is opened as one that knows no version.
  // With `create` it is given a table.
  static absl::StatusOr<std::unique_ptr<Anchor>> Open(const StoreOptions& options, bool create);
  virtual ~Anchor() = default;

  // Fails if another daemon has done so. It lasts as long as this object.
  virtual absl::Status ClaimForDaemon() = 0;

  // As it was last read or written here.
  virtual AnchorTable Known() const = 0;
  // Its wait for the lock heeds the thread's LockWait.
  virtual absl::StatusOr<AnchorTable> Read() = 0;
  // Shows `change` the table under the lock, and writes it if its entries then differ.
  virtual absl::Status Update(absl::FunctionRef<absl::Status(AnchorTable&)> change) = 0;

  // For a daemon. Once its TPM has failed, Read and Update fail at once, until a probe succeeds.
  virtual absl::Status Probe() { return Read().status(); }
  virtual absl::Status failure() const { return absl::OkStatus(); }

  // QUOTA_EXCEEDED if today's writes have reached the bound, which spares the TPM's flash.
  virtual absl::Status CheckWear(const AnchorTable& table) const = 0;
};

// A witness whose anchored marks follow a TPM, by the rules of anchor_moves.h. `anchor` must
// outlive the result. If it is null, each anchored mark is adrift.
std::unique_ptr<Witness> WithAnchor(std::unique_ptr<Witness> witness, Anchor* anchor);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_ANCHOR_H_
