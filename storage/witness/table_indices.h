// Where in a TPM the two copies of the anchor's table lie.
//
// Each has an index of its own, since some TPMs allow none of more than 1,664 bytes. A TPM that
// already has both copies in one index goes on using that.

#ifndef LEAFKEEP_STORAGE_WITNESS_TABLE_INDICES_H_
#define LEAFKEEP_STORAGE_WITNESS_TABLE_INDICES_H_

#include <optional>
#include <string>

#include "storage/witness/anchor_table.h"
#include "storage/witness/tpm_index.h"

namespace leafkeep {

// Thread-safe once it is found or made. Each error is WITNESS_UNAVAILABLE.
class TableIndices {
 public:
  // The arguments are those of TpmIndex.
  TableIndices(const std::string& tcti, absl::Duration timeout);

  // Nothing if the TPM has no table.
  absl::StatusOr<std::optional<AnchorTable>> Find();
  absl::Status Make(const AnchorTable& table);

  // Nothing if neither copy is whole.
  absl::StatusOr<std::optional<AnchorTable>> Read() const;
  // Over the older copy. `lock` is as for TpmIndex::Write.
  absl::Status Write(const AnchorTable& table, const Descriptor& lock) const;

 private:
  const TpmIndex first_;
  const TpmIndex second_;
  const TpmIndex joint_;
  bool is_joint_ = false;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_TABLE_INDICES_H_
