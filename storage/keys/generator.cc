#include "storage/keys/generator.h"

#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/keys/new_version.h"
#include "storage/trees/tree_builder.h"
#include "storage/trees/tree_table.h"

namespace leafkeep {
namespace {

constexpr int kNiceness = 10;  // Signing comes first.
constexpr absl::Duration kPoll = absl::Seconds(1);

const std::string kStillPending = "state = 0 AND generation_failure = ''";

absl::Status Withdrawn() { return absl::CancelledError("the version is no longer pending"); }

// The generation of one version. Every step can be repeated, here or on another replica.
class Generation {
 public:
  Generation(Backend& backend, VersionRow row, StoredKey stored)
      : backend_(backend),
        row_(std::move(row)),
        stored_(std::move(stored)),
        builder_(backend, kNiceness, [this](double builds) { return RenewLease(builds); }) {}

  // The order matters: no signature by an upper leaf is stored until the old signer's last
  // signature and the witness's binding have shown that it cannot be that leaf's second.
  absl::Status Run() {
    absl::Status found = FindTopTree();
    if (found.ok()) found = CheckLastSignature();
    if (!found.ok() && ReasonOf(found) != Reason::kBadRequest) return found;
    // A store that is down for a moment must not cost hours of work.
    const auto conclude = [&] { return found.ok() ? Finish() : Fail(found.message()); };
    absl::Status status = conclude();
    while (absl::IsUnavailable(status) && Wakeup().Sleep(backend_.stop.get_token(), kPoll)) {
      status = conclude();
    }
    return status;
  }

  VersionRef ref() const { return {stored_.name, stored_.version}; }

 private:
  const Signer& signer() const { return *key_->signer; }
  TreeId top_id() const { return {signer().layers() - 1, 0}; }

  absl::Status RenewLease(double builds) {
    // Each layer below the top is computed twice.
    const double progress = std::min(builds / (2 * signer().layers() - 1), 0.99);
    const absl::StatusOr<sql::Result> renewed = backend_.database.Run(
        {"UPDATE key_version SET progress = $2, leased_until = now() + $3 WHERE id = $1 AND " +
             kStillPending,
         {row_.id, progress, backend_.options.stall_timeout}});
    return renewed.ok() && renewed->affected() == 0 ? Withdrawn() : absl::OkStatus();
  }

  // An imported key file does not always say how it derives its leaves; its public key tells.
  absl::Status FindTopTree() {
    const Bytes expected = stored_.public_key;
    for (const Derivation derivation : {Derivation::kCurrent, Derivation::kLegacyXmss}) {
      if (key_ != nullptr && !key_->algorithm.Supports(derivation)) continue;
      stored_.derivation = derivation;
      ASSIGN_OR_RETURN(key_, backend_.MakeKey(stored_));
      ASSIGN_OR_RETURN(Tree top, builder_.Compute(signer(), top_id()));
      stored_.public_key = signer().PublicKey(top);
      if (!expected.empty() && stored_.public_key != expected) continue;
      top_.emplace(std::move(top));
      ASSIGN_OR_RETURN(key_, backend_.MakeKey(stored_));
      return absl::OkStatus();
    }
    return Error(Reason::kBadRequest, "as ", stored_.algorithm,
                 ", this secret does not yield the given public key. Check the algorithm, the "
                 "format and the files, and import it again.");
  }

