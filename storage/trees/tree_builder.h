// Gets a key's trees from the database, or else builds them by the rules of docs/custody.md.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_BUILDER_H_
#define LEAFKEEP_STORAGE_TREES_TREE_BUILDER_H_

#include <functional>
#include <utility>

#include "storage/tables/open_version.h"
#include "storage/trees/tree_context.h"

namespace leafkeep {

class TreeTable;

// Blocks, and uses every core. Not thread-safe.
class TreeBuilder {
 public:
  // Called a few times a second during a build, with how many builds are done, such as 1.5. An
  // error cancels it.
  using Heartbeat = std::function<absl::Status(double builds)>;

  explicit TreeBuilder(TreeContext context, int niceness = 0, Heartbeat heartbeat = nullptr)
      : context_(std::move(context)), niceness_(niceness), heartbeat_(std::move(heartbeat)) {}

  // One computation from the secret. Nothing is checked or stored.
  absl::StatusOr<Tree> Compute(const Signer& signer, TreeId id, TreeTable* leased = nullptr);

  // The stored tree, waiting if another replica is building it. Otherwise builds one that agrees
  // with the public key or its pin, has `parent` endorse it, and stores it. `parent` is null for
  // the top tree.
  absl::StatusOr<EndorsedTree> Obtain(const OpenVersion& key, TreeId id, const Tree* parent);

 private:
  absl::StatusOr<Tree> ComputeMatching(const OpenVersion& key, TreeId id, TreeTable& table,
                                       absl::FunctionRef<bool(const Tree&)> matches);
  absl::StatusOr<Tree> ComputePinned(const OpenVersion& key, TreeId id, TreeTable& table);
  absl::StatusOr<EndorsedTree> Build(const OpenVersion& key, TreeId id, const Tree* parent,
                                     TreeTable& table);

  const TreeContext context_;
  const int niceness_;
  const Heartbeat heartbeat_;
  int builds_ = 0;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_BUILDER_H_
