// Looking at an installation, or at its backup, without becoming a second signer.

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "storage/custody/custody.h"
#include "storage/custody/lost_versions.h"
#include "storage/custody/upgrade.h"
#include "storage/maintenance/maintenance.h"
#include "storage/postgres/conninfo.h"
#include "storage/postgres/migrations.h"
#include "storage/rules/anchor_moves.h"

namespace leafkeep {
namespace {

// It only reads.
class Checker {
 public:
  Checker(const StoreOptions& options, sql::Pool& database, const KekRing& keks, bool current)
      : options_(options), database_(database), keks_(keks), current_(current) {}

  absl::StatusOr<Findings> Run() && {
    // The rows first: a mark is written before its row, so a later one is never behind.
    std::map<int64_t, VersionRow> rows;
    if (current_) {
      ASSIGN_OR_RETURN(const std::vector<VersionRow> all, tables_.ReadVersions({}));
      for (const VersionRow& row : all) rows.emplace(row.id, row);
      for (const OwnKeyTable& table : {kRecordKey, kSiteKey}) Judge(CheckOwnKey(table));
    }
    if (!current_) {
      findings_.notes.emplace_back(
          "The database has an older schema, so only its keys are opened. It is not compared with "
          "the witness.");
    } else if (options_.witness.empty()) {
      findings_.notes.emplace_back(
          "There is no --witness, so the database is not compared with one.");
    } else {
      Judge(ReadWitness());
    }

    ASSIGN_OR_RETURN(
        const sql::Result versions,
        database_.Run({"SELECT id, name, version FROM key_version ORDER BY name, version"}));
    for (int i = 0; i < versions.size(); ++i) {
      sql::Row version = versions[i];
      const auto id = version.Next<int64_t>();
      const VersionRef ref{version.NextText(), version.Next<uint32_t>()};
      const absl::StatusOr<std::string> verdict =
          CheckVersion(id, rows.contains(id) ? &rows.at(id) : nullptr);
      Judge(verdict.status());
      if (verdict.ok()) findings_.notes.push_back(absl::StrCat(Describe(ref), " ", *verdict, "."));
    }
    return std::move(findings_);
  }

 private:
  void Judge(const absl::Status& status) {
    if (!status.ok()) findings_.problems.emplace_back(status.message());
  }

  absl::Status CheckOwnKey(const OwnKeyTable& table) {
    ASSIGN_OR_RETURN(const sql::Result selected, database_.Run(table.Select()));
    return selected.empty() ? absl::OkStatus() : table.Unwrap(keks_, selected[0]).status();
  }

  absl::Status ReadWitness() {
    ASSIGN_OR_RETURN(const auto witness, NewWitness(options_.witness, options_.stall_timeout));
    RETURN_IF_ERROR(CheckSeparate(database_, *witness));
    ASSIGN_OR_RETURN(const Pairing pairing, tables_.ReadPairing());
    ASSIGN_OR_RETURN(const WitnessIdentity identity, witness->Identity());
    RETURN_IF_ERROR(moves::CheckPairing(pairing, identity));
    witness_id_ = identity.id;
    ASSIGN_OR_RETURN(const auto anchor, Anchor::Open(options_, /*create=*/false));
    if (anchor != nullptr) anchor_ = anchor->Known();
    ASSIGN_OR_RETURN(inventory_, Inventory::Read(*witness));
    ASSIGN_OR_RETURN(const std::vector<LostVersion> lost, FindLostVersions(tables_, *inventory_));
    for (const LostVersion& version : lost) {
      if (version.mark.written_off) continue;
      findings_.notes.push_back(absl::StrCat(
          "The witness knows ", version.ref.key.empty() ? "a version" : Describe(version.ref),
          ", which this database lacks."));
    }
    return absl::OkStatus();
  }

  // Says how the version stands.
  absl::StatusOr<std::string> CheckVersion(int64_t id, VersionRow* row) {
    ASSIGN_OR_RETURN(const VersionSecrets secrets, tables_.ReadSecrets(id));
    findings_.keys.insert(secrets.name);
    ASSIGN_OR_RETURN(const Algorithm* algorithm, options_.find_algorithm(secrets.algorithm));
    ASSIGN_OR_RETURN(const auto key, OpenVersion::Make(secrets, *algorithm));
    if (row != nullptr) TagRowOfSchema1(*key, *row);
    if (row != nullptr) RETURN_IF_ERROR(CheckStateTag(*key, *row));
    if (key->signer == nullptr) return "has no secret any more";
    if (row == nullptr || !row->generated()) return "opens";

    std::string opens = absl::StrCat("opens, and is at leaf ", row->next_leaf);
    VersionState version{.row = row->standing(),
                         .binding = key->Binding(),
                         .witness = witness_id_,
                         .stateless = key->usage() == Usage::kStateless};
    if (inventory_.has_value()) version.mark = inventory_->marks[row->fingerprint];
    RETURN_IF_ERROR(CheckCounterTag(*key, *row, version.mark));
    if (!inventory_.has_value()) return opens;
    moves::FollowAnchor(version.mark, anchor_.Find(row->fingerprint));
    moves::Reconcile(version);
    if (version.row.state == KeyState::kDestroyed) return opens + ", but has been destroyed since";
    RETURN_IF_ERROR(moves::CheckAgreement(version));
    if (!moves::IsConfirmed(version)) opens += ", but is unconfirmed";
    if (version.row.next_leaf == row->next_leaf) return opens;
    return absl::StrCat(opens, ". It has got further since, and would go on at leaf ",
                        version.row.next_leaf);
  }

  const StoreOptions& options_;
  sql::Pool& database_;
  const KekRing& keks_;
  PostgresTables tables_{{database_}, keks_};
  const bool current_;
  std::optional<Inventory> inventory_;
  WitnessId witness_id_ = 0;
  AnchorTable anchor_;
  Findings findings_;
};

}  // namespace

std::vector<std::string> DescribeStores(const StoreOptions& options) {
  std::vector<std::string> lines = {"Database  " + sql::Describe(options.database)};
  if (const std::string& place = options.witness; !place.empty()) {
    const bool on_server = absl::StrContains(place, "://") || absl::StrContains(place, '=');
    lines.push_back("Witness   " + (on_server ? sql::Describe(place) : place));
  }
  for (const std::string& kek : options.keks) {
    // This is shown before a URI with a PIN in it is refused.
    const size_t end = IsTokenUri(kek)
                           ? std::min(kek.find('?'), absl::AsciiStrToLower(kek).find("pin-"))
                           : kek.size();
    lines.push_back("KEK       " + kek.substr(0, end));
  }
  if (!options.anchor.empty()) lines.push_back("Anchor    " + options.anchor);
  return lines;
}

absl::StatusOr<Findings> Check(const StoreOptions& options, Observer& observer) {
  sql::Pool database(DatabaseOf(options));
  RETURN_IF_ERROR(CheckDatabaseSchema(database));
  ASSIGN_OR_RETURN(const bool initialised, IsInitialised(database));
  if (!initialised) return NotInitialised();
  ASSIGN_OR_RETURN(const KekRing keks, LoadKeks(options, observer, database, initialised));
  ASSIGN_OR_RETURN(const bool current, IsDatabaseCurrent(database));
  return Checker(options, database, keks, current).Run();
}

}  // namespace leafkeep
