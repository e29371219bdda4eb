// One tree's rows in the database: its nodes, its pin, and the lease of whoever is building it.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_
#define LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_

#include <optional>
#include <utility>

#include "storage/tables/open_version.h"
#include "storage/tables/tree_rows.h"
#include "storage/trees/tree_context.h"

namespace leafkeep {

class TreeTable {
 public:
  TreeTable(TreeContext context, const OpenVersion& key, TreeId id)
      : context_(std::move(context)), key_(key), id_(id) {}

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
  absl::StatusOr<Bytes> LoadNodes(size_t size);

  const TreeContext context_;
  const OpenVersion& key_;
  const TreeId id_;
  const TreePlace place_{key_.id, id_};
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_
