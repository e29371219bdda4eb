// Sites whose stores and TPMs are plain values. Each decision is the product's own function.

#include <array>

#include "absl/functional/function_ref.h"
#include "storage/rules/anchor_moves.h"
#include "storage/rules/pairing.h"
#include "storage/rules/range_moves.h"
#include "tests/model/sites.h"

namespace leafkeep::model {
namespace {

constexpr Digest kBinding = {1};

struct Database {
  Pairing pairing;
  std::optional<Standing> row;
  bool anchored = false;  // The key's setting.
};

struct Disk {
  Database database;
  WitnessIdentity witness;
  Mark mark;
};

using Move = absl::FunctionRef<absl::Status(VersionState&)>;

struct Machine : Disk {
  absl::Status KeepPaired() {
    moves::RetireIfReplaced(database.pairing, witness);
    return moves::RecordWitness(database.pairing, witness);
  }

  absl::Status Make(Standing row, Move move, bool lose_commit = false) {
    RETURN_IF_ERROR(KeepPaired());
    VersionState version{
        .row = std::move(row), .mark = mark, .binding = kBinding, .witness = witness.id};
    std::optional<AnchorEntry> entry = tpm;
    RETURN_IF_ERROR(moves::MoveAnchored(version.mark, entry, [&](Mark&) { return move(version); }));
    tpm = entry;
    if (version.mark.intact()) mark = version.mark;
    if (lose_commit) return Error(Reason::kDatabaseUnavailable, "no");
    database.row = version.row;
    return absl::OkStatus();
  }

  absl::Status Make(Move move, bool lose_commit = false) {
    if (!database.row.has_value()) return Error(Reason::kKeyNotFound, "no");
    return Make(*database.row, move, lose_commit);
  }

  absl::Status Sweep() {
    return Make([](VersionState& version) {
      moves::Reconcile(version);
      return absl::OkStatus();
    });
  }

  absl::Status Add(const Standing& row, uint64_t first, bool lose_commit) {
    RETURN_IF_ERROR(Make(
        row, [&](VersionState& version) { return moves::Admit(version, first); }, lose_commit));
    return Make([](VersionState& version) {
      moves::Bind(version);
      moves::Finish(version);
      return version.row.CheckGenerated();
    });
  }

  std::optional<AnchorEntry> tpm;
  std::vector<Disk> backups;
};

class PureSites final : public Sites {
 public:
  explicit PureSites(Scheme scheme) : scheme_(scheme) {
    if (scheme == Scheme::kHss) layout_ = {kLeavesPerTopLeaf, kLeavesPerTopLeaf, true};
    for (Machine& machine : machines_) Initialise(machine);
    Standing row = NewRow();
    if (scheme == Scheme::kFewTime) row.leaf_limit = kSharedFewTimeLimit;
    LK_CHECK(machines_[0].Add(row, 0, false).ok());
  }

  absl::StatusOr<Signature> Sign(int site, int /*message*/, bool lose_commit) override {
    Machine& machine = machines_[site];
    // As in the daemon, the stores are compared only after a refusal.
    if (!Grant(machine)) {
      RETURN_IF_ERROR(machine.Sweep());
      if (!Grant(machine)) return Error(Reason::kKeyExhausted, "no");
    }
    if (lose_commit) return Error(Reason::kDatabaseUnavailable, "no");
    const uint64_t leaf = machine.database.row.value().next_leaf++;
    Signature signature{1, "key"};
    if (scheme_ != Scheme::kFewTime) signature.leaf = leaf;
    if (layout_.layered) signature.top_leaf = leaf / kLeavesPerTopLeaf;
    return signature;
  }

