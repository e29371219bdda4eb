// The model's sites on real daemons, PostgreSQL and swtpm, with each kind of witness in turn.

#include <array>
#include <sstream>

#include "tests/harness/oracle.h"
#include "tests/model/sites.h"
#include "tests/sites/site.h"

namespace leafkeep::model {
namespace {

using harness::Must;
using harness::Proto;

// In the order of Scheme.
constexpr std::array<std::string_view, 3> kAlgorithms = {
    "LMS-SHA256_M32_H5_W2", "HSS-SHA256_M32_H5_W2_L2", "PRUNE-HORST-S"};

absl::Status StatusOf(const harness::Outcome& outcome) {
  if (outcome.exit_code != 0 && outcome.exit_code != 2) harness::Fail(outcome.err);
  return outcome.exit_code == 0 ? absl::OkStatus() : absl::AbortedError(outcome.err);
}

struct Machine {
  explicit Machine(bool postgres_witness)
      : site({.postgres_witness = postgres_witness, .tpm = tpm.get()}) {}

  void ReplaceTpm() {
    site.Stop();
    tpm = std::make_unique<harness::Tpm>();
    site.flags = {tpm->flag()};
  }

  // With `failing`, the rows that the check refuses cannot be written while `act` runs.
  auto While(bool failing, const std::string& table, const std::string& check, const auto& act) {
    const std::string alter = "ALTER TABLE " + table;
    if (failing)
      harness::Sql(site.stores.database,
                   alter + " ADD CONSTRAINT fails CHECK (" + check + ") NOT VALID");
    auto result = act();
    if (failing) harness::Sql(site.stores.database, alter + " DROP CONSTRAINT fails");
    return result;
  }

  std::unique_ptr<harness::Tpm> tpm = std::make_unique<harness::Tpm>();
  harness::Site site;
  std::vector<harness::Site::Image> backups;
};

class RealSites final : public Sites {
 public:
  RealSites(Scheme scheme, bool postgres_witness)
      : machines_{Machine(postgres_witness), Machine(!postgres_witness),
                  Machine(postgres_witness)} {
    v1::KeySettings settings = Proto("exportable: true");
    if (scheme == Scheme::kFewTime) settings.set_max_signatures(kSharedFewTimeLimit);
    Must(at(0).client().CreateAndWait("k", kAlgorithms[static_cast<size_t>(scheme)], settings));
    public_key_ = Must(at(0).client().GetPublicKey(Proto("key: 'k'"))).public_key();
  }

  absl::StatusOr<Signature> Sign(int site, int message, bool lose_commit) override {
    const std::string text = absl::StrCat(message);
    const absl::StatusOr<v1::SignResponse> reply = machines_[site].While(
        lose_commit, "ledger", "kind <> 1", [&] { return at(site).client().Sign("k", text); });
    if (lose_commit) at(site).Start();  // Which also closes its breaker.
    RETURN_IF_ERROR(reply.status());
    const Algorithm& algorithm = *Must(harness::FindAlgorithm(reply->algorithm()));
    if (!algorithm.Verify(AsView(public_key_), AsView(text), AsView(reply->signature())))
      harness::Fail("a signature does not verify");
    Signature signature{reply->version(), public_key_,
                        algorithm.LeafOf(AsView(reply->signature()))};
    if (algorithm.info().layers > 1)
      signature.top_leaf = LoadBe(AsView(reply->signature()).subspan(4, 4));
    return signature;
  }

  absl::StatusOr<Range> HandOver(int site, int to, uint64_t leaves, bool lose_commit) override {
    (void)at(to).Run("site", {"-o", at(to).file()});  // If it fails, the old file serves.
    const std::string package = at(site).NewPath();
    const harness::Outcome outcome = machines_[site].While(lose_commit, "leaf_range", "false", [&] {
      return at(site).HandOver("k", leaves, at(to), package);
    });
    RETURN_IF_ERROR(StatusOf(outcome));
    packages_.push_back(package);
    Range range{};
    std::string word;
    std::istringstream(outcome.out.substr(outcome.out.rfind("leaves "))) >> word >> range.first >>
        word >> range.end;
    ++range.end;
    return range;
  }

  absl::Status Receive(int site, int package, bool lose_commit) override {
    return StatusOf(machines_[site].While(lose_commit, "leaf_range", "false",
                                          [&] { return at(site).Receive(packages_[package]); }));
  }

  absl::Status Anchor(int site) override {
    return at(site).client().UpdateKey(Proto("key: 'k' settings { anchored: true }")).status();
  }

  absl::Status SetEnabled(int site, bool enabled) override {
    const Proto key("key: 'k'");
    return enabled ? at(site).client().EnableKeyVersion(key).status()
                   : at(site).client().DisableKeyVersion(key).status();
  }

  absl::Status Confirm(int site, std::optional<uint64_t> next_leaf) override {
    return at(site).client().Confirm("k", 0, next_leaf).status();
  }

  absl::Status Vouch(int site, uint64_t next_leaf) override {
    return StatusOf(
        at(site).Run("reseed", {"--key=k", absl::StrCat("--next-leaf=", next_leaf), "--yes"}));
  }

  void BackUp(int site) override { machines_[site].backups.push_back(at(site).BackUp()); }
  void RestoreDatabase(int site, int backup) override {
    at(site).RestoreDatabase(machines_[site].backups[backup]);
  }
  void RestoreDisk(int site, int backup) override {
    at(site).RestoreDisk(machines_[site].backups[backup]);
  }
  void Rebuild(int site, int backup) override {
    machines_[site].ReplaceTpm();
    at(site).Rebuild(machines_[site].backups[backup]);
  }
  void ReplaceTpm(int site) override {
    machines_[site].ReplaceTpm();
    Must(StatusOf(at(site).Run("init")));
    at(site).Start();
  }

 private:
  harness::Site& at(int site) { return machines_[site].site; }

  std::array<Machine, kSites> machines_;
  std::string public_key_;
  harness::Strings packages_;
};

}  // namespace

std::unique_ptr<Sites> NewSites(Scheme scheme, uint64_t variant) {
  return std::make_unique<RealSites>(scheme, variant % 2 == 1);
}

}  // namespace leafkeep::model
