// The side that receives a range.

#include "absl/time/clock.h"
#include "storage/acts/act.h"
#include "storage/custody/installation.h"
#include "storage/custody/other_databases.h"
#include "storage/keys/generator.h"
#include "storage/keys/key_manager.h"
#include "storage/keys/new_version.h"
#include "storage/records/own_key_rows.h"
#include "storage/records/range_rows.h"
#include "storage/rules/range_moves.h"
#include "storage/sites/sealing.h"
#include "storage/sites/sites.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

absl::Status MakeSiteKey(Custody& custody) {
  sql::Transaction transaction(custody.database);
  RETURN_IF_ERROR(LockCreation(custody, transaction));
  ASSIGN_OR_RETURN(const sql::Result found, transaction.Run(kSiteKey.Select()));
  if (!found.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(sql::Statement save,
                   kSiteKey.Save(custody.keks, {RandomId(), NewSitePrivateKey()}));
  return CommitWithEvent(custody, transaction, {.method = "site"}, {std::move(save)});
}

struct OwnSite {
  Site site;
  Secret private_key;  // Empty if there is none.
};

absl::StatusOr<OwnSite> ReadOwnSite(Custody& custody) {
  RETURN_IF_ERROR(KeepPaired(custody.database, *custody.witness).status());
  ASSIGN_OR_RETURN(const WitnessIdentity witness, custody.witness->Identity());
  ASSIGN_OR_RETURN(const sql::Result found, custody.database.Run(kSiteKey.Select()));
  if (found.empty()) return OwnSite{{witness.id}};
  ASSIGN_OR_RETURN(OwnKey key, kSiteKey.Unwrap(custody.keks, found[0]));
  ASSIGN_OR_RETURN(Bytes public_key, SitePublicKeyOf(key.secret.view()));
  return OwnSite{{witness.id, std::move(public_key)}, std::move(key.secret)};
}

absl::StatusOr<Secret> OpenPackage(Custody& custody, const Package& package) {
  ASSIGN_OR_RETURN(const OwnSite own, ReadOwnSite(custody));
  RETURN_IF_ERROR(moves::CheckAddressee(package.header.witness, own.site.witness));
  if (own.site.Fingerprint() == package.header.site) return Unseal(package, own.private_key.view());
  return Error(
      Reason::kBadRequest,
      "this package is for a site key that the database lacks. Restore a backup from after "
      "`leafkeepd site` first ran, or run that again and have a new range handed over.");
}

absl::Status CheckFits(const PackageHeader& header, const Algorithm& algorithm, View secret) {
  ASSIGN_OR_RETURN(const auto signer, algorithm.NewSigner(Secret(secret)));
  const uint64_t step = LeavesPerTopLeaf(*signer);
  if (header.end <= algorithm.info().capacity && header.first % step == 0 &&
      header.end % step == 0 && header.public_key.size() == algorithm.info().public_key_size) {
    return absl::OkStatus();
  }
  return Error(Reason::kBadRequest, "the package's range or public key does not fit ",
               algorithm.info().name, ", so no Leafkeep made it.");
}

class Receiver {
 public:
  Receiver(Custody& custody, const PackageHeader& header, const Algorithm& algorithm, Secret secret,
           const Reception& how)
      : custody_(custody),
        header_(header),
        algorithm_(algorithm),
        secret_(std::move(secret)),
        how_(how),
        name_(how.key.empty() ? header.ref.key : how.key) {}

  // Without `commit`, it says what would happen.
  absl::StatusOr<Receipt> Take(bool commit) {
    Act act(custody_, name_, "receive", "");
    sql::Transaction& transaction = act.transaction();
    // A reseed needs this lock to change the witness's id.
    RETURN_IF_ERROR(LockCreation(custody_, transaction));
    ASSIGN_OR_RETURN(const WitnessId witness, WitnessInUse(custody_, transaction));
    RETURN_IF_ERROR(moves::CheckAddressee(header_.witness, witness));
    const Digest fingerprint = FingerprintOf(algorithm_, secret_.view());
    RETURN_IF_ERROR(DeleteFailed(transaction, name_, fingerprint));
    ASSIGN_OR_RETURN(const sql::Result holder, transaction.Run(SelectHolderOf(fingerprint)));
    return holder.empty() ? TakeFirst(act, commit)
                          : TakeFurther(act, holder[0].Next<int64_t>(), commit);
  }

  int64_t id() const { return id_; }

 private:
  absl::StatusOr<Receipt> TakeFirst(Act& act, bool commit) {
    ASSIGN_OR_RETURN(const KeySettings settings, SettingsOfKey(act.transaction()));
    if (!commit)
      return Receipt{{name_},       &algorithm_, /*is_new=*/true,  0,
                     header_.first, header_.end, /*is_first=*/true};
    RETURN_IF_ERROR(act.transaction().Run(SaveSettings(name_, settings)).status());
    ASSIGN_OR_RETURN(LockedVersion added, AddVersion(custody_, act, name_, algorithm_, settings,
                                                     {.secret = Secret(secret_.view()),
                                                      .next_leaf = header_.first,
                                                      .public_key = header_.public_key,
                                                      .range_end = header_.end,
                                                      .wanted_version = header_.ref.version}));
    RETURN_IF_ERROR(Commit(act, added));
    return Receipt{added.row().ref, &algorithm_, /*is_new=*/true};
  }

  // Whether a key that is here came from the same key as this package. One of format 1 does not
  // say, so the operator must, by naming the key.
  bool IsSameKey(std::span<const VersionRow> rows) const {
    return rows.front().algorithm == algorithm_.info().name &&
           std::ranges::any_of(rows, [&](const VersionRow& row) {
             return row.range_end != 0 && (header_.lineage.has_value()
                                               ? header_.lineage->versions.contains(row.fingerprint)
                                               : !how_.key.empty());
           });
  }

  absl::StatusOr<KeySettings> SettingsOfKey(sql::Transaction& transaction) const {
    const absl::StatusOr<std::vector<VersionRow>> rows = LockKey(transaction, name_);
    if (!absl::IsNotFound(rows.status())) RETURN_IF_ERROR(rows.status());
    KeySettings settings;
    if (rows.ok()) {
      if (!IsSameKey(*rows)) {
        return Error(Reason::kKeyExists, "this site has another key called ", name_,
                     ". Give this one a name with --key. Nothing was received.",
                     header_.lineage.has_value()
                         ? ""
                         : " The package is from an older release, and does not say which key it "
                           "belongs to. If it is a version of that one, give its name with --key.");
      }
      settings = rows->front().settings;
    }
    settings.exportable = true;
    if (how_.anchored) settings.anchored = true;
    if (header_.first < settings.max_signatures.value_or(kMaxCapacity))
      return ChangeSettings({}, settings, algorithm_.info());
    return Error(Reason::kKeyExhausted, "key ", name_,
                 " has a limit here that lies before this range. Give another name with --key.");
  }

  absl::StatusOr<Receipt> TakeFurther(Act& act, int64_t id, bool commit) {
    ASSIGN_OR_RETURN(const sql::Result selected, act.transaction().Run(LockVersion(id)));
    if (selected.empty())
      return Error(Reason::kKeyNotReady, "the database was just restored. Run this again.");
    ASSIGN_OR_RETURN(LockedVersion locked,
                     LockedVersion::Of(custody_, act.transaction(), ParseVersion(selected[0])));
    const OpenVersion& key = locked.key();
    if (key.fingerprint != FingerprintOf(algorithm_, secret_.view()) ||
        key.algorithm.info().name != algorithm_.info().name ||
        key.public_key != header_.public_key || !(how_.key.empty() || how_.key == key.ref.key)) {
      return Error(Reason::kSecretAlreadyHeld, "this site holds the package's secret as ",
                   Describe(key.ref), ", which has another name, algorithm or public key.");
    }
    const auto move = [&](VersionState& version) {
      return moves::Receive(version, header_.first, header_.end);
    };
    RETURN_IF_ERROR(locked.Reconcile());
    const Standing before = locked.row().standing();
    VersionState trial = locked.state();
    RETURN_IF_ERROR(move(trial));
    const bool is_new = trial.row.range_end != before.range_end;
    if (!is_new) RETURN_IF_ERROR(CheckIsRepeat(act.transaction(), locked));
    const uint64_t left = before.end() - std::min(before.next_leaf, before.end());
    if (commit) {
      RETURN_IF_ERROR(act.Begin());
      RETURN_IF_ERROR(locked.Apply(move));
      RETURN_IF_ERROR(Commit(act, locked));
    }
    return Receipt{key.ref,           &algorithm_,         is_new,
                   is_new ? left : 0, trial.row.next_leaf, trial.row.end()};
  }

  // A package that adds no leaf is harmless only if it was received before. Otherwise its leaves
  // are lost, and someone must be told.
  absl::Status CheckIsRepeat(sql::Transaction& transaction, const LockedVersion& locked) const {
    ASSIGN_OR_RETURN(const sql::Result selected,
                     transaction.Run(SelectRanges({&locked.key().id, 1})));
    // The record of the latest range may have gone with a crash or a restore.
    bool repeat = header_.end == locked.row().range_end;
    for (const LeafRange& range : ParseRanges(locked.key(), selected)) {
      if (range.received && range.package == header_.Fingerprint()) return absl::OkStatus();
      repeat &= range.end() != header_.end || (!range.received && range.first > header_.first);
    }
    if (repeat) return absl::OkStatus();
    return Error(Reason::kBadRequest, Describe(locked.row().ref),
                 " holds a range here that goes on to leaf ", locked.row().range_end - 1,
                 ", and cannot go back to ", DescribeLeaves(header_.first, header_.end),
                 ". Nothing was received, and no site can use them now. Receive packages in order, "
                 "and give a giver a new file from `leafkeepd site`, so that it can tell.");
  }

  // A package that comes after a later one gave this site nothing, so is not among its ranges.
  absl::Status Commit(Act& act, LockedVersion& locked) {
    id_ = locked.row().id;
    const LeafRange range{header_.first, header_.end - header_.first, /*received=*/true,
                          header_.site,  header_.Fingerprint(),       absl::Now()};
    std::vector<sql::Statement> writes;
    if (locked.row().range_end == header_.end) writes.push_back(InsertRange(locked.key(), range));
    return act.Commit(
        locked,
        absl::StrCat(DescribeLeaves(range.first, range.end()), " package=", ToHex(range.package)),
        std::move(writes));
  }

  Custody& custody_;
  const PackageHeader& header_;
  const Algorithm& algorithm_;
  const Secret secret_;
  const Reception& how_;
  const std::string name_;
  int64_t id_ = 0;
};

// Generation checks that the secret yields the public key.
absl::StatusOr<VersionRow> AwaitKey(Custody& custody, int64_t id) {
  for (bool tried = false;; tried = true) {
    ASSIGN_OR_RETURN(const sql::Result selected, custody.database.Run(SelectVersion(id)));
    if (selected.empty())
      return Error(Reason::kKeyNotReady, "the database was just restored. Run this again.");
    VersionRow row = ParseVersion(selected[0]);
    if (row.generated()) return row;
    if (tried || row.failed()) return row.CheckGenerated();
    Generate(custody, id, /*niceness=*/0);
  }
}

}  // namespace

