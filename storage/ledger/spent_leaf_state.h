// What a SpentLeaf carries. Only the ledger makes one.

#ifndef LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_STATE_H_
#define LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_STATE_H_

#include <memory>
#include <optional>

#include "storage/custody/custody.h"
#include "storage/ledger/spent_leaf.h"

namespace leafkeep {

// Takes a message in and, after step 6 of docs/custody.md, gives its signature out.
struct SpentLeaf::State {
  void Update(View piece);
  absl::StatusOr<Bytes> Sign(uint64_t recorded_leaf);

  Backend& backend;
  std::shared_ptr<const Key> key;
  TreeSet trees;
  uint64_t leaf;
  Digest digest;  // As the ledger has it.
  bool streamed;
  Bytes frame;  // These two are empty for a stream.
  Bytes message;

  // Every piece goes to all three, so a fault in one shows as a disagreement. They are made on
  // the signing thread, at the first piece.
  struct Hashes {
    std::unique_ptr<Digester> signers;
    std::unique_ptr<Digester> verifiers;
    Sha256Stream ledgers;
  };
  std::optional<Hashes> hashes;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_STATE_H_
