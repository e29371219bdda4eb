// The model's sites, with the product's own operations on stores and TPMs in memory.

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "storage/maintenance/steps.h"
#include "storage/sites/ranges.h"
#include "tests/model/process.h"
#include "tests/model/sites.h"
#include "tests/model/toy.h"

namespace leafkeep::model {
namespace {

struct Disk {
  DatabaseContents database;
  WitnessContents witness;
};

struct Host : Disk {
  AnchorTable tpm;
  std::vector<Disk> backups;
};

const VersionRef kKey = {"k"};

absl::Status Agree(const auto&... /*shown*/) { return absl::OkStatus(); }

class PureSites final : public Sites {
 public:
  explicit PureSites(Scheme scheme) {
    for (int site = 0; site < kSites; ++site) Pair(site);
    NewKey key{kKey.key, ToyAlgorithm(scheme).info().name, {.exportable = true}};
    if (scheme == Scheme::kFewTime) key.settings.max_signatures = kSharedFewTimeLimit;
    Process first = At(0);
    LK_CHECK(first.Generate(first.keys.Create(key, kCaller).value().versions.front().id).ok());
  }

  absl::StatusOr<Signature> Sign(int site, int message, bool fail) override {
    return At(site, fail).Sign(kKey, message);
  }

  absl::StatusOr<Range> HandOver(int site, int to, uint64_t leaves, bool fail) override {
    const Site receiver{hosts_[to].witness.identity.id};
    Process it = At(site, fail);
    ASSIGN_OR_RETURN(Consignment given, GiveUpRange(it.operations, kKey, leaves, receiver,
                                                    Agree<PackageHeader, uint64_t>));
    const PackageHeader& header = packages_.emplace_back(std::move(given)).header;
    return Range{header.first, header.end};
  }

  absl::Status Receive(int site, int package, bool fail) override {
    Process it = At(site, fail);
    return TakeRange(it.operations, it.keys, packages_[package], {.confirm = Agree<Receipt>},
                     [&](int64_t id) { it.Generate(id).IgnoreError(); })
        .status();
  }

  absl::Status Anchor(int site) override {
    return At(site).keys.Update(kKey.key, {.anchored = true}, kCaller).status();
  }

  absl::Status SetEnabled(int site, bool enabled) override {
    return (enabled ? At(site).keys.Enable(kKey, kCaller) : At(site).keys.Disable(kKey, kCaller))
        .status();
  }

  absl::Status Confirm(int site, std::optional<uint64_t> next_leaf) override {
    return At(site).Confirm(kKey, next_leaf);
  }

  absl::Status Vouch(int site, uint64_t next_leaf) override {
    Process it = At(site);
    ASSIGN_OR_RETURN(const Recovery recovery,
                     PlanRecovery(it.operations, it.versions, kKey, next_leaf));
    return ReseedAt(it.operations, recovery.ref, next_leaf).status();
  }

  void BackUp(int site) override { hosts_[site].backups.push_back(hosts_[site]); }
  void RestoreDatabase(int site, int backup) override {
    hosts_[site].database = hosts_[site].backups[backup].database.WithoutStamps();
  }
  void RestoreDisk(int site, int backup) override {
    hosts_[site].witness = hosts_[site].backups[backup].witness.Copied();
    RestoreDatabase(site, backup);
  }
  void Rebuild(int site, int backup) override {
    RestoreDatabase(site, backup);
    ReplaceTpm(site);
    hosts_[site].witness = WitnessContents();
    Pair(site);
  }
  void ReplaceTpm(int site) override { hosts_[site].tpm = {}; }

 private:
  // Each step has a new process, which remembers nothing. One that is to `fail` dies after a few
  // durable writes, if it makes that many.
  Process At(int site, bool fail = false) {
    Host& host = hosts_[site];
    const int writes = 1 + std::countr_zero(static_cast<uint64_t>(RandomId()));
    return {options_, host.database, host.witness, {.writes_left = fail ? writes : -1}, &host.tpm};
  }

  void Pair(int site) {
    Process it = At(site);
    LK_CHECK(ChooseWitness(it.operations).ok());
  }

  const StoreOptions options_{.find_algorithm = FindToyAlgorithm, .stall_timeout = absl::Hours(1)};
  std::array<Host, kSites> hosts_;
  std::vector<Consignment> packages_;
};

}  // namespace

std::unique_ptr<Sites> NewSites(Scheme scheme, uint64_t variant) {
  SeedRandomness(variant);
  return std::make_unique<PureSites>(scheme);
}

}  // namespace leafkeep::model
