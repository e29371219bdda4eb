#include "storage/new_version.h"

#include "storage/reconcile.h"

namespace leafkeep {
namespace {

constexpr size_t kTagKeySize = 32;

int64_t RandomId() {
  std::array<uint8_t, 8> bytes;
  FillRandom(bytes);
  return static_cast<int64_t>(LoadBe(bytes) >> 1);
}

absl::Status AlreadyHeld(std::string_view how) {
  return Error(Reason::kSecretAlreadyHeld, "this secret ", how,
               ". A second copy would reuse its leaves: make a new key instead.");
}

absl::Status CheckRoomFor(sql::Transaction& transaction, const Digest& fingerprint) {
  ASSIGN_OR_RETURN(
      const auto found,
      transaction.RunAll({{"SELECT FROM key_version WHERE fingerprint = $1", {fingerprint}},
                          {"SELECT count(*) FROM key_version"}}));
  // Without its name: the caller may have no right to that key.
  if (!found[0].empty())
    return AlreadyHeld("is already held as another key, or was until destroyed");
  if (found[1][0].Next<int64_t>() < kMaxKeyVersions) return absl::OkStatus();
  return Error(Reason::kBadRequest, "this database holds its limit of ", kMaxKeyVersions,
               " key versions. Put further keys in another one.");
}

// A public key does not fix the lower layers of XMSS^MT or HSS. If the old signer made them another
// way, a top leaf that it has used would sign a second root here. So unless its last signature can
// show that they are the same, the rest of that top leaf is given up.
uint64_t FirstSafeLeaf(const Signer& signer, const StoredKey& key, uint64_t first_unused) {
  if (signer.layers() == 1 || first_unused == 0 || !key.last_signature.empty()) return first_unused;
  const TreeId last_used = signer.TreeFor(first_unused - 1, signer.layers() - 2);
  return signer.FirstLeafOf({last_used.layer, last_used.index + 1});
}

// A mark may be left by a database that has since been restored, or by a failed attempt.
absl::Status RaiseMark(const Key& key, const StoredKey& stored, uint64_t first_unused,
                       uint64_t leaf_limit, Mark& mark) {
  if (mark.condition == Mark::kDamaged) {
    return Error(Reason::kWitnessBehind,
                 "the witness has a damaged mark for this secret, so nothing tells which leaves "
                 "are spent. Make a new key instead.");
  }
  if (mark.bound()) {
    if (mark.state == KeyState::kDestroyed) return AlreadyHeld("belongs to a destroyed key");
    if (!stored.public_key.empty() && mark.binding != key.Binding()) {
      return AlreadyHeld("was held under another algorithm or public key");
    }
  } else {
    first_unused = std::max(first_unused, mark.next_leaf);
    mark = {.condition = Mark::kIntact, .leaf_limit = leaf_limit};
  }
  mark.next_leaf = std::max(mark.next_leaf, FirstSafeLeaf(*key.signer, stored, first_unused));
  return absl::OkStatus();
}

}  // namespace

ImportedSecret FreshSecret(const Algorithm& algorithm) {
  ImportedSecret fresh{Secret(algorithm.info().secret_size)};
  FillRandom(fresh.secret.out());
  return fresh;
}

absl::Status LockCreation(Backend& backend, sql::Transaction& transaction) {
  ASSIGN_OR_RETURN(const sql::Result installed,
                   transaction.Run({"SELECT kek_id FROM installation FOR UPDATE"}));
  if (!installed.empty()) return backend.keyring.CheckHeld(installed[0].NextBytes());
  return Error(Reason::kDatabaseUnavailable,
               "the database is not initialised. Let its restore finish, or run `leafkeepd init`.");
}

absl::Status DeleteFailed(sql::Transaction& transaction, const std::string& name,
                          View fingerprint) {
  ASSIGN_OR_RETURN(const sql::Result deleted,
                   transaction.Run({"DELETE FROM key_version WHERE state = 0 AND failure <> ''"
                                    " AND (name = $1 OR fingerprint = $2) RETURNING id, name",
                                    {name, fingerprint}}));
  for (int i = 0; i < deleted.size(); ++i) {
    sql::Row row = deleted[i];
    RETURN_IF_ERROR(transaction
                        .RunAll({{"DELETE FROM ledger WHERE key = $1", {row.Next()}},
                                 {"DELETE FROM signing_key WHERE name = $1"
                                  " AND NOT EXISTS (SELECT FROM key_version WHERE name = $1)",
                                  {row.NextText()}}})
                        .status());
  }
  return absl::OkStatus();
}

absl::Status AddVersion(Backend& backend, sql::Transaction& transaction, const VersionRef& ref,
                        const Algorithm& algorithm, const KeySettings& settings,
                        ImportedSecret source, std::string_view caller) {
  StoredKey stored{.id = RandomId(),
                   .name = ref.key,
                   .version = ref.version,
                   .fingerprint = FingerprintOf(algorithm, source.secret.view()),
                   .algorithm = algorithm.info().name,
                   .public_key = std::move(source.public_key),
                   .last_signature = std::move(source.last_signature),
                   .secret = std::move(source.secret),
                   .tag_key = Secret(kTagKeySize)};
  FillRandom(stored.tag_key.out());
  ASSIGN_OR_RETURN(const std::shared_ptr<const Key> key, Key::Make(stored, algorithm));
  const uint64_t leaf_limit =
      std::min({algorithm.info().capacity, settings.max_signatures.value_or(kMaxCapacity),
                source.leaf_limit.value_or(kMaxCapacity)});

  RETURN_IF_ERROR(CheckRoomFor(transaction, stored.fingerprint));
  ASSIGN_OR_RETURN(sql::Statement wrap, UpdateStoredKey(backend.keyring, stored));
  ASSIGN_OR_RETURN(
      const auto results,
      transaction.RunAll(
          {{"INSERT INTO key_version (id, name, version, fingerprint, algorithm, state, next_leaf,"
            " leaf_limit, public_key, kek_id, wrapped_secret, wrapped_tag_key, last_signature)"
            " VALUES ($1, $2, $3, $4, $5, 0, 0, $6, '', '', '', '', '')",
            {stored.id, ref.key, ref.version, stored.fingerprint, stored.algorithm, leaf_limit}},
           std::move(wrap),
           LockVersion(stored.id)}));

  ASSIGN_OR_RETURN(const Mark mark, backend.witness->Update(stored.fingerprint, [&](Mark& current) {
    return RaiseMark(*key, stored, source.next_leaf, leaf_limit, current);
  }));
  LockedVersion locked(backend, transaction, *key, ParseVersion(results.back()[0]));
  locked.SkipTo(mark.next_leaf, caller);
  RETURN_IF_ERROR(locked.Commit());
  backend.generate_now.Ring();
  return absl::OkStatus();
}

}  // namespace leafkeep
