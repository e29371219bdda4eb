// Metrics, probes, overload and the drain.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <filesystem>
#include <fstream>
#include <future>
#include <set>
#include <thread>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

using MonitoringTest = SharedDaemonTest;

TEST_F(MonitoringTest, ThreadsAreNamedForTheirWork) {
  const auto names = [] {
    std::set<std::string> found;
    for (const auto& task : std::filesystem::directory_iterator(
             absl::StrCat("/proc/", daemon().process().pid(), "/task"))) {
      std::string name;
      std::ifstream(task.path() / "comm") >> name;
      found.insert(name);
    }
    return found;
  };
  for (const std::string_view work :
       absl::StrSplit("generator hashing http ledger managing reading signing stateless sweeper "
                      "tree-ahead tree-loader",
                      ' ')) {
    EXPECT_TRUE(WaitUntil([&] { return names().contains(absl::StrCat("lk-", work)); })) << work;
  }
}

TEST_F(MonitoringTest, GaugesAndCountersFollowEachCallAtOnce) {
  Create(kTiny, "reserve: 3");
  const auto counters = [] {
    return std::vector{
        daemon().Metric("leafkeep_signatures_total", {"replayed=\"false\""}).value(),
        daemon().Metric("leafkeep_signatures_total", {"replayed=\"true\""}).value(),
        daemon().Metric("leafkeep_refusals_total", {"reason=\"REQUEST_ID_REUSED\""}).value(),
        daemon().Metric("leafkeep_rpc_duration_seconds_count", {"\"Sign\"", "\"OK\""}).value() / 2,
        daemon().Metric("leafkeep_batch_size_sum").value()};
  };
  std::vector<double> expected = counters();
  for (double& count : expected) ++count;
  Must(client_.AdvanceKeyVersion(ForKey("next_leaf: 4")));
  for (const char* message : {"a", "a", "b"}) client_.Sign(key_, message, "id").IgnoreError();
  EXPECT_EQ(counters(), expected);

  const Strings labels = {"key=\"" + key_ + "\"", "version=\"1\"",
                          absl::StrCat("algorithm=\"", kTiny, "\"")};
  for (const auto& [name, value] : {std::pair("signatures_remaining", 27),
                                    {"signatures_capacity", 32},
                                    {"leaves_used", 5},
                                    {"leaves_skipped", 4},
                                    {"key_state", 1},
                                    {"key_primary", 1},
                                    {"key_reserve", 3},
                                    {"key_witness_behind", 0},
                                    {"key_generation_progress", 1}}) {
    EXPECT_EQ(daemon().Metric(absl::StrCat("leafkeep_", name), labels), value) << name;
  }
  EXPECT_TRUE(Contains(daemon().Get("/").body, "27 of 32"));
}

TEST_F(MonitoringTest, ReflectionListsBothServices) {
  const std::string list_services("\x3a\x00", 2);
  const std::string reply = Must(CallByName(
      client_, "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", list_services));
  EXPECT_TRUE(Contains(reply, "leafkeep.v1.SigningService"));
  EXPECT_TRUE(Contains(reply, "leafkeep.v1.KeyService"));
}

TEST_F(MonitoringTest, TheMetricsPortOnlyShows) {
  EXPECT_EQ(daemon().Get("/leafkeep.v1.SigningService/Sign").status, 404);
  EXPECT_TRUE(Contains(daemon().Get("/").headers, "default-src 'none'"));
  const int socket = Connect(daemon().metrics_address());
  ASSERT_TRUE(SendAll(socket, "POST / HTTP/1.1\r\nContent-Length: 0\r\n\r\n"));
  EXPECT_TRUE(Contains(Receive(socket), " 405 "));
  close(socket);
  Client misdirected(daemon().metrics_address(), {.timeout = absl::Seconds(1)});
  EXPECT_FALSE(misdirected.ListAlgorithms({}).ok());
}

TEST(Monitoring, EveryDocumentedFamilyIsThereFromTheStartAndNoOther) {
  const FreshStores stores;
  const Daemon daemon(stores);
  const auto names_after = [](const std::string& text, std::string_view prefix) {
    std::set<std::string> names;
    for (std::string_view line : absl::StrSplit(text, '\n')) {
      if (!absl::ConsumePrefix(&line, prefix)) continue;
      names.emplace(line.substr(0, line.find_first_of(" `")));
    }
    return names;
  };
  const std::set<std::string> served = names_after(daemon.Get("/metrics").body, "# TYPE leafkeep_");
  EXPECT_EQ(served, names_after(ReadFile("docs/monitoring.md"), "| `leafkeep_"));
  EXPECT_TRUE(served.contains("signatures_remaining"));
  EXPECT_EQ(daemon.Metric("leafkeep_rollbacks_seen_total"), 0);
  EXPECT_EQ(daemon.Metric("leafkeep_refusals_total"), 0);
}

