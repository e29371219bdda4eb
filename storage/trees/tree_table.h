// One tree's rows in the database: its nodes, its pin, its drafts, and the lease of whoever is
// building it.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_
#define LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "storage/tables/open_version.h"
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

  // A draft is the start of a tree's floor, in tagged pieces, so that a computation can go on after
  // a restart. It only saves work, so a piece that cannot be written, or is missing or damaged, is
  // no error. Computations that check each other, or that derive their leaves differently, must
  // have different numbers. Each of these returns how many bytes of the floor are stored.
  absl::StatusOr<size_t> LoadDraft(int computation, Out floor);
  size_t ExtendDraft(int computation, size_t stored, View done);

 private:
  // $1, $2 and $3 name the tree; `more` are the parameters that follow.
  sql::Statement About(std::string text, std::vector<sql::Param> more = {}) const;
  absl::StatusOr<Bytes> LoadNodes(size_t size);

  const TreeContext context_;
  const OpenVersion& key_;
  const TreeId id_;
};

// Those of every version that is no longer being generated.
sql::Statement DeleteStaleDrafts();

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_TABLE_H_
