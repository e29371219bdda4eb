#include "storage/keys/generator.h"

#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/keys/new_version.h"
#include "storage/tables/generation_rows.h"
#include "storage/tables/settings_row.h"
#include "storage/tables/tree_rows.h"
#include "storage/trees/tree_builder.h"
#include "storage/trees/tree_table.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kPoll = absl::Seconds(1);

absl::Status Withdrawn() { return absl::CancelledError("the version is no longer pending"); }

// The generation of one version. Every step can be repeated, here or on another replica.
class Generation {
 public:
  Generation(Custody& custody, VersionRow row, VersionSecrets secrets, int niceness)
      : custody_(custody),
        row_(std::move(row)),
        secrets_(std::move(secrets)),
        builder_(custody.tree_context(), niceness,
                 [this](double builds) { return RenewLease(builds); }) {}

  // The order matters: no signature by an upper leaf is stored until the old signer's last
  // signature and the witness's binding have shown that it cannot be that leaf's second.
  absl::Status Run() {
    absl::Status found = FindTopTree();
    if (found.ok()) found = CheckLastSignature();
    if (!found.ok() && ReasonOf(found) != Reason::kBadRequest) return found;
    // A store that is down for a moment must not cost hours of work.
    const auto conclude = [&] { return found.ok() ? Finish() : Fail(found.message()); };
    absl::Status status = conclude();
    while (absl::IsUnavailable(status) && Wakeup().Sleep(custody_.stop.get_token(), kPoll)) {
      status = conclude();
    }
    return status;
  }

  VersionRef ref() const { return {secrets_.name, secrets_.version}; }

 private:
  const Signer& signer() const { return *key_->signer; }
  TreeId top_id() const { return {signer().layers() - 1, 0}; }

  absl::Status RenewLease(double builds) {
    // Each layer below the top is computed twice.
    const double progress = std::min(builds / (2 * signer().layers() - 1), 0.99);
    const absl::StatusOr<sql::Result> renewed = custody_.database.RunLightly(
        RenewGenerationLease(row_.id, progress, custody_.options.stall_timeout));
    return renewed.ok() && renewed->affected() == 0 ? Withdrawn() : absl::OkStatus();
  }

