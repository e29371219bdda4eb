// The model's system, with the product's own operations on stores in memory.

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "storage/custody/approvals.h"
#include "storage/maintenance/steps.h"
#include "tests/model/process.h"
#include "tests/model/toy.h"

namespace leafkeep::model {
namespace {

Bytes OutsideSecret(int secret) { return Bytes(8, secret); }

NewKey NewKeyOf(const std::string& key, Scheme scheme) {
  NewKey made{key, ToyAlgorithm(scheme).info().name};
  if (scheme == Scheme::kFewTime) made.settings.max_signatures = kFewTimeLimit;
  return made;
}

class PureSystem final : public System {
 public:
  explicit PureSystem(bool folder) : machine_of_folders_(folder ? &machine_ : nullptr) {
    options_.quorum_for = [this](const std::string&, Guarded) { return quorum_; };
    LK_CHECK(Command(ChooseWitness).ok());
    for (int number = 0; number < 2; ++number) Start(number, main_, witness());
  }

  void CrashAfter(std::optional<int> writes) override { crash_after_ = writes; }
  int crashes() const override { return crashes_; }

  absl::Status Create(int replica, const std::string& key, Scheme scheme) override {
    return Call(replica, [&](Process& it) {
      return it.keys.Create(NewKeyOf(key, scheme), kCaller).status();
    });
  }

  absl::Status ImportKey(int replica, const std::string& key, const Import& import) override {
    ImportedSecret imported{.secret = Secret(OutsideSecret(import.secret)),
                            .next_leaf = import.next_leaf,
                            .public_key = ToBytes(AsView(PublicKeyOfSecret(import.secret))),
                            .leaf_limit = import.leaf_limit};
    if (import.with_last_signature) imported.last_signature = PackIds({import.next_leaf - 1});
    return Call(replica, [&](Process& it) {
      return it.keys.Import(NewKeyOf(key, import.scheme), std::move(imported), kCaller).status();
    });
  }

  absl::Status Rotate(int replica, const std::string& key) override {
    const std::string id = absl::StrCat(++rotations_);
    std::optional<int64_t> made;
    const auto rotate = [&](Process& it) -> absl::Status {
      ASSIGN_OR_RETURN(const VersionInfo version, it.keys.Rotate(key, kCaller, id));
      LK_CHECK(made.value_or(version.id) == version.id);
      made = version.id;
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(Call(replica, rotate));
    const absl::Status again = Call(replica, rotate);  // As a caller does that missed the reply.
    return IsCrash(again) ? again : absl::OkStatus();
  }

  bool Generate(int replica) override {
    const absl::Status paired = Call(replica, [](Process& it) {
      RETURN_IF_ERROR(it.operations.KeepPaired().status());
      ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, it.operations.tables().ReadVersions({}));
      for (const VersionRow& row : rows) {
        if (!row.generated() && !row.failed()) it.Generate(row.id).IgnoreError();
      }
      return it.fate.died ? Crashed() : absl::OkStatus();
    });
    return IsCrash(paired) ? Generate(replica) : paired.ok();
  }

  absl::Status Apply(int replica, Change change, const VersionRef& ref, uint64_t number) override {
    return Call(replica, [&](Process& it) {
      switch (change) {
#define LK_CASE(name, ...) \
  case Change::k##name:    \
    return it.keys.name(ref, kCaller).status();
        LK_VERSION_CALLS(LK_CASE)
        case Change::kAdvance:
          return it.keys.Advance(ref, number, kCaller).status();
        default:
          return it.keys.Update(ref.key, {.max_signatures = number}, kCaller).status();
      }
    });
  }

  absl::Status Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf) override {
    return Call(0, [&](Process& it) { return it.Confirm(ref, next_leaf); });
  }

  absl::StatusOr<Signature> Sign(int replica, const VersionRef& ref, int message,
                                 bool lose_commit) override {
    absl::StatusOr<Signature> signature;
    RETURN_IF_ERROR(Call(replica, [&](Process& it) {
      it.fate.loses_batches = lose_commit;
      signature = it.Sign(ref, message);
      return signature.status();
    }));
    return signature;
  }

  void SetGuard(const Guard& guard) override {
    quorum_ = {.count = guard.has_value() ? kApprovalsNeeded : 0,
               .may_approve = [guard](std::string_view person) {
                 return guard.has_value() && guard->contains(person[0] - '0');
               }};
  }

  absl::Status Decide(int replica, const std::string& request, int person, bool approve) override {
    return Call(replica, [&](Process& it) {
      Approvals approvals(it.operations);
      const int64_t id = ParseApprovalId(request).value();
      return (approve ? approvals.Grant(id, absl::StrCat(person), {})
                      : approvals.Deny(id, {absl::StrCat(person)}))
          .status();
    });
  }

  std::set<std::string> UsedRequests(int replica) override {
    std::set<std::string> ids;
    for (const auto& [id, request] : replicas_[replica]->database_contents.requests) {
      if (request.stage == ApprovalStage::kUsed) ids.insert(ApprovalIdText(id));
    }
    return ids;
  }

  std::vector<Version> Show(int replica, const std::string& key) override {
    Process& it = *replicas_[replica];
    const std::vector<VersionRow> rows = it.operations.tables().ReadVersions({key}).value();
    std::vector<Version> versions;
    if (rows.empty()) return versions;
    const std::vector<KeyInfo> shown = it.reports.Report(rows);
    for (const VersionInfo& info : shown.front().versions) {
      versions.push_back({info.version, info.id, info.state, !info.failure.ok(), info.primary,
                          info.next_leaf, info.leaf_limit, info.unconfirmed()});
    }
    return versions;
  }

