#include "storage/keys/generator.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "storage/keys/new_version.h"
#include "storage/tables/postgres_tables.h"
#include "storage/trees/tree_builder.h"
#include "storage/trees/tree_table.h"
#include "storage/types/stop.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kRetryPause = absl::Seconds(1);

// The generation of one version. Every step can be repeated, here or on another replica.
class Generation {
 public:
  Generation(const Generator& parts, VersionSecrets secrets, int niceness)
      : parts_(parts),
        secrets_(std::move(secrets)),
        builder_(parts.trees, niceness, [this](double builds) { return RenewLease(builds); }) {}

  // No signature by an upper leaf is stored until the old signer's last signature has shown that it
  // cannot be that leaf's second.
  absl::Status Run() {
    absl::Status found = FindTopTree();
    if (found.ok()) found = CheckLastSignature();
    if (!found.ok() && ReasonOf(found) != Reason::kBadRequest) return found;
    const auto conclude = [&] {
      if (!found.ok()) return FailGeneration(parts_.operations, key_, found.message());
      return FinishGeneration(parts_.operations, secrets_, key_,
                              [&](const VersionRow& row) { return StoreTrees(row); });
    };
    // A store that is down for a moment must not cost hours of work.
    absl::Status status = conclude();
    while (absl::IsUnavailable(status) && Wakeup().Sleep(parts_.trees.stop, kRetryPause))
      status = conclude();
    return status;
  }

  VersionRef ref() const { return {secrets_.name, secrets_.version}; }

 private:
  const Signer& signer() const { return *key_->signer; }
  TreeId top_id() const { return {signer().layers() - 1, 0}; }

  absl::Status RenewLease(double builds) {
    // Each layer below the top is computed twice.
    const double progress = std::min(builds / (2 * signer().layers() - 1), 0.99);
    const absl::StatusOr<sql::Result> renewed = parts_.trees.database.RunLightly(
        {absl::StrCat(kUpdateVersionSet,
                      "progress = $2, generating_until = now() + $3 WHERE id = $1 AND state = 0 "
                      "AND generation_failure = ''"),
         {secrets_.id, progress, parts_.trees.lease}});
    return renewed.ok() && renewed->affected() == 0 ? Withdrawn() : absl::OkStatus();
  }

  // An imported key file does not always say how it derives its leaves; its public key tells.
  absl::Status FindTopTree() {
    const Bytes expected = secrets_.public_key;
    for (const Derivation derivation : {Derivation::kCurrent, Derivation::kLegacyXmss}) {
      if (key_ != nullptr && !key_->algorithm.Supports(derivation)) continue;
      secrets_.derivation = derivation;
      ASSIGN_OR_RETURN(key_, parts_.versions.Make(secrets_));
      builder_.KeepDrafts(derivation);
      ASSIGN_OR_RETURN(Tree top, builder_.Compute(*key_, top_id()));
      secrets_.public_key = signer().PublicKey(top);
      if (!expected.empty() && secrets_.public_key != expected) continue;
      top_.emplace(std::move(top));
      ASSIGN_OR_RETURN(key_, parts_.versions.Make(secrets_));
      return absl::OkStatus();
    }
    return Error(Reason::kBadRequest, "as ", secrets_.algorithm,
                 ", this secret does not yield the given public key. Check the algorithm, the "
                 "format and the files, and import it again.");
  }

  // The old signer's signature must contain, byte for byte, each upper layer as it is made here.
  absl::Status CheckLastSignature() {
    const View signature = secrets_.last_signature;
    if (signature.empty()) return absl::OkStatus();
    const uint64_t leaf = key_->algorithm.LeafOf(signature).value_or(0);
    std::optional<Tree> parent;
    for (int layer = signer().layers() - 2; layer >= 0; --layer) {
      const TreeId id = signer().TreeFor(leaf, layer);
      ASSIGN_OR_RETURN(Tree child, builder_.Compute(*key_, id));
      Bytes endorsement = signer().Endorse(id, child.root(), parent ? *parent : top_->tree);
      const bool same = AsText(signature).find(AsText(endorsement)) != std::string_view::npos;
      Wipe(endorsement);
      if (!same) {
        return Error(Reason::kBadRequest,
                     "the last signature is not from this key, or its signer derived the lower "
                     "layers differently. Import the key again without it.");
      }
      parent.emplace(std::move(child));
    }
    return absl::OkStatus();
  }

  absl::Status StoreTrees(const VersionRow& row) {
    RETURN_IF_ERROR(TreeTable(parts_.trees, *key_, top_id()).Store(*top_));
    std::optional<Tree> parent;
    for (int layer = signer().layers() - 2; layer >= 0 && row.next_leaf < row.end(); --layer) {
      ASSIGN_OR_RETURN(EndorsedTree child,
                       builder_.Obtain(*key_, signer().TreeFor(row.next_leaf, layer),
                                       parent ? &*parent : &top_->tree));
      parent.emplace(std::move(child.tree));
    }
    return absl::OkStatus();
  }

  const Generator& parts_;
  VersionSecrets secrets_;
  TreeBuilder builder_;
  std::shared_ptr<const OpenVersion> key_;
  std::optional<EndorsedTree> top_;
};

// Returns the version, whose number may have changed.
absl::StatusOr<VersionRef> GenerateRow(const Generator& parts, const VersionRow& row,
                                       int niceness) {
  absl::StatusOr<VersionSecrets> secrets = parts.operations.tables().ReadSecrets(row.id);
  // A row that does not unwrap may be that of a key whose state was damaged, so it is left alone.
  RETURN_IF_ERROR(parts.trees.observer.Noted(row.ref, secrets.status()));
  if (!secrets->pending || secrets->secret.size() == 0) return Withdrawn();
  Generation generation(parts, *std::move(secrets), niceness);
  RETURN_IF_ERROR(generation.Run());
  return generation.ref();
}

}  // namespace

void Generator::Generate(int64_t id, int niceness) const {
  const auto rows = operations.tables().ReadVersions({.id = id});
  if (!rows.ok() || rows->empty()) return;  // The lease runs out.
  const VersionRow& row = rows->front();
  const absl::StatusOr<VersionRef> made = GenerateRow(*this, row, niceness);
  if (!CheckRunning(trees.stop).ok()) {  // Let another replica start at once.
    trees.database
        .RunLightly(
            {absl::StrCat(kUpdateVersionSet, "generating_until = '-infinity' WHERE id = $1"), {id}})
        .IgnoreError();
    return;
  }
  trees.database.RunLightly(DeleteStaleDrafts()).IgnoreError();
  if (made.ok()) {
    trees.observer.Report(Event::kKeyGenerated, *made, row.algorithm);
  } else if (!absl::IsCancelled(made.status())) {
    trees.observer.Report(Event::kBackgroundFailed, row.ref, made.status().message());
  }
  reports.RefreshKey(row.ref.key).IgnoreError();
  // The version before this one may be waiting to give way.
  if (made.ok() && *row.settings.auto_promote && !row.primary()) operations.sweep_now.Ring();
}

}  // namespace leafkeep
