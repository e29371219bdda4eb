#include "storage/keys/new_version.h"

#include "storage/custody/installation.h"
#include "storage/custody/locked_version.h"
#include "storage/rules/import_range.h"
#include "storage/witness/number_rows.h"

namespace leafkeep {
namespace {

constexpr size_t kTagKeySize = 32;

absl::Status CheckRoomFor(sql::Transaction& transaction, const Digest& fingerprint) {
  ASSIGN_OR_RETURN(
      const auto found,
      transaction.RunAll({{"SELECT FROM key_version WHERE fingerprint = $1", {fingerprint}},
                          {"SELECT count(*) FROM key_version"}}));
  // Without its name: the caller may have no right to that key.
  if (!found[0].empty()) {
    return Error(Reason::kSecretAlreadyHeld,
                 "this secret is already held as another key, or was until destroyed. A second "
                 "copy would reuse its leaves: make a new key instead.");
  }
  if (found[1][0].Next<int64_t>() < kMaxKeyVersions) return absl::OkStatus();
  return Error(Reason::kBadRequest, "this database holds its limit of ", kMaxKeyVersions,
               " key versions. Put further keys in another one.");
}

absl::StatusOr<ImportRange> SafeRangeOf(const Algorithm& algorithm, const ImportedSecret& source) {
  ASSIGN_OR_RETURN(const auto signer, algorithm.NewSigner(Secret(source.secret.view())));
  // A public key of XMSS^MT names the whole set, and one of HSS only the top tree and the count.
  const bool in_public_key = !source.public_key.empty() && algorithm.info().family->name != "HSS";
  return moves::SafeRange({.next_leaf = source.next_leaf,
                           .leaf_limit = source.leaf_limit.value_or(kMaxCapacity),
                           .capacity = algorithm.info().capacity,
                           .layers = signer->layers(),
                           .leaves_per_top_leaf = LeavesPerTopLeaf(*signer),
                           .levels_known = source.levels_known || in_public_key,
                           .has_last_signature = !source.last_signature.empty()});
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
  return installed.empty() ? NotInitialised() : backend.keyring.CheckHeld(installed[0].NextBytes());
}

absl::Status DeleteFailed(sql::Transaction& transaction, const std::string& name,
                          View fingerprint) {
  ASSIGN_OR_RETURN(const sql::Result deleted,
                   transaction.Run({"DELETE FROM key_version WHERE state = 0"
                                    " AND generation_failure <> '' AND wrapped_secret = ''"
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

absl::StatusOr<uint32_t> ChooseNumber(Backend& backend, sql::Transaction& transaction,
                                      const std::string& name, const Digest& fingerprint) {
  ASSIGN_OR_RETURN(VersionNumbers numbers, backend.witness->Numbers(name));
  ASSIGN_OR_RETURN(VersionNumbers lost,
                   ParseNumbers(transaction.Run(SelectNumbers("lost_number", name))));
  numbers.merge(lost);
  ASSIGN_OR_RETURN(
      const sql::Result highest,
      transaction.Run({"SELECT max(version) FROM key_version WHERE name = $1", {name}}));
  return moves::NumberFor(numbers, name, fingerprint, highest[0].Next<uint32_t>());
}

absl::StatusOr<uint32_t> AddVersion(Backend& backend, sql::Transaction& transaction,
                                    const std::string& name, const Algorithm& algorithm,
                                    const KeySettings& settings, ImportedSecret source,
                                    std::string_view caller) {
  ASSIGN_OR_RETURN(const ImportRange range, SafeRangeOf(algorithm, source));
  StoredKey stored{.id = RandomId(),
                   .name = name,
                   .fingerprint = FingerprintOf(algorithm, source.secret.view()),
                   .algorithm = algorithm.info().name,
                   .public_key = std::move(source.public_key),
                   .last_signature = std::move(source.last_signature),
                   .secret = std::move(source.secret),
                   .tag_key = Secret(kTagKeySize)};
  FillRandom(stored.tag_key.out());
  RETURN_IF_ERROR(CheckRoomFor(transaction, stored.fingerprint));
  ASSIGN_OR_RETURN(stored.version, ChooseNumber(backend, transaction, name, stored.fingerprint));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Key> key, Key::Make(stored, algorithm));

  const Standing row{
      .leaf_limit = std::min(range.leaf_limit, settings.max_signatures.value_or(kMaxCapacity)),
      .advance_step = range.advance_step};
  ASSIGN_OR_RETURN(sql::Statement wrap, UpdateStoredKey(backend.keyring, stored));
  ASSIGN_OR_RETURN(
      const auto results,
      transaction.RunAll(
          {{"UPDATE signing_key SET primary_version = $2 WHERE name = $1"
            " AND NOT EXISTS (SELECT FROM key_version WHERE name = $1)",
            {name, stored.version}},
           {"INSERT INTO key_version (id, name, version, fingerprint, algorithm, state, next_leaf,"
            " leaf_limit, advance_step, state_tag, public_key, kek_id, wrapped_secret,"
            " wrapped_tag_key, last_signature)"
            " VALUES ($1, $2, $3, $4, $5, 0, 0, $6, $7, $8, '', '', '', '', '')",
            {stored.id, name, stored.version, stored.fingerprint, stored.algorithm, row.leaf_limit,
             row.advance_step, StateTag(*key, row)}},
           std::move(wrap),
           LockVersion(stored.id)}));

  ASSIGN_OR_RETURN(LockedVersion locked,
                   LockedVersion::Of(backend, transaction, ParseVersion(results.back()[0]), key));
  RETURN_IF_ERROR(
      locked.Apply([&](VersionState& version) { return moves::Admit(version, range.first_leaf); }));
  RETURN_IF_ERROR(locked.Commit(caller));
  backend.generate_now.Ring();
  return stored.version;
}

}  // namespace leafkeep