  // The old signer's signature must contain, byte for byte, each upper layer as it is made here.
  absl::Status CheckLastSignature() {
    const View signature = stored_.last_signature;
    if (signature.empty()) return absl::OkStatus();
    const uint64_t leaf = key_->algorithm.LeafOf(signature).value_or(0);
    std::optional<Tree> parent;
    for (int layer = signer().layers() - 2; layer >= 0; --layer) {
      const TreeId id = signer().TreeFor(leaf, layer);
      ASSIGN_OR_RETURN(Tree child, builder_.Compute(signer(), id));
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
    RETURN_IF_ERROR(TreeTable(backend_, *key_, top_id()).Store(*top_));
    std::optional<Tree> parent;
    for (int layer = signer().layers() - 2; layer >= 0 && row_.next_leaf < row_.leaf_limit;
         --layer) {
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
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Of(backend_, transaction, row, key_));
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
    sql::Transaction transaction(backend_.database);
    ASSIGN_OR_RETURN(LockedVersion locked, Begin(transaction, move));
    return Commit(locked);
  }

  absl::Status Fail(std::string_view why) {
    return Move([&](VersionState& version) { moves::Fail(version, why); });
  }

  absl::Status Enable() {
    sql::Transaction transaction(backend_.database);
    RETURN_IF_ERROR(LockKey(transaction, row_.ref.key).status());
    ASSIGN_OR_RETURN(LockedVersion locked, Begin(transaction, moves::Finish));
    if (locked.row().failed()) return Commit(locked);

    ASSIGN_OR_RETURN(stored_.version, TakeNumber(transaction, locked.row().ref));
    stored_.pending = false;
    stored_.last_signature.clear();
    std::vector<sql::Statement> writes;
    ASSIGN_OR_RETURN(writes.emplace_back(), UpdateStoredKey(backend_.keyring, stored_));
    if (locked.row().primary()) writes.push_back(MakePrimary({stored_.name, stored_.version}));
    RETURN_IF_ERROR(transaction.RunAll(std::move(writes)).status());
    return Commit(locked);
  }

  // Another copy of the database may have given the row's number to a key of its own. Nobody has
  // seen this version's public key yet, so it can still take a later one.
  absl::StatusOr<uint32_t> TakeNumber(sql::Transaction& transaction, VersionRef ref) {
    while (true) {
      ASSIGN_OR_RETURN(const bool ours, backend_.witness->ClaimNumber(ref, stored_.fingerprint));
      if (ours) return ref.version;
      ASSIGN_OR_RETURN(ref.version,
                       ChooseNumber(backend_, transaction, ref.key, stored_.fingerprint));
    }
  }

  Backend& backend_;
  VersionRow row_;
  StoredKey stored_;
  TreeBuilder builder_;
  std::shared_ptr<const Key> key_;
  std::optional<EndorsedTree> top_;
};

// Takes the oldest version that nobody is working on. A lease that ends far in the future was
// written under a wrong clock, and counts as run out.
absl::StatusOr<std::vector<VersionRow>> TakeLease(Backend& backend) {
  // With the wrong witness it could not finish, and would keep the others from starting.
  if (ReasonOf(backend.catalog.Health().witness) == Reason::kWitnessBehind) {
    return std::vector<VersionRow>();
  }
  ASSIGN_OR_RETURN(
      const sql::Result leased,
      backend.database.Run(
          {"UPDATE key_version SET leased_until = now() + $1 WHERE id = (SELECT id FROM key_version"
           " WHERE " +
               kStillPending +
               " AND leased_until NOT BETWEEN now() AND now() + 2 * $1"
               " ORDER BY created LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) RETURNING id",
           {backend.options.stall_timeout}}));
  if (leased.empty()) return std::vector<VersionRow>();
  ASSIGN_OR_RETURN(const sql::Result rows,
                   backend.database.Run(SelectVersions("WHERE v.id = $1", {leased[0].Next()})));
  return ParseVersions(rows);
}

// Returns the version, whose number may have changed.
absl::StatusOr<VersionRef> Generate(Backend& backend, const VersionRow& row) {
  ASSIGN_OR_RETURN(const sql::Result selected, backend.database.Run(SelectStoredKey(row.id)));
  absl::StatusOr<StoredKey> stored = UnwrapKey(backend.keyring, selected);
  // A row that does not unwrap may be that of a key whose state was damaged, so it is left alone.
  RETURN_IF_ERROR(backend.Noted(row.ref, stored.status()));
  if (!stored->pending || stored->secret.size() == 0) return Withdrawn();
  Generation generation(backend, row, *std::move(stored));
  RETURN_IF_ERROR(generation.Run());
  return generation.ref();
}

void Conclude(Backend& backend, const VersionRow& row, const absl::StatusOr<VersionRef>& made) {
  if (!backend.CheckRunning().ok()) {  // Let another replica start at once.
    backend.database
        .Run({"UPDATE key_version SET leased_until = '-infinity' WHERE id = $1", {row.id}})
        .IgnoreError();
    return;
  }
  if (made.ok()) {
    backend.observer.Report(Event::kKeyGenerated, *made, row.algorithm);
  } else if (!absl::IsCancelled(made.status())) {
    backend.observer.Report(Event::kBackgroundFailed, row.ref, made.status().message());
  }
  RefreshKey(backend, row.ref.key).IgnoreError();
  // The version before this one may be waiting to give way.
  if (made.ok() && *row.settings.auto_promote && !row.primary()) backend.sweep_now.Ring();
}

}  // namespace

void RunGenerator(Backend& backend) {
  const std::stop_token stop = backend.stop.get_token();
  while (!stop.stop_requested()) {
    // The sweep reports a database that is down.
    const std::vector<VersionRow> leased = TakeLease(backend).value_or(std::vector<VersionRow>());
    if (leased.empty()) {
      backend.generate_now.Sleep(stop, kPoll);
    } else {
      backend.generate_now.Ring();  // There may be more, for the other generator.
      Conclude(backend, leased.front(), Generate(backend, leased.front()));
    }
  }
}

}  // namespace leafkeep