  absl::StatusOr<Range> HandOver(int site, int to, uint64_t leaves, bool lose_commit) override {
    Range range{};
    const auto move = [&](VersionState& version) {
      RETURN_IF_ERROR(moves::HandOver(version, layout_, leaves, 0));
      range = {version.gaps.back().first, version.row.next_leaf};
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(machines_[site].Make(move, lose_commit));
    packages_.emplace_back(machines_[to].witness.id, range);
    return range;
  }

  absl::Status Receive(int site, int package, bool lose_commit) override {
    Machine& machine = machines_[site];
    const Range range = packages_[package].second;
    RETURN_IF_ERROR(moves::CheckAddressee(packages_[package].first, machine.witness.id));
    if (machine.database.row.has_value()) {
      return machine.Make(
          [&](VersionState& version) { return moves::Receive(version, range.first, range.end); },
          lose_commit);
    }
    Standing row = NewRow();
    row.range_end = range.end;
    return machine.Add(row, range.first, lose_commit);
  }

  absl::Status Anchor(int site) override {
    RETURN_IF_ERROR(machines_[site].Make(moves::Anchor));
    machines_[site].database.anchored = true;
    return absl::OkStatus();
  }

  absl::Status SetEnabled(int site, bool enabled) override {
    return machines_[site].Make(enabled ? moves::Enable : moves::Disable);
  }

  absl::Status Confirm(int site, std::optional<uint64_t> next_leaf) override {
    return machines_[site].Make(
        [&](VersionState& version) { return moves::Confirm(version, next_leaf); });
  }

  absl::Status Vouch(int site, uint64_t next_leaf) override {
    Machine& machine = machines_[site];
    if (!machine.database.row.has_value()) return Error(Reason::kKeyNotFound, "no");
    moves::RenewWitness(machine.database.pairing, machine.witness, ++ids_);
    return machine.Make([&](VersionState& version) {
      return moves::Vouch(version, next_leaf, layout_.per_top_leaf,
                          machine.database.anchored || version.mark.anchored);
    });
  }

  void BackUp(int site) override { machines_[site].backups.push_back(machines_[site]); }
  void RestoreDatabase(int site, int backup) override {
    Database& database = machines_[site].database = machines_[site].backups[backup].database;
    if (database.row.has_value()) database.row->stamped_beside = 0;
  }
  void RestoreDisk(int site, int backup) override {
    static_cast<Disk&>(machines_[site]) = machines_[site].backups[backup];
    machines_[site].mark.current = false;
    RestoreDatabase(site, backup);
  }
  void Rebuild(int site, int backup) override {
    RestoreDatabase(site, backup);
    ReplaceTpm(site);
    Initialise(machines_[site]);
  }
  void ReplaceTpm(int site) override { machines_[site].tpm.reset(); }

 private:
  void Initialise(Machine& machine) {
    machine.witness = {++ids_};
    machine.mark = {};
    LK_CHECK(moves::ChooseWitness(machine.database.pairing, machine.witness).ok());
  }

  Standing NewRow() {
    constexpr std::array<uint64_t, 3> kCapacities = {32, 1024, 100};  // In the order of Scheme.
    return {.id = static_cast<int64_t>(++ids_),
            .ref = {"k", 1},
            .leaf_limit = kCapacities[static_cast<size_t>(scheme_)]};
  }

  static bool Grant(Machine& machine) {
    const std::optional<Standing>& row = machine.database.row;
    if (!row.has_value() || !row->CheckEnabled().ok() || row->next_leaf >= row->end() ||
        !moves::MayAskForGrant(*row, machine.witness.id, 0) || machine.witness.retired ||
        machine.witness.id != machine.database.pairing.witness) {
      return false;
    }
    if (machine.tpm.has_value() ? !moves::AnchorAllows(machine.tpm, row->next_leaf)
                                : machine.mark.anchored)
      return false;
    if (!moves::Grant(machine.mark, kBinding, row->next_leaf, 1)) return false;
    if (machine.tpm.has_value()) machine.tpm = AnchorEntry{row->next_leaf + 1, KeyState::kEnabled};
    return true;
  }

  const Scheme scheme_;
  Layout layout_;
  uint64_t ids_ = 0;
  std::array<Machine, kSites> machines_;
  std::vector<std::pair<WitnessId, Range>> packages_;
};

}  // namespace

std::unique_ptr<Sites> NewSites(Scheme scheme, uint64_t /*variant*/) {
  return std::make_unique<PureSites>(scheme);
}

}  // namespace leafkeep::model
