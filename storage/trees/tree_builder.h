// Gets a key's trees from the database, or else builds them by the rules of docs/custody.md.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_BUILDER_H_
#define LEAFKEEP_STORAGE_TREES_TREE_BUILDER_H_

#include <functional>
#include <optional>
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

  // From now on a long computation keeps a draft, and goes on from one that an earlier builder
  // left. For a pending version, whose secret has this derivation.
  void KeepDrafts(Derivation derivation) { drafts_ = derivation; }

  // One computation from the secret. Nothing is checked, and the tree is not stored.
  absl::StatusOr<Tree> Compute(const OpenVersion& key, TreeId id) {
    return Compute(key, id, Pass::kMain, nullptr);
  }

  // The stored tree, waiting if another replica is building it. Otherwise builds one that agrees
  // with the public key or its pin, has `parent` endorse it, and stores it. `parent` is null for
  // the top tree.
  absl::StatusOr<EndorsedTree> Obtain(const OpenVersion& key, TreeId id, const Tree* parent);

 private:
  // Computations that must agree are of different passes, and so share no draft. One that follows a
  // disagreement has none.
  enum class Pass : uint8_t { kMain, kCheck, kAgain };

  absl::StatusOr<Tree> Compute(const OpenVersion& key, TreeId id, Pass pass, TreeTable* leased);
  absl::StatusOr<Tree> ComputeMatching(const OpenVersion& key, TreeId id, TreeTable& table,
                                       absl::FunctionRef<bool(const Tree&)> matches);
  absl::StatusOr<Tree> ComputePinned(const OpenVersion& key, TreeId id, TreeTable& table);
  absl::StatusOr<EndorsedTree> Build(const OpenVersion& key, TreeId id, const Tree* parent,
                                     TreeTable& table);

  const TreeContext context_;
  const int niceness_;
  const Heartbeat heartbeat_;
  std::optional<Derivation> drafts_;
  int builds_ = 0;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_BUILDER_H_
