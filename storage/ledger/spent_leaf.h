// The only way to a signature.

#ifndef LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_H_
#define LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "core/algorithm.h"

namespace leafkeep {

// Proof that (key, leaf, message digest) is committed in the database and granted by the witness.
// Dropping it wastes the leaf, unless the request is repeated. Not thread-safe.
class [[nodiscard]] SpentLeaf {
 public:
  struct Receipt {
    uint32_t version;
    const Algorithm* algorithm;
    uint64_t leaf;                      // A serial number, for a key that is not stateful.
    std::optional<uint64_t> remaining;  // After this one. Absent for an unbounded key.
    bool replayed;
  };

  SpentLeaf(SpentLeaf&&) noexcept;
  SpentLeaf& operator=(SpentLeaf&&) noexcept;
  ~SpentLeaf();

  const Receipt& receipt() const { return receipt_; }

  // Feeds the next piece of a message that was declared by its digest.
  void Update(View piece);

  // Signs, and releases the signature only if every check passes. A streamed message that differs
  // from its digest is CHECKSUM_MISMATCH. CPU only. The receipt stays; a second call is INTERNAL.
  absl::StatusOr<Bytes> Sign() &&;

 private:
  friend class Ledger;
  struct State;
  SpentLeaf(Receipt receipt, std::unique_ptr<State> state);

  Receipt receipt_;
  std::unique_ptr<State> state_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_H_