TEST(Monitoring, ReadinessFollowsTheDatabaseAndAnOutageCostsNoLeaf) {
  Postgres postgres;
  const FreshStores stores(postgres.Uri());
  const Daemon daemon(stores, {"--sweep-interval=0.1"});
  Client client(daemon.address());
  Must(client.CreateAndWait("k", kTiny));
  EXPECT_EQ(daemon.Get("/readyz").status, 200);
  EXPECT_TRUE(HealthIsServing(client));

  postgres.Stop();
  EXPECT_EQ(Result(client.Sign("k", "m")), "DATABASE_UNAVAILABLE");
  EXPECT_EQ(Result(client.ListKeys({})), "DATABASE_UNAVAILABLE");
  ASSERT_TRUE(WaitUntil([&] { return !HealthIsServing(client); }));
  EXPECT_EQ(daemon.Get("/readyz").status, 503);
  EXPECT_EQ(daemon.Get("/healthz").status, 200);
  EXPECT_EQ(daemon.Metric("leafkeep_store_up", {"database"}), 0);
  EXPECT_EQ(daemon.Metric("leafkeep_signatures_remaining"), 32);

  postgres.Start();
  ASSERT_TRUE(WaitUntil([&] { return HealthIsServing(client); }));
  absl::StatusOr<v1::SignResponse> reply;
  ASSERT_TRUE(WaitUntil([&] { return (reply = client.Sign("k", "m")).ok(); }));
  EXPECT_EQ(reply->leaf(), 0);
}

// A daemon whose ledger the test can stall.
class BusyTest : public testing::Test {
 protected:
  void Start(const Strings& flags) {
    daemon_.emplace(stores_, Join(flags, {"--stall-timeout=60", "--sweep-interval=600"}));
    client_.emplace(daemon_->address());
    Must(client_->CreateAndWait("k", kXmss));
  }
  std::future<std::string> SignInBackground(const std::string& message) {
    return std::async(std::launch::async,
                      [this, message] { return Result(client_->Sign("k", message)); });
  }
  std::optional<double> Refusals(const char* reason) {
    return daemon_->Metric("leafkeep_refusals_total", {reason});
  }

  FreshStores stores_;
  std::optional<Daemon> daemon_;
  std::optional<Client> client_;
};

TEST_F(BusyTest, OverloadIsRefusedBeforeALeafIsReserved) {
  Start({"--max-in-flight=3"});
  std::vector<std::future<std::string>> calls;
  {
    const StalledLedger stall(stores_.database);
    for (int i = 0; i < 10; ++i) calls.push_back(SignInBackground(absl::StrCat(i)));
    ASSERT_TRUE(WaitUntil([&] { return Refusals("OVERLOADED") == 7; }));
    EXPECT_EQ(Result(client_->BatchSign(BatchOf("k", 2))), "OVERLOADED");
    EXPECT_EQ(daemon_->Get("/readyz").status, 200);
    EXPECT_EQ(Result(client_->GetPublicKey(Proto("key: 'k'"))), "OK");
  }
  EXPECT_EQ(std::ranges::count_if(calls, [](auto& call) { return call.get() == "OK"; }), 3);
  EXPECT_EQ(FirstVersion(*client_, "k").next_leaf(), 3);
}

TEST_F(BusyTest, ARequestPastItsDeadlineIsDroppedBeforeItCostsALeaf) {
  Start({});
  std::future<std::string> ahead;
  {
    const StalledLedger stall(stores_.database);
    ahead = SignInBackground("ahead");
    ASSERT_TRUE(stall.WaitForABatch());
    Client hasty(daemon_->address(), {.timeout = absl::Milliseconds(300)});
    ASSERT_TRUE(hasty.WaitForConnection());
    EXPECT_TRUE(absl::IsDeadlineExceeded(hasty.Sign("k", "late").status()));
    // The daemon's idea of the deadline is a little later than the client's.
    ASSERT_TRUE(hasty.WaitForConnection());
  }
  EXPECT_EQ(ahead.get(), "OK");
  EXPECT_EQ(Must(client_->Sign("k", "next")).leaf(), 1);
}

TEST_F(BusyTest, IdleStreamsAndConnectionsStarveNeitherSignNorTheProbes) {
  Start({});
  std::deque<OpenStream> streams;
  std::vector<int> sockets;
  for (int i = 0; i < 40; ++i) {
    streams.emplace_back(*client_);
    sockets.push_back(Connect(daemon_->metrics_address()));
  }
  ASSERT_TRUE(WaitUntil([&] { return Refusals("OVERLOADED") == 8; }));
  EXPECT_EQ(Result(client_->Sign("k", "m")), "OK");
  EXPECT_EQ(daemon_->Get("/readyz").status, 200);
  EXPECT_TRUE(HealthIsServing(*client_));

  for (const int socket : sockets) close(socket);
  streams.clear();
  EXPECT_TRUE(WaitUntil([&] { return client_->SignStream(HeaderFor("k", "m"), {"m"}).ok(); }));
}

