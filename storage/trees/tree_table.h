// One tree's rows in the database: its nodes, its pin, and the lease of whoever is building it.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_
#define LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_

#include <optional>

#include "storage/custody/custody.h"

namespace leafkeep {

class TreeTable {
 public:
  TreeTable(Backend& backend, const Key& key, TreeId id) : backend_(backend), key_(key), id_(id) {}

  // Nothing if the tree is not stored. A damaged one is reported, removed and counts as absent.
  absl::StatusOr<std::optional<EndorsedTree>> Load();
  // Also drops this layer's older trees, which only a late replay needs. Their pins stay.
  absl::Status Store(const EndorsedTree& tree);

  // A lease only saves work: two replicas that build the same tree do no harm.
  absl::StatusOr<bool> TakeLease();
  void RenewLease();

  // Nothing if there is no pin with a good tag.
  absl::StatusOr<std::optional<Bytes>> LoadPin();
  // Pins `root` unless another root is pinned, and returns the one that is.
  absl::StatusOr<Bytes> Pin(View root);

 private:
  // $1, $2 and $3 name this tree; `more` are the parameters that follow.
  sql::Statement About(std::string text, std::vector<sql::Param> more = {}) const;
  absl::StatusOr<Bytes> LoadNodes(size_t size);

  Backend& backend_;
  const Key& key_;
  const TreeId id_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_
