#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <latch>
#include <set>
#include <thread>

#include "absl/log/globals.h"
#include "client/remote_key.h"
#include "core/verifier.h"
#include "tests/cli/fixture.h"
#include "tests/harness/proxy.h"

namespace leafkeep::harness {
namespace {

using client::Client;
using client::RemoteKey;
using client::Signature;

Client ClientOf(const Strings& servers, absl::Duration retry_for = kPatience) {
  return Must(Client::Create({.servers = servers, .plaintext = true, .retry_for = retry_for}));
}

bool Verifies(const RemoteKey& key, View message, const Signature& signature) {
  const Verdict verdict =
      Verify(key.algorithm().info().name, key.public_key(), message, signature.bytes);
  return verdict.valid && verdict.leaf == signature.leaf;
}

class ClientTest : public CliTest {
 protected:
  std::string Key() const { return Ok("printf $KEY"); }
};

TEST_F(ClientTest, TwoClientsOnSeveralThreadsShareAProcess) {
  CreateKey("LMS-SHA256_M32_H10_W2");
  const FreshStores stores;
  const Daemon other(stores, MakeTlsFiles());
  const Client secure = Must(
      Client::Create({.servers = {other.address()},
                      .tls = client::Tls{Read("ca.pem"), Read("alice.pem"), Read("alice.key")}}));
  v1::CreateKeyRequest create;
  create.set_key("other");
  create.set_algorithm("LMS-SHA256_M32_H10_W2");
  Must(secure.CreateKey(create));
  ASSERT_TRUE(WaitUntil([&] { return RemoteKey::Open(secure, "other").ok(); }));

  const RemoteKey keys[] = {Must(RemoteKey::Open(ClientOf({server_}), Key())),
                            Must(RemoteKey::Open(secure, "other"))};
  std::vector<uint64_t> leaves[8];
  {
    std::vector<std::jthread> threads(std::size(leaves));
    for (size_t t = 0; t < threads.size(); ++t) {
      threads[t] = std::jthread([&, t] {
        for (int i = 0; i < 25; ++i) {
          const std::string message = absl::StrCat(t, "/", i);
          const Signature signature = Must(keys[t % 2].Sign(AsView(message)));
          EXPECT_TRUE(Verifies(keys[t % 2], AsView(message), signature));
          leaves[t].push_back(*signature.leaf);
        }
      });
    }
  }
  std::set<uint64_t> used[2];
  for (size_t t = 0; t < std::size(leaves); ++t)
    used[t % 2].insert(leaves[t].begin(), leaves[t].end());
  for (const std::set<uint64_t>& distinct : used) {
    EXPECT_EQ(distinct.size(), 100);
    EXPECT_EQ(*distinct.rbegin(), 99);
  }
}

TEST_F(ClientTest, ThreadsShareCallsAndEachGetsItsOwnOutcome) {
  constexpr size_t kThreads = 40;
  for (const bool merge : {true, false}) {
    const FreshStores stores;
    const Daemon daemon(stores);
    server_ = daemon.address();
    CreateKey("LMS-SHA256_M32_H10_W2");
    const RemoteKey key = Must(RemoteKey::Open(
        Must(Client::Create({.servers = {server_}, .plaintext = true, .merge_calls = merge})),
        Key()));
    Must(key.Sign(AsView("first"), {.request_id = "taken"}));

    // Nothing is answered until all have started.
    SqlSession blocker(stores.database);
    Must(blocker.Run("BEGIN; LOCK TABLE ledger IN EXCLUSIVE MODE"));
    std::latch started(kThreads);
    std::vector<std::future<absl::StatusOr<Signature>>> outcomes(kThreads);
    for (size_t i = 0; i < kThreads; ++i) {
      outcomes[i] = std::async(std::launch::async, [&, i] {
        started.arrive_and_wait();
        client::SignOptions options{.request_id = i % 10 == 9 ? "taken" : ""};
        if (i % 20 == 4) options.request_id = "not UTF-8: \xff";
        if (i % 20 == 14) options.labels = {{"not UTF-8", "\xff"}};
        return key.Sign(AsView(absl::StrCat(i)), options);
      });
    }
    started.wait();
    outcomes.back().wait_for(std::chrono::milliseconds(200));
    Must(blocker.Run("ROLLBACK"));

    for (size_t i = 0; i < kThreads; ++i) {
      const absl::StatusOr<Signature> outcome = outcomes[i].get();
      ASSERT_EQ(outcome.ok(), i % 5 != 4) << i << ": " << outcome.status();
      if (i % 10 == 4) continue;
      EXPECT_TRUE(i % 10 == 9 ? ReasonOf(outcome.status()) == Reason::kRequestIdReused
                              : Verifies(key, AsView(absl::StrCat(i)), Must(outcome)))
          << i;
    }
    EXPECT_EQ(Spent(), "33");
    EXPECT_EQ(daemon.Metric("leafkeep_rpc_duration_seconds_count", {R"(method="BatchSign")"}) > 0,
              merge);
  }
}

TEST_F(ClientTest, LeavesTheProcesssSignalsAndLoggingAlone) {
  CreateKey();
  const absl::LogSeverityAtLeast threshold = absl::StderrThreshold();
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  Must(Must(RemoteKey::Open(ClientOf({server_}), Key())).Sign(AsView("a")));
  EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
  EXPECT_EQ(absl::StderrThreshold(), threshold);
}

TEST_F(ClientTest, ErrorsCarryTheirReason) {
  CreateKey();
  const Client client = ClientOf({server_});
  EXPECT_EQ(ReasonOf(RemoteKey::Open(client, "absent").status()), Reason::kKeyNotFound);
  const auto results =
      Must(RemoteKey::Open(client, Key())).SignAll(std::vector<client::SignItem>(33));
  EXPECT_TRUE(results.at(31).ok());
  EXPECT_EQ(ReasonOf(results.at(32).status()), Reason::kKeyExhausted);
  EXPECT_FALSE(client::UnsettledOf(results[32].status()));
}

TEST_F(ClientTest, WrongOptionsAreRefusedBeforeAnyCall) {
  MakeTlsFiles();
  const std::string certificate = Read("alice.pem"), key = Read("alice.key");
  for (const client::Options& options : std::vector<client::Options>{
           {},
           {.servers = {}, .plaintext = true},
           {.servers = {server_, "localhost"}, .plaintext = true},
           {.plaintext = true, .retry_for = absl::InfiniteDuration()},
           {.tls = client::Tls{Read("ca.pem"), certificate, key}, .plaintext = true},
           {.tls = client::Tls{"", certificate, key}},
           {.tls = client::Tls{"ca.pem", certificate, key}},
           {.tls = client::Tls{Read("ca.pem"), certificate, Read("stranger.key")}},
       }) {
    EXPECT_TRUE(absl::IsInvalidArgument(Client::Create(options).status()));
  }
}

TEST_F(ClientTest, AReplicaThatDiesAfterSpendingTheLeafCostsNoSecondOne) {
  const FreshStores stores;
  Daemon first(stores);
  const Daemon second(stores);
  server_ = second.address();
  CreateKey();
  Proxy proxy(first.address());
  const RemoteKey key = Must(RemoteKey::Open(ClientOf({proxy.address(), server_}), Key()));
  proxy.Trap(Proxy::kHoldReply, {"marker"});
  absl::StatusOr<Signature> signature;
  {
    const std::jthread caller([&] { signature = key.Sign(AsView("marker")); });
    EXPECT_TRUE(proxy.WaitForTrap());
    EXPECT_TRUE(WaitUntil([&] { return Spent() == "1"; }));
    first.Kill();
    proxy.Refuse();
  }
  EXPECT_TRUE(Must(signature).replayed);
  EXPECT_TRUE(Verifies(key, AsView("marker"), *signature));
  EXPECT_EQ(Spent(), "1");

  // The command line takes such a list too.
  Ok("leafkeep key rotate $KEY --server " + first.address() + "," + server_);
}

TEST_F(ClientTest, ARollingRestartLosesNoCallAndNoLeaf) {
  const FreshStores stores;
  Daemon first(stores), second(stores);
  server_ = first.address();
  CreateKey("LMS-SHA256_M32_H15_W1");
  const RemoteKey key =
      Must(RemoteKey::Open(Must(Client::Create({.servers = {first.address(), second.address()},
                                                .plaintext = true,
                                                .retry_for = kPatience,
                                                .merge_calls = false})),
                           Key()));
  std::atomic<int> made = 0, allowed = 0;
  {
    std::vector<std::jthread> threads(16);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          if (made >= allowed) {  // The key must last.
            absl::SleepFor(absl::Milliseconds(1));
            continue;
          }
          EXPECT_EQ(key.Sign(AsView(absl::StrCat(++made))).status(), absl::OkStatus());
        }
      });
    }
    for (Daemon* replica : {&first, &second, &first, &second, &first, &second}) {
      const int before = made;
      allowed = before + 5000;
      ASSERT_TRUE(WaitUntil([&] { return made > before + 100; }));
      EXPECT_EQ(replica->Stop(), 0);
      allowed = 0;
      replica->Restart();
    }
  }
  EXPECT_EQ(Spent(), absl::StrCat(made.load()));
}