TEST_F(BusyTest, AFloodOfVerifyCallsIsBoundedAndStarvesNeitherSignNorTheProbes) {
  Start({});
  v1::VerifyRequest request = Proto("algorithm: 'SLH-DSA-SHAKE-128f'");
  request.set_public_key(std::string(32, 'k'));
  request.set_signature(std::string(17088, 's'));
  request.set_message(std::string(2 << 20, 'm'));
  Client flooder(daemon_->address());
  std::vector<std::jthread> flood(32);  // Twice the bytes that are admitted.
  for (std::jthread& thread : flood) {
    thread = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) flooder.Verify(request).IgnoreError();
    });
  }
  ASSERT_TRUE(WaitUntil([&] { return Refusals("OVERLOADED") > 0; }));
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(Result(client_->Sign("k", absl::StrCat(i))), "OK");
    EXPECT_EQ(daemon_->Get("/readyz").status, 200);
    EXPECT_TRUE(HealthIsServing(*client_));
  }
}

TEST_F(BusyTest, StuckKeyCreationsAreBoundedAndStarveNeitherSignNorVerify) {
  Start({});
  Must(client_->Sign("k", "first"));
  std::vector<std::future<bool>> creations;
  {
    SqlSession session(stores_.database);
    Must(session.Run("BEGIN; LOCK TABLE signing_key IN SHARE MODE"));
    for (int i = 0; i < 40; ++i) {
      creations.push_back(std::async(std::launch::async, [this, i] {
        return client_->CreateKey(Proto("key: 'new", i, "' algorithm: '", kTiny, "'")).ok();
      }));
    }
    ASSERT_TRUE(WaitUntil([&] { return Refusals("OVERLOADED") == 8; }));
    EXPECT_EQ(Result(client_->Sign("k", "m")), "OK");
    EXPECT_EQ(Result(client_->Verify(Proto("key: 'k'"))), "OK");
  }
  EXPECT_EQ(std::ranges::count_if(creations, [](auto& call) { return call.get(); }), 32);
}

TEST_F(BusyTest, ADrainFinishesTheCallsUnderWayAndTakesNoMore) {
  Start({});
  std::future<std::string> under_way;
  {
    const StalledLedger stall(stores_.database);
    under_way = SignInBackground("under way");
    ASSERT_TRUE(stall.WaitForABatch());
    daemon_->Signal(SIGTERM);
    ASSERT_TRUE(
        WaitUntil([&] { return absl::IsUnavailable(client_->ListAlgorithms({}).status()); }));
    EXPECT_EQ(daemon_->Get("/readyz").status, 503);
    EXPECT_EQ(daemon_->Get("/healthz").status, 200);
  }
  EXPECT_EQ(under_way.get(), "OK");
  EXPECT_EQ(daemon_->process().Wait().exit_code, 0);
  EXPECT_TRUE(Contains(daemon_->Log(), R"("event":"stopped")"));
}

TEST_F(BusyTest, ACallThatMeetsAStopIsOneThatClientsRepeat) {
  Start({});
  std::multiset<absl::StatusCode> codes;
  for (int restart = 0; restart < 8; ++restart) {
    ASSERT_TRUE(client_->WaitForConnection());
    std::vector<std::future<absl::Status>> callers(32);
    for (auto& caller : callers) {
      caller = std::async(std::launch::async, [&] {
        absl::Status status;
        // Until the daemon no longer answers for itself.
        while (status.ok() || Result(status) == "SHUTTING_DOWN")
          status = client_->WhoAmI({}).status();
        return status;
      });
    }
    ASSERT_TRUE(
        WaitUntil([&] { return daemon_->Metric("leafkeep_rpc_duration_seconds_count") > 200; }));
    EXPECT_EQ(daemon_->Stop(), 0);
    for (auto& caller : callers) codes.insert(caller.get().code());
    daemon_->Restart();
  }
  EXPECT_EQ(codes.count(absl::StatusCode::kUnavailable), codes.size());
}

TEST_F(BusyTest, DuringTheDrainDelayOnlyTheProbesFail) {
  Start({"--drain-delay=600"});
  daemon_->Signal(SIGTERM);
  ASSERT_TRUE(daemon_->WaitForLog("draining"));
  EXPECT_EQ(daemon_->Get("/readyz").status, 503);
  EXPECT_FALSE(HealthIsServing(*client_));
  EXPECT_EQ(Result(client_->Sign("k", "m")), "OK");
}

TEST_F(BusyTest, ADrainCancelsWhatOutlastsItsTimeout) {
  Start({"--drain-timeout=0.1"});
  OpenStream stream(*client_);
  stream.Send(HeaderFor("k", "m"));
  ASSERT_TRUE(WaitUntil([&] { return FirstVersion(*client_, "k").next_leaf() == 1; }));
  EXPECT_EQ(daemon_->Stop(), 0);
  EXPECT_TRUE(absl::IsUnavailable(stream.Close().status()));
  EXPECT_TRUE(Contains(daemon_->Log(), "drain_timed_out"));
}

}  // namespace
}  // namespace leafkeep::harness