  // An imported key file does not always say how it derives its leaves; its public key tells.
  absl::Status FindTopTree() {
    const Bytes expected = secrets_.public_key;
    for (const Derivation derivation : {Derivation::kCurrent, Derivation::kLegacyXmss}) {
      if (key_ != nullptr && !key_->algorithm.Supports(derivation)) continue;
      secrets_.derivation = derivation;
      ASSIGN_OR_RETURN(key_, custody_.versions.Make(secrets_));
      builder_.KeepDrafts(derivation);
      ASSIGN_OR_RETURN(Tree top, builder_.Compute(*key_, top_id()));
      secrets_.public_key = signer().PublicKey(top);
      if (!expected.empty() && secrets_.public_key != expected) continue;
      top_.emplace(std::move(top));
      ASSIGN_OR_RETURN(key_, custody_.versions.Make(secrets_));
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

  absl::Status Finish() {
    RETURN_IF_ERROR(Move(moves::Bind));
    RETURN_IF_ERROR(TreeTable(custody_.tree_context(), *key_, top_id()).Store(*top_));
    std::optional<Tree> parent;
    for (int layer = signer().layers() - 2; layer >= 0 && row_.next_leaf < row_.end(); --layer) {
      ASSIGN_OR_RETURN(EndorsedTree child,
                       builder_.Obtain(*key_, signer().TreeFor(row_.next_leaf, layer),
                                       parent ? &*parent : &top_->tree));
      parent.emplace(std::move(child.tree));
    }
    return Enable();
  }

  // Makes a move of the pending version, in the witness only.
  absl::StatusOr<LockedVersion> Begin(sql::Transaction& transaction,
                                      absl::FunctionRef<void(VersionState&)> move) {
    ASSIGN_OR_RETURN(const sql::Result selected, transaction.Run(LockVersion(row_.id)));
    if (selected.empty()) return Withdrawn();
    const VersionRow row = ParseVersion(selected[0]);
    if (row.generated() || row.failed()) return Withdrawn();
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Of(custody_, transaction, row, key_));
    RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
      move(version);
      return absl::OkStatus();
    }));
    return locked;
  }

  absl::Status Commit(LockedVersion& locked) {
    RETURN_IF_ERROR(locked.Commit());
    row_ = locked.row();
    return row_.failed() ? Withdrawn() : absl::OkStatus();
  }

  absl::Status Move(absl::FunctionRef<void(VersionState&)> move) {
    sql::Transaction transaction(custody_.database);
    ASSIGN_OR_RETURN(LockedVersion locked, Begin(transaction, move));
    return Commit(locked);
  }

  absl::Status Fail(std::string_view why) {
    return Move([&](VersionState& version) { moves::Fail(version, why); });
  }

  absl::Status Enable() {
    sql::Transaction transaction(custody_.database);
    RETURN_IF_ERROR(LockKey(transaction, row_.ref.key).status());
    ASSIGN_OR_RETURN(LockedVersion locked, Begin(transaction, moves::Finish));
    if (locked.row().failed()) return Commit(locked);

    ASSIGN_OR_RETURN(secrets_.version, TakeNumber(transaction, locked.row().ref));
    secrets_.pending = false;
    secrets_.last_signature.clear();
    std::vector<sql::Statement> writes;
    ASSIGN_OR_RETURN(writes.emplace_back(), UpdateSecrets(custody_.keks, secrets_));
    if (locked.row().primary()) writes.push_back(MakePrimary({secrets_.name, secrets_.version}));
    RETURN_IF_ERROR(transaction.RunAll(std::move(writes)).status());
    return Commit(locked);
  }

  // Another copy of the database may have given the row's number to a key of its own. Nobody has
  // seen this version's public key yet, so it can still take a later one.
  absl::StatusOr<uint32_t> TakeNumber(sql::Transaction& transaction, VersionRef ref) {
    while (true) {
      ASSIGN_OR_RETURN(const bool ours, custody_.witness->ClaimNumber(ref, secrets_.fingerprint));
      if (ours) return ref.version;
      ASSIGN_OR_RETURN(ref.version,
                       ChooseNumber(custody_, transaction, ref.key, secrets_.fingerprint));
    }
  }

  Custody& custody_;
  VersionRow row_;
  VersionSecrets secrets_;
  TreeBuilder builder_;
  std::shared_ptr<const OpenVersion> key_;
  std::optional<EndorsedTree> top_;
};

// Returns the version, whose number may have changed.
absl::StatusOr<VersionRef> GenerateRow(Custody& custody, const VersionRow& row, int niceness) {
  ASSIGN_OR_RETURN(const sql::Result selected, custody.database.Run(SelectSecrets(row.id)));
  absl::StatusOr<VersionSecrets> secrets = UnwrapSecrets(custody.keks, selected);
  // A row that does not unwrap may be that of a key whose state was damaged, so it is left alone.
  RETURN_IF_ERROR(custody.observer.Noted(row.ref, secrets.status()));
  if (!secrets->pending || secrets->secret.size() == 0) return Withdrawn();
  Generation generation(custody, row, *std::move(secrets), niceness);
  RETURN_IF_ERROR(generation.Run());
  return generation.ref();
}

void Conclude(Custody& custody, const VersionRow& row, const absl::StatusOr<VersionRef>& made) {
  if (!custody.CheckRunning().ok()) {  // Let another replica start at once.
    custody.database.RunLightly(EndGenerationLease(row.id)).IgnoreError();
    return;
  }
  custody.database.RunLightly(DeleteStaleDrafts()).IgnoreError();
  if (made.ok()) {
    custody.observer.Report(Event::kKeyGenerated, *made, row.algorithm);
  } else if (!absl::IsCancelled(made.status())) {
    custody.observer.Report(Event::kBackgroundFailed, row.ref, made.status().message());
  }
  RefreshKey(custody, row.ref.key).IgnoreError();
  // The version before this one may be waiting to give way.
  if (made.ok() && *row.settings.auto_promote && !row.primary()) custody.sweep_now.Ring();
}

}  // namespace

void Generate(Custody& custody, int64_t id, int niceness) {
  const absl::StatusOr<sql::Result> selected = custody.database.Run(SelectVersion(id));
  if (!selected.ok() || selected->empty()) return;  // The lease runs out.
  const VersionRow row = ParseVersion((*selected)[0]);
  Conclude(custody, row, GenerateRow(custody, row, niceness));
}

}  // namespace leafkeep