absl::StatusOr<Site> DescribeSite(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  RETURN_IF_ERROR(KeepPaired(custody->database, *custody->witness).status());
  RETURN_IF_ERROR(MakeSiteKey(*custody));
  ASSIGN_OR_RETURN(OwnSite own, ReadOwnSite(*custody));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, ReadEveryVersion(custody->database));
  for (const VersionRow& row : rows) {
    if (!*row.settings.exportable || row.failed()) continue;
    own.site.closed_below[row.fingerprint] =
        row.range_end == 0 || row.erased() ? kMaxCapacity : row.range_end;
  }
  return std::move(own.site);
}

absl::StatusOr<Receipt> Receive(const StoreOptions& options, Observer& observer,
                                const Package& package, const Reception& how) {
  if (!how.key.empty()) RETURN_IF_ERROR(CheckKeyName(how.key));
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  if (how.anchored && custody->anchor == nullptr) return NoAnchor();
  ASSIGN_OR_RETURN(Secret secret, OpenPackage(*custody, package));
  ASSIGN_OR_RETURN(const Algorithm* algorithm, options.find_algorithm(package.header.algorithm));
  RETURN_IF_ERROR(CheckFits(package.header, *algorithm, secret.view()));

  Receiver receiver(*custody, package.header, *algorithm, std::move(secret), how);
  ASSIGN_OR_RETURN(const Receipt proposed, receiver.Take(/*commit=*/false));
  RETURN_IF_ERROR(how.confirm(proposed));
  RETURN_IF_ERROR(CheckNoOtherDatabase(*custody));
  if (how.anchored) {  // The versions that are here first. A new one then follows the setting.
    const absl::Status anchored =
        KeyManager(*custody).Update(proposed.ref.key, {.anchored = true}, "").status();
    if (!absl::IsNotFound(anchored)) RETURN_IF_ERROR(anchored);
  }
  ASSIGN_OR_RETURN(Receipt receipt, receiver.Take(/*commit=*/true));
  ASSIGN_OR_RETURN(const VersionRow row, AwaitKey(*custody, receiver.id()));
  receipt.ref = row.ref;
  receipt.next_leaf = row.next_leaf;
  receipt.end = row.end();
  receipt.primary_version = row.primary_version;
  return receipt;
}

}  // namespace leafkeep