TEST_F(ClientTest, KeepaliveGivesUpOnAReplicaThatHangs) {
  const FreshStores stores;
  Daemon first(stores);
  const Daemon second(stores);
  server_ = second.address();
  CreateKey();
  const RemoteKey key = Must(RemoteKey::Open(ClientOf({first.address(), server_}), Key()));
  Must(key.Sign(AsView("a")));
  first.Signal(SIGSTOP);
  // Without keepalive this would be DEADLINE_EXCEEDED, which is not repeated.
  EXPECT_EQ(Must(key.Sign(AsView("b"))).leaf, 1);
}

TEST_F(ClientTest, ARotationWhoseReplyIsLostMakesOneVersion) {
  CreateKey();
  Proxy proxy(server_);
  const Client client = ClientOf({proxy.address(), server_});
  v1::CreateKeyVersionRequest rotate;
  rotate.set_key(Key());
  proxy.Trap(Proxy::kHoldReply, {Key()});
  absl::StatusOr<v1::CreateKeyVersionResponse> rotated;
  {
    const std::jthread caller([&] { rotated = client.CreateKeyVersion(rotate); });
    EXPECT_TRUE(proxy.WaitForTrap());
    EXPECT_TRUE(WaitUntil(
        [&] { return Field(Ok("leafkeep key show $KEY --json"), "/versions/1/version") == "2"; }));
    proxy.Cut();
  }
  EXPECT_EQ(Must(rotated).key_version().version(), 2);
  EXPECT_EQ(Field(Ok("leafkeep key show $KEY --json"), "/versions/2"), "absent");
}