  absl::StatusOr<std::string> PublicKey(int replica, const VersionRef& ref) override {
    ASSIGN_OR_RETURN(const auto key, replicas_[replica]->keys.GetPublicKey(ref));
    return std::string(AsText(key.bytes));
  }
  std::string PublicKeyOfSecret(int secret) override {
    return std::string(
        AsText(ToyPublicKey(ToyAlgorithm(SchemeOfSecret(secret)), OutsideSecret(secret))));
  }

  bool Sweep(int replica, bool /*expected*/) override {
    return Call(replica,
                [](Process& it) {
                  const Instant before = it.catalog.Health().last_sweep;
                  RETURN_IF_ERROR(it.sweeper.Sweep());
                  return it.catalog.Health().last_sweep != before
                             ? absl::OkStatus()
                             : absl::AbortedError("it does not count");
                })
        .ok();
  }

  void Crash(int replica) override {
    Start(replica, replicas_[replica]->database_contents, replicas_[replica]->witness_contents);
  }

  absl::Status Prune() override {
    return Repeat([](Process& it) {
      return leafkeep::Prune(it.operations, it.versions, "", absl::InfiniteFuture(),
                             [](const VersionRef&, uint64_t, absl::Time) {})
          .status();
    });
  }

  absl::Status Rewrap() override {
    ++newest_kek_;
    RETURN_IF_ERROR(
        Command([](Operations& operations) { return leafkeep::Rewrap(operations).status(); }));
    for (int number = 0; number < 2; ++number) {
      Crash(number);
      replicas_[number]->fate.oldest_kek = newest_kek_;
    }
    return absl::OkStatus();
  }

  void BackUp() override { backups_.emplace_back(main_, witness()); }
  void Restore(int backup) override { main_ = backups_[backup].first.WithoutStamps(); }
  void Fork(int backup) override {
    Start(1, fork_ = backups_[backup].first.WithoutStamps(), witness());
  }
  void Clone(int backup) override {
    Start(1, fork_ = backups_[backup].first.WithoutStamps(),
          clone_ = backups_[backup].second.Copied());
  }
  void Rejoin() override { Start(1, main_, witness()); }
  void Restart(Store store) override {
    if (store == Store::kDatabase) main_ = main_.WithoutStamps();
    if (store == Store::kWitness) witness().shadows->clear();
  }

  void LoseWitness(WitnessLoss how) override {
    const WitnessContents lost = std::exchange(witness(), WitnessContents(machine_of_folders_));
    if (how == WitnessLoss::kReplaced) return LK_CHECK(Command(ChooseWitness).ok());
    witness().identity = lost.identity;
    if (machine_of_folders_ != nullptr) witness().shadows = lost.shadows;
  }
  void RollBackWitness(int backup) override { witness() = backups_[backup].second.Copied(); }

  absl::Status Reseed(bool move) override {
    if (move) witnesses_.emplace_back(machine_of_folders_);
    RETURN_IF_ERROR(
        Command([](Operations& operations) { return leafkeep::Reseed(operations).status(); }));
    // Each sees the new id.
    for (int number = 0; number < 2; ++number) replicas_[number]->sweeper.Sweep().IgnoreError();
    if (move) Start(0, main_, witness());
    return absl::OkStatus();
  }

 private:
  using Work = absl::FunctionRef<absl::Status(Process&)>;

  WitnessContents& witness() { return witnesses_.back(); }

  void Start(int number, DatabaseContents& database, WitnessContents& with) {
    replicas_[number] =
        std::make_unique<Process>(options_, database, with, Fate{.newest_kek = newest_kek_});
    replicas_[number]->sweeper.Sweep().IgnoreError();
  }

  // A process that dies comes back with its KEKs alone. It does not sweep, so the next step meets
  // the stores as the crash left them.
  absl::Status Run(std::unique_ptr<Process>& process, Work work) {
    Fate fate = process->fate;
    process->fate.writes_left = std::exchange(crash_after_, std::nullopt).value_or(-1);
    absl::Status status = work(*process);
    if (!std::exchange(process->fate, fate).died) return status;
    ++crashes_;
    process = std::make_unique<Process>(options_, process->database_contents,
                                        process->witness_contents, fate);
    return status.ok() ? status : Crashed();
  }

  absl::Status Call(int replica, Work work) { return Run(replicas_[replica], work); }

  // A command of the operator's, who runs it again after a crash.
  absl::Status Repeat(Work work) {
    auto process =
        std::make_unique<Process>(options_, main_, witness(), Fate{.newest_kek = newest_kek_});
    const absl::Status status = Run(process, work);
    return IsCrash(status) ? Run(process, work) : status;
  }
  absl::Status Command(absl::FunctionRef<absl::Status(Operations&)> command) {
    return Repeat([&](Process& it) { return command(it.operations); });
  }

  StoreOptions options_{.find_algorithm = FindToyAlgorithm, .stall_timeout = absl::Hours(1)};
  Quorum quorum_;
  int rotations_ = 0;
  int newest_kek_ = 0;
  std::optional<int> crash_after_;
  int crashes_ = 0;
  Machine machine_;
  Machine* const machine_of_folders_;
  DatabaseContents main_;
  DatabaseContents fork_;
  WitnessContents clone_;
  std::deque<WitnessContents> witnesses_ = {WitnessContents(machine_of_folders_)};
  std::array<std::unique_ptr<Process>, 2> replicas_;
  std::vector<std::pair<DatabaseContents, WitnessContents>> backups_;
};

}  // namespace

std::unique_ptr<System> NewSystem(uint64_t variant) {
  SeedRandomness(variant);
  return std::make_unique<PureSystem>(variant % 2 == 0);
}

}  // namespace leafkeep::model
