#include "storage/keys/new_version.h"

#include "storage/custody/installation.h"
#include "storage/custody/locked_version.h"
#include "storage/rules/import_range.h"
#include "storage/tables/generation_rows.h"
#include "storage/tables/installation_row.h"
#include "storage/tables/ledger_rows.h"
#include "storage/tables/lost_number_rows.h"
#include "storage/tables/settings_row.h"
#include "storage/tables/version_row.h"

namespace leafkeep {
namespace {

constexpr size_t kTagKeySize = 32;

absl::Status CheckRoomFor(sql::Transaction& transaction, const Digest& fingerprint) {
  ASSIGN_OR_RETURN(const auto found,
                   transaction.RunAll({SelectHolderOf(fingerprint), CountVersions()}));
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
  if (source.range_end != 0) return ImportRange{source.next_leaf, algorithm.info().capacity, 1};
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

absl::Status CheckLimitLeavesAny(const Standing& row, const KeySettings& settings) {
  if (row.next_leaf < settings.max_signatures.value_or(UINT64_MAX)) return absl::OkStatus();
  return Error(Reason::kBadRequest,
               "max_signatures counts from leaf 0, and this key goes on at leaf ", row.next_leaf,
               ", so ", *settings.max_signatures,
               " would leave it none for good. For that many more, give ",
               row.next_leaf + *settings.max_signatures, ".");
}

// A received version keeps its number, unless that means another key here.
absl::StatusOr<uint32_t> NumberFor(Custody& custody, sql::Transaction& transaction,
                                   const VersionSecrets& secrets, uint32_t wanted) {
  ASSIGN_OR_RETURN(const uint32_t next,
                   ChooseNumber(custody, transaction, secrets.name, secrets.fingerprint));
  if (wanted == 0 || wanted >= next) return std::max(wanted, next);
  ASSIGN_OR_RETURN(const VersionNumbers numbers, custody.witness->Numbers(secrets.name));
  ASSIGN_OR_RETURN(const VersionNumbers lost,
                   ParseNumbers(transaction.Run(SelectLostNumbers(secrets.name))));
  const VersionRef ref{secrets.name, wanted};
  const auto is_anothers = [&](const VersionNumbers& taken) {
    return taken.contains(ref) && taken.at(ref) != secrets.fingerprint;
  };
  const absl::Status row = LockVersion(transaction, ref).status();
  if (!absl::IsNotFound(row)) RETURN_IF_ERROR(row);
  return row.ok() || is_anothers(numbers) || is_anothers(lost) ? next : wanted;
}

}  // namespace

ImportedSecret FreshSecret(const Algorithm& algorithm) {
  ImportedSecret fresh{Secret(algorithm.info().secret_size)};
  FillRandom(fresh.secret.out());
  return fresh;
}

absl::Status LockCreation(Custody& custody, sql::Transaction& transaction) {
  ASSIGN_OR_RETURN(const sql::Result installed, transaction.Run(LockInstallationKek()));
  return installed.empty() ? NotInitialised() : custody.keks.CheckHeld(installed[0].NextBytes());
}

absl::Status DeleteFailed(sql::Transaction& transaction, const std::string& name,
                          View fingerprint) {
  ASSIGN_OR_RETURN(const sql::Result deleted,
                   transaction.Run(DeleteFailedVersions(name, fingerprint)));
  for (int i = 0; i < deleted.size(); ++i) {
    sql::Row row = deleted[i];
    RETURN_IF_ERROR(
        transaction.RunAll({DeleteLedger(row.Next<int64_t>()), DeleteEmptyKey(row.NextText())})
            .status());
  }
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> ChooseNumber(Custody& custody, sql::Transaction& transaction,
                                      const std::string& name, const Digest& fingerprint) {
  ASSIGN_OR_RETURN(VersionNumbers numbers, custody.witness->Numbers(name));
  ASSIGN_OR_RETURN(VersionNumbers lost, ParseNumbers(transaction.Run(SelectLostNumbers(name))));
  numbers.merge(lost);
  ASSIGN_OR_RETURN(const sql::Result highest, transaction.Run(SelectHighestNumber(name)));
  return moves::NumberFor(numbers, name, fingerprint, highest[0].Next<uint32_t>());
}

absl::StatusOr<LockedVersion> AddVersion(Custody& custody, Act& act, const std::string& name,
                                         const Algorithm& algorithm, const KeySettings& settings,
                                         ImportedSecret source) {
  sql::Transaction& transaction = act.transaction();
  ASSIGN_OR_RETURN(const ImportRange range, SafeRangeOf(algorithm, source));
  VersionSecrets secrets{.id = RandomId(),
                         .name = name,
                         .fingerprint = FingerprintOf(algorithm, source.secret.view()),
                         .algorithm = algorithm.info().name,
                         .public_key = std::move(source.public_key),
                         .last_signature = std::move(source.last_signature),
                         .exportable = *settings.exportable,
                         .secret = std::move(source.secret),
                         .tag_key = Secret(kTagKeySize)};
  FillRandom(secrets.tag_key.out());
  RETURN_IF_ERROR(CheckRoomFor(transaction, secrets.fingerprint));
  ASSIGN_OR_RETURN(secrets.version,
                   NumberFor(custody, transaction, secrets, source.wanted_version));
  ASSIGN_OR_RETURN(const std::shared_ptr<const OpenVersion> key,
                   OpenVersion::Make(secrets, algorithm));

  const Standing row{
      .leaf_limit = std::min(range.leaf_limit, settings.max_signatures.value_or(kMaxCapacity)),
      .advance_step = range.advance_step,
      .range_end = source.range_end};
  ASSIGN_OR_RETURN(sql::Statement wrap, UpdateSecrets(custody.keks, secrets));
  ASSIGN_OR_RETURN(const auto results,
                   transaction.RunAll({MakeFirstPrimary({name, secrets.version}),
                                       InsertPending(secrets, *key, row), std::move(wrap),
                                       LockVersion(secrets.id)}));

  ASSIGN_OR_RETURN(LockedVersion locked,
                   LockedVersion::Of(custody, transaction, ParseVersion(results.back()[0]), key));
  ASSIGN_OR_RETURN(const MarkTable lost,
                   ParseLostMarks(transaction.Run(SelectLostMarks(secrets.fingerprint))));
  RETURN_IF_ERROR(act.Begin());
  RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
    for (const auto& [fingerprint, noted] : lost) moves::Recall(version.mark, noted);
    RETURN_IF_ERROR(moves::Admit(version, range.first_leaf));
    RETURN_IF_ERROR(CheckLimitLeavesAny(version.row, settings));
    return *settings.anchored ? moves::Anchor(version) : absl::OkStatus();
  }));
  return locked;
}

}  // namespace leafkeep
