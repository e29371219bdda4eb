// One index of a TPM's non-volatile memory, reached through the programs of tpm2-tools. So neither
// the build nor a daemon without an anchor needs any of the TPM's software.

#ifndef LEAFKEEP_STORAGE_WITNESS_TPM_INDEX_H_
#define LEAFKEEP_STORAGE_WITNESS_TPM_INDEX_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "base/file.h"

namespace leafkeep {

// Thread-safe. Each error is WITNESS_UNAVAILABLE.
class TpmIndex {
 public:
  // `tcti` is as tpm2-tools take it, such as "device:/dev/tpmrm0". `timeout` is for each program.
  TpmIndex(std::string tcti, const char* handle, size_t size, absl::Duration timeout)
      : tcti_(std::move(tcti)), handle_(handle), size_(size), timeout_(timeout) {}

  // Empty if the index is not defined, or was never written.
  absl::StatusOr<Bytes> ReadIfWritten() const;
  absl::StatusOr<Bytes> Read() const;

  // Does nothing if it is defined.
  absl::Status Define() const;
  // The program holds `lock` too. So a write that outlives this process still keeps others out.
  absl::Status Write(size_t offset, View bytes, const Descriptor& lock) const;

 private:
  absl::StatusOr<bool> IsDefined() const;
  absl::StatusOr<Bytes> Run(std::vector<std::string> command, View input = {},
                            const Descriptor& lock = Descriptor()) const;

  const std::string tcti_;
  const char* const handle_;  // As tpm2-tools print it, such as "0x1804c4b".
  const size_t size_;
  const absl::Duration timeout_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_TPM_INDEX_H_