TEST_F(ClientTest, ARefusalAfterALostAnswerStillTellsHowToAskAgain) {
  CreateKey();
  Proxy proxy(server_);
  const RemoteKey key = Must(RemoteKey::Open(ClientOf({proxy.address(), server_}), Key()));
  proxy.Trap(Proxy::kHoldReply, {"marker"});
  absl::Status status;
  {
    const std::jthread caller([&] { status = key.Sign(AsView("marker")).status(); });
    EXPECT_TRUE(WaitUntil([&] { return Spent() == "1"; }));
    Ok("leafkeep key disable $KEY");
    proxy.Refuse();
  }
  EXPECT_EQ(ReasonOf(status), Reason::kKeyDisabled);
  Ok("leafkeep key enable $KEY");
  EXPECT_TRUE(
      Must(key.Sign(AsView("marker"), {client::UnsettledOf(status).value().request_id})).replayed);
}

TEST_F(ClientTest, StreamsAMessageThatIsTooLongForOneCall) {
  CreateKey();
  const RemoteKey key = Must(RemoteKey::Open(ClientOf({server_}), Key()));
  const Bytes message(9 * kMiB + 1, 7);
  EXPECT_TRUE(Verifies(key, message, Must(key.Sign(message))));
}

TEST_F(ClientTest, TheDocsProgramSigns) {
  CreateKey();
  Write("message", "hello");
  Ok(std::filesystem::absolute("tests/library/client_example").string() +
     " $KEY hello $LEAFKEEP_SERVER >message.sig && leafkeep verify --key $KEY message");
}

TEST_F(ClientTest, LeavesTheConnectionToADaemonThatHasLostAStore) {
  const FreshStores stores;
  const Daemon daemon(stores);
  server_ = daemon.address();
  CreateKey();
  const Client client = ClientOf({server_}, absl::Seconds(2));
  const RemoteKey key = Must(RemoteKey::Open(client, Key()));
  const auto first = Must(client.Connect());
  Must(key.Sign(AsView("a")));
  EXPECT_EQ(Must(client.Connect()), first);

  std::filesystem::remove_all(stores.witness);
  EXPECT_EQ(ReasonOf(key.Sign(AsView("b")).status()), Reason::kWitnessUnavailable);
  EXPECT_NE(Must(client.Connect()), first);
}

// Pauses the daemon once the stream has begun.
class PausingSource : public client::MessageSource {
 public:
  explicit PausingSource(Daemon& daemon) : daemon_(daemon) {}
  uint64_t size() const override { return bytes_.size(); }
  absl::Status Read(Pass pass, Consumer consume) const override {
    if (pass == Pass::kSending) daemon_.Signal(SIGSTOP);
    return consume(bytes_);
  }

 private:
  Daemon& daemon_;
  const Bytes bytes_ = Bytes(32 * kMiB);
};

TEST_F(ClientTest, AStreamToADaemonThatGoesSilentIsGivenUp) {
  const FreshStores stores;
  Daemon daemon(stores);
  server_ = daemon.address();
  CreateKey();
  const RemoteKey key = Must(RemoteKey::Open(ClientOf({server_}, absl::Seconds(2)), Key()));
  auto signing = std::async([&] { return key.Sign(PausingSource(daemon)); });
  EXPECT_EQ(signing.wait_for(absl::ToChronoSeconds(kPatience)), std::future_status::ready);
  daemon.Kill();
  EXPECT_TRUE(client::UnsettledOf(signing.get().status()).has_value());
}

}  // namespace
}  // namespace leafkeep::harness
