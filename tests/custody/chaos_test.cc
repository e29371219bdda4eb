// Three daemons sign with one key through a seeded series of faults. The seed fixes the series;
// the moment at which each fault lands is up to the scheduler. Signing never pauses, so a run
// makes at least as many signatures as asked for.
//
//   tools/bazel run //tests/custody:chaos_test -- [--signatures=N] [--faults=N] [--seed=N]

#include <csignal>
#include <iostream>
#include <map>
#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "tests/custody/custody_fixture.h"
#include "tests/harness/proxy.h"

namespace leafkeep::harness {
namespace {

struct {
  uint64_t signatures = 10'000;
  uint64_t faults = 20;
  uint64_t seed = 1;
} flags;

// 2^25 leaves, with a border after every 1,024.
constexpr std::string_view kAlgorithm = "HSS-SHA256_M24_H15_W1_H10_W2_L2";
constexpr int kDaemons = 3;
constexpr int kBatch = 32;

class Chaos : public CustodyTest {
 protected:
  Chaos() {
    Install(primary_->Uri(), witness_.Uri());
    std::vector<Client*> clients;
    for (Node& node : nodes_) {
      node.to_database.emplace(primary_->socket_folder());
      node.to_witness.emplace(witness_.socket_folder());
      node.replica = &StartOn({SocketUri(node.to_database->address()),
                               SocketUri(node.to_witness->address()), stores_.keks},
                              {kImpatient, kSweepOften});
      // Its timeout takes requests away from a paused daemon.
      clients.push_back(&node.client.emplace(
          node.replica->address(), ClientOptions{.oracle = &oracle_, .timeout = absl::Seconds(2)}));
    }
    Must(nodes_[0].replica->CreateAndWait("k", kAlgorithm));
    load_.emplace(clients, LoadOptions{.threads = 6, .batch = kBatch, .repeats = true});
  }

  // Returns once the daemons have signed enough to show that they recovered.
  void Progress() { ASSERT_TRUE(load_->WaitForMore(kBatch * (1 + random_() % 4))); }

  void KillDaemon() { AnyNode().replica->Relaunch(); }
  void StopDaemon() {
    Replica& replica = *AnyNode().replica;
    EXPECT_EQ(replica.Stop(), 0);
    replica.Relaunch();
  }
  void PauseDaemon() {
    Replica& replica = *AnyNode().replica;
    replica.Signal(SIGSTOP);
    Progress();
    replica.Signal(SIGCONT);
  }
  void CutConnections() {
    for (Node& node : nodes_) (random_() % 2 ? node.to_database : node.to_witness)->Cut();
  }
  void LoseOrDelayAStep() {
    Node& node = AnyNode();
    const bool at_witness = random_() % 2;
    Proxy& proxy = at_witness ? *node.to_witness : *node.to_database;
    proxy.Trap(static_cast<Proxy::Action>(random_() % 4),
               {at_witness ? "grant_leaves" : "record_batch", "COMMIT"});
    EXPECT_TRUE(proxy.WaitForTrap());
    Progress();
    proxy.Release();
  }
  void KillDatabase() { Crash(*primary_); }
  void KillWitness() { Crash(witness_); }

  // To an older state, and sometimes on to the copy that this abandons.
  void RestoreDump() {
    Prune();
    const std::string older = Dump(stores_.database);
    Progress();
    const std::string abandoned = Dump(stores_.database);
    Restore(stores_.database, older);
    if (random_() % 2) return;
    Progress();
    Restore(stores_.database, abandoned);
  }
  void PromoteStaleStandby() {
    std::unique_ptr<Postgres> standby = NewStandby();
    standby->Stop();
    Progress();
    primary_->Kill();
    standby->Start();
    standby->Promote();
    MoveTo(std::move(standby));
  }
  void SplitBrain() {
    std::unique_ptr<Postgres> standby = NewStandby();
    standby->Promote();
    AnyNode().to_database->Retarget(standby->socket_folder());
    Progress();
    Progress();
    MoveTo(std::move(standby));
  }

  struct Node {
    std::optional<Proxy> to_database;
    std::optional<Proxy> to_witness;
    Replica* replica = nullptr;
    std::optional<Client> client;
  };

