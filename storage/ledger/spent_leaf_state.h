// What a SpentLeaf carries. Only the ledger makes one.

#ifndef LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_STATE_H_
#define LEAFKEEP_STORAGE_LEDGER_SPENT_LEAF_STATE_H_

#include <functional>
#include <memory>
#include <optional>

#include "storage/ledger/spent_leaf.h"
#include "storage/tables/open_version.h"
#include "storage/trees/tree_cache.h"

namespace leafkeep {

// Takes a message in and, after step 6 of docs/custody.md, gives its signature out.
struct SpentLeaf::State {
  void Update(View piece);
  absl::StatusOr<Bytes> Sign(uint64_t recorded_leaf);

  // Told of a signature that failed a release check.
  std::function<void(const OpenVersion&, const absl::Status&)> on_fault;
  std::shared_ptr<const OpenVersion> key;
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