  std::mt19937_64 random_{flags.seed};
  std::unique_ptr<Postgres> primary_ = std::make_unique<Postgres>();
  Postgres witness_{Postgres::kWitness};
  std::array<Node, kDaemons> nodes_;
  std::optional<Load> load_;

 private:
  Node& AnyNode() { return nodes_[random_() % kDaemons]; }

  static void Crash(Postgres& server) {
    server.Kill();
    server.Start();
  }

  // Keeps dumps and base backups small, and checks every tag on the way.
  void Prune() {
    Outcome outcome;
    EXPECT_TRUE(WaitUntil([&] {
      outcome = stores_.Run("prune", {"--keep-days=0", "--yes"});
      return !Mentions(outcome.err, "_UNAVAILABLE");
    }));
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    Sql(stores_.database, "VACUUM ledger, tree_part");
  }

  std::unique_ptr<Postgres> NewStandby() {
    Prune();
    return std::make_unique<Postgres>(Postgres::StandbyOf{*primary_});
  }

  void MoveTo(std::unique_ptr<Postgres> server) {
    for (Node& node : nodes_) node.to_database->Retarget(server->socket_folder());
    primary_ = std::move(server);
    stores_.database = primary_->Uri();
  }
};

TEST_F(Chaos, ReusesNoLeaf) {
  std::vector<std::pair<std::string, std::function<void()>>> deck = {
      {"daemon killed", [&] { KillDaemon(); }},
      {"daemon stopped", [&] { StopDaemon(); }},
      {"daemon paused", [&] { PauseDaemon(); }},
      {"connections cut", [&] { CutConnections(); }},
      {"step lost or delayed", [&] { LoseOrDelayAStep(); }},
      {"database killed", [&] { KillDatabase(); }},
      {"witness killed", [&] { KillWitness(); }},
      {"dump restored", [&] { RestoreDump(); }},
      {"stale standby promoted", [&] { PromoteStaleStandby(); }},
      {"split brain", [&] { SplitBrain(); }},
  };
  std::map<std::string, int> dealt;
  for (uint64_t fault = 0; fault < flags.faults && !HasFailure(); ++fault) {
    if (fault % deck.size() == 0) std::ranges::shuffle(deck, random_);
    const auto& [name, strike] = deck[fault % deck.size()];
    ASSERT_TRUE(load_->WaitFor(flags.signatures * fault / flags.faults)) << load_->Finish();
    std::cout << "fault " << fault + 1 << " at " << oracle_.tally().distinct << ": " << name
              << std::endl;  // NOLINT(performance-avoid-endl): it shows progress.
    ++dealt[name];
    strike();
    Progress();
    ASSERT_TRUE(Ok(oracle_.Verdict()));
  }
  while (oracle_.tally().distinct < flags.signatures && !HasFailure()) Progress();
  EXPECT_TRUE(Ok(load_->Finish()));
  Audit(*nodes_[0].replica);  // It records what the last fault lost.
  MustRun(stores_.Command("write-off", {"--yes"}));
  ExpectSoundLedger(*nodes_[0].replica);

  const Oracle::Tally tally = oracle_.tally();
  for (const auto& [name, count] : dealt) std::cout << count << " x " << name << '\n';
  std::cout << "seed " << flags.seed << ": " << tally.signatures << " signatures by "
            << tally.distinct << " leaves, " << tally.reused << " reused, " << tally.invalid
            << " invalid; " << Version(*nodes_[0].replica).next_leaf() - tally.distinct
            << " leaves wasted\n";
}

bool ParseFlag(std::string_view flag) {
  return (absl::ConsumePrefix(&flag, "--signatures=") &&
          absl::SimpleAtoi(flag, &flags.signatures)) ||
         (absl::ConsumePrefix(&flag, "--faults=") && absl::SimpleAtoi(flag, &flags.faults)) ||
         (absl::ConsumePrefix(&flag, "--seed=") && absl::SimpleAtoi(flag, &flags.seed));
}

}  // namespace
}  // namespace leafkeep::harness

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (std::all_of(argv + 1, argv + argc, leafkeep::harness::ParseFlag)) return RUN_ALL_TESTS();
  std::cerr << "Usage: chaos_test [--signatures=N] [--faults=N] [--seed=N]\n";
  return 2;
}
