// Mutual TLS, rights and quotas, with certificates that OpenSSL's command line makes.

#include <filesystem>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "service/access/methods.h"
#include "tests/harness/authority.h"
#include "tests/harness/proxy.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

namespace fs = std::filesystem;

const Strings kExpired = {"-not_before", "20200101000000Z", "-not_after", "20200102000000Z"};

TEST(Rules, EveryRpcHasExactlyOne) {
  std::multiset<std::string_view> rpcs;
  std::multiset<std::string_view> rules;
  for (const auto* method : EveryRpc()) rpcs.insert(method->name());
  for (const Method& method : kMethods) rules.insert(method.name);
  EXPECT_EQ(rules, rpcs);
}

// The files are laid out as Kubernetes mounts a Secret: behind a link that is swapped.
class AccessTest : public testing::Test {
 protected:
  void Start(const Strings& rules) {
    SetServer(authority_);
    files_["client-ca"] = ReadFile(authority_.certificate());
    SetPolicy(rules);
    Publish();
    daemon_.emplace(stores_, Flags());
    admin_ = As("admin");
    Must(admin_->CreateAndWait("k", kTiny));
  }

  void SetServer(Authority& authority, const Strings& flags = {}) {
    const std::string stem = authority.Issue("/CN=server", "IP:127.0.0.1,DNS:server", flags);
    files_["tls-cert"] = ReadFile(stem + ".crt");
    files_["tls-key"] = ReadFile(stem + ".key");
  }

  void SetPolicy(const Strings& rules) {
    const Strings all = Join(rules, {Rule("admin", "*", {"admin", "audit"})});
    files_["policy"] = absl::StrCat(R"({"rules": [)", absl::StrJoin(all, ","), "]}");
  }

  void Publish() {
    const std::string edition = mount_ / absl::StrCat(++editions_);
    fs::create_directory(edition);
    for (const auto& [name, content] : files_) WriteFile(edition + "/" += name, content);
    fs::create_directory_symlink(edition, mount_ / "next");
    fs::rename(mount_ / "next", mount_ / "data");
  }

  Strings Flags() const {
    Strings flags;
    for (const auto& [name, content] : files_) {
      flags.push_back(absl::StrCat("--", name, "=", mount_ / "data/", name));
    }
    return flags;
  }

  std::unique_ptr<Client> With(const std::string& stem, const Daemon& daemon,
                               const Authority& trusted) const {
    return std::make_unique<Client>(daemon.address(), ClientOptions{.ca = trusted.certificate(),
                                                                    .cert = stem + ".crt",
                                                                    .cert_key = stem + ".key"});
  }
  std::unique_ptr<Client> With(const std::string& stem) { return With(stem, *daemon_, authority_); }
  std::unique_ptr<Client> As(const std::string& name) {
    return With(authority_.Issue("/CN=" + name, ""));
  }

  bool WaitForReloadFailures(const std::string& file, int count) {
    return WaitUntil(
        [&] { return daemon_->Metric("leafkeep_reload_failures_total", {file}) == count; });
  }

  Authority authority_;
  TempDir mount_;
  std::map<std::string, std::string> files_;
  int editions_ = 0;
  FreshStores stores_;
  std::optional<Daemon> daemon_;
  std::unique_ptr<Client> admin_;
};

TEST_F(AccessTest, OnlyACurrentCertificateFromTheClientCaConnects) {
  Start({Rule("*", "*", {"sign"})});
  const auto turned_away = [](Client& client) {
    return absl::IsUnavailable(client.Sign("k", "m").status());
  };
  Client plaintext(daemon_->address());
  EXPECT_TRUE(turned_away(plaintext));
  Client anonymous(daemon_->address(), {.ca = authority_.certificate()});
  EXPECT_TRUE(turned_away(anonymous));
  Authority foreign;
  EXPECT_TRUE(turned_away(*With(foreign.Issue("/CN=a", ""))));
  EXPECT_TRUE(turned_away(*With(authority_.Issue("/CN=a", "", kExpired))));
  EXPECT_EQ(Result(With(authority_.Issue("/O=nameless", ""))->Sign("k", "m")), "NO_IDENTITY");
  EXPECT_EQ(Must(As("a")->Sign("k", "m")).leaf(), 0);
  EXPECT_EQ(daemon_->Get("/readyz").status, 200);
}

TEST_F(AccessTest, ACertificateThatExpiresEndsItsConnectionsAndResumedSessions) {
  Start({Rule("a", "k", {"sign"})});
  const absl::Time end = absl::Now() + absl::Seconds(6);
  const std::string stem = authority_.Issue(
      "/CN=a", "", {"-not_after", absl::FormatTime("%Y%m%d%H%M%SZ", end, absl::UTCTimeZone())});
  Proxy proxy(daemon_->address());
  Client client(proxy.address(), {.ca = authority_.certificate(),
                                  .cert = stem + ".crt",
                                  .cert_key = stem + ".key",
                                  .resumes_sessions = true});
  EXPECT_EQ(Result(client.Sign("k", "m")), "OK");
  OpenStream stream(client);
  absl::SleepFor(end - absl::Now() + absl::Seconds(1));
  EXPECT_EQ(Result(client.Sign("k", "m")), "NO_IDENTITY");
  stream.Send(HeaderFor("k", ""));
  EXPECT_EQ(Result(stream.Close()), "NO_IDENTITY");

  proxy.Cut();
  ASSERT_TRUE(client.WaitForConnection());  // Only a resumed session gets this far.
  EXPECT_EQ(Result(client.Sign("k", "m")), "NO_IDENTITY");
}

TEST_F(AccessTest, ADaemonShowsWhenItsCertificatesExpireAndIsThenNotReady) {
  Start({});
  const auto soon = [](absl::Time& end) {
    end = absl::FromUnixSeconds(absl::ToUnixSeconds(absl::Now()) + 4);
    return Strings{"-not_after", absl::FormatTime("%Y%m%d%H%M%SZ", end, absl::UTCTimeZone())};
  };
  absl::Time end;
  const auto expect_expiry = [&](const std::string& file) {
    Publish();
    EXPECT_TRUE(WaitUntil([&] {
      return daemon_->Metric("leafkeep_certificate_expiry_timestamp_seconds", {file}) ==
             absl::ToUnixSeconds(end);
    }));
    EXPECT_LT(daemon_->Metric("leafkeep_certificate_start_timestamp_seconds", {file}),
              absl::ToUnixSeconds(end));
    ASSERT_TRUE(WaitUntil([&] { return Contains(daemon_->Get("/readyz").body, file); }));
    EXPECT_GT(absl::Now(), end);
    EXPECT_TRUE(Contains(daemon_->Get("/").body, "No caller can connect"));
  };
  const auto good = files_;
  SetServer(authority_, soon(end));
  expect_expiry("tls-cert");
  files_ = good;
  const std::string brief = ReadFile(authority_.Issue("/CN=brief", "", soon(end)) + ".crt");
  files_["client-ca"] = brief + brief;
  expect_expiry("client-ca");
  files_["client-ca"] += good.at("client-ca");
  Publish();
  EXPECT_TRUE(WaitUntil([&] { return daemon_->Get("/readyz").status == 200; }));

  const auto me =
      With(authority_.Issue("/CN=a", "", {"-not_after", "20990102030405Z"}))->WhoAmI({});
  EXPECT_EQ(Must(me).expire_time().seconds(), 4071006245);
}

TEST_F(AccessTest, AStreamIsJudgedByThePolicyAtItsHeader) {
  Start({Rule("a", "k", {"sign"})});
  const std::unique_ptr<Client> client = As("a");
  OpenStream stream(*client);
  EXPECT_EQ(Result(client->Sign("k", "m")), "OK");  // It follows the stream on one connection.
  SetPolicy({});
  Publish();
  ASSERT_TRUE(daemon_->WaitForLog(R"("event":"reloaded","file":"policy")"));
  stream.Send(HeaderFor("k", ""));
  EXPECT_EQ(Result(stream.Close()), "NOT_ALLOWED");
}

TEST_F(AccessTest, AnAuditorReachesEveryVersionAndLearnsOfLossesOnlyOfItsKeys) {
  Start({Rule("a", "k", {"audit"})});
  const std::string dump = Dump(stores_.database);
  const auto rotate = [&] {
    Must(admin_->CreateKeyVersion(Proto("key: 'k'")));
    Must(admin_->WaitForKey("k"));
  };
  rotate();
  Must(admin_->CreateAndWait("secret", kTiny));
  Restore(stores_.database, dump);
  rotate();

  const std::unique_ptr<Client> auditor = As("a");
  Strings results;
  for (int version = 1; version <= 4; ++version) {
    results.push_back(Result(auditor->ListLedgerEntries(Proto("key: 'k' version: ", version))));
  }
  EXPECT_EQ(results, (Strings{"OK", "KEY_NOT_READY", "OK", "KEY_NOT_FOUND"}));
  const v1::CheckLedgerResponse lost = Must(auditor->CheckLedger({}));
  ASSERT_EQ(lost.problems_size(), 1);
  EXPECT_TRUE(Contains(lost.problems(0), "k version 2"));
  EXPECT_EQ(lost.findings(0).kind(), v1::FINDING_KIND_LOST_VERSION);
  EXPECT_EQ(lost.findings(0).version(), 2);
  EXPECT_EQ(Result(As("stranger")->CheckLedger({})), "NOT_ALLOWED");
}

TEST_F(AccessTest, ACallerIsToldWhatToDoAndOnlyTheLogSaysWhere) {
  Postgres database;
  Postgres witness(Postgres::kWitness);
  const FreshStores on_servers(database.Uri(), witness.Uri());
  const Daemon with_servers(on_servers);
  const Daemon with_folder(stores_);
  const auto expect_hidden = [](const Daemon& daemon, const std::string& place) {
    Client client(daemon.address());
    const auto key = client.GetKey(Proto("key: 'k'"));
    const auto batch = client.BatchSign(
        Proto("key: 'k' items { message: 'm' } items { message: 'm' message_crc32c: 1 }"));
    const absl::Status sign = client.Sign("k", "m").status();
    EXPECT_TRUE(daemon.WaitForLog(place));
    for (const std::string& told :
         {sign.ToString(), Must(batch).results(0).error().message(),
          key.ok() ? key->key().versions(0).failure() : key.status().ToString()}) {
      EXPECT_TRUE(Contains(told, "_UNAVAILABLE: "));
      EXPECT_TRUE(Contains(told, "Retry with the same request id"));
      EXPECT_FALSE(Contains(told, place));
    }
  };
  for (const Daemon* daemon : {&with_servers, &with_folder}) {
    Must(Client(daemon->address()).CreateAndWait("k", kTiny));
  }
  fs::remove_all(stores_.witness);
  expect_hidden(with_folder, stores_.witness);
  for (Postgres* server : {&witness, &database}) {
    server->Stop();
    expect_hidden(with_servers, server->socket_folder());
  }
}

TEST_F(AccessTest, ACallerIsItsUriElseItsDnsNameElseItsCommonName) {
  const std::string uri = "spiffe://example.org/release";
  Start({Rule("urn:example:release", "k", {"sign"}), Rule(uri, "k", {"sign"}),
         Rule("ci.example.org", "k", {"sign"}), Rule("cn", "k", {"sign"})});
  const auto sign = [&](const std::string& subject, const std::string& names) {
    return Result(With(authority_.Issue(subject, names))->Sign("k", "m", "same id"));
  };
  EXPECT_EQ(sign("/CN=cn", "DNS:ci.example.org,URI:" + uri), "OK");
  EXPECT_EQ(sign("/CN=cn", "DNS:ci.example.org"), "OK");
  EXPECT_EQ(sign("/CN=cn", ""), "OK");
  EXPECT_EQ(sign("/CN=cn", "URI:" + uri + "2"), "NOT_ALLOWED");
  EXPECT_EQ(sign("/CN=cn", "DNS:ci.example.org.example.net"), "NOT_ALLOWED");
  EXPECT_EQ(sign("/CN=c", ""), "NOT_ALLOWED");
  EXPECT_EQ(sign(R"(/CN=spiffe:\/\/example.org\/release)", ""), "NO_IDENTITY");

  EXPECT_EQ(sign("/CN=urn:example:release", ""), "NO_IDENTITY");
  EXPECT_EQ(sign("/CN=cn", "DNS:mailto:ops@example.org"), "NO_IDENTITY");
  EXPECT_EQ(sign("/CN=Build agent: 7", ""), "NOT_ALLOWED");

  Strings callers;
  const auto ledger = Must(admin_->ListLedgerEntries(Proto("key: 'k'")));
  for (const v1::LedgerEntry& entry : ledger.entries()) callers.push_back(entry.caller());
  EXPECT_EQ(callers, (Strings{uri, "ci.example.org", "cn"}));
  EXPECT_TRUE(Contains(daemon_->Log(),
                       R"("event":"refused","method":"Sign","caller":")" + uri +
                           R"(2","key":"k","request_id":"same id","reason":"NOT_ALLOWED")"));
}

// The RPCs that get past the policy when they name `key`, in the order of the proto files. If it is
// empty, those that never name one.
std::string AllowedRpcs(const Client& client, const std::string& key) {
  const bool with_key = !key.empty();
  Strings allowed;
  for (const auto* method : EveryRpc()) {
    const std::string path = PathOf(*method);
    const absl::Status status = CallByName(client, path, RequestNaming(key, *method)).status();
    EXPECT_TRUE(status.ok() || ReasonOf(status)) << path << ": " << status;
    const bool names_key =
        method->client_streaming() || method->input_type()->FindFieldByName("key") != nullptr;
    if (names_key != with_key) continue;
    if (Result(status) != "NOT_ALLOWED") allowed.emplace_back(method->name());
  }
  return absl::StrJoin(allowed, " ");
}

TEST_F(AccessTest, EachRightOpensItsRpcsOnItsKeysAndNoOthers) {
  const std::map<std::string, std::pair<std::string, std::string>> expected = {
      {"read", {"Verify GetPublicKey GetKey", "ListAlgorithms WhoAmI ListKeys"}},
      {"sign",
       {"Sign BatchSign SignStream GetPublicKey ListApprovals",
        "ListAlgorithms WhoAmI GetApproval DenyApproval"}},
      {"sign-reserve", {"", "ListAlgorithms WhoAmI"}},
      {"audit",
       {"CheckGenuine ListLedgerEntries CheckLedger ListEvents ListApprovals",
        "ListAlgorithms WhoAmI CheckEvents GetApproval"}},
      {"approve",
       {"ListApprovals", "ListAlgorithms WhoAmI GetApproval GrantApproval DenyApproval"}},
      {"admin",
       {"GetPublicKey CreateKey ImportKey GetKey UpdateKey CreateKeyVersion PromoteKeyVersion "
        "DisableKeyVersion EnableKeyVersion DestroyKeyVersion AdvanceKeyVersion ConfirmKeyVersion "
        "ListApprovals",
        "ListAlgorithms WhoAmI ListKeys GetApproval DenyApproval"}}};
  Strings rules;
  for (const auto& [right, rpcs] : expected) rules.push_back(Rule("may-" + right, "own", {right}));
  Start(rules);
  for (const auto& [right, rpcs] : expected) {
    const std::unique_ptr<Client> client = As("may-" + right);
    EXPECT_EQ(AllowedRpcs(*client, "own"), rpcs.first) << right;
    EXPECT_EQ(AllowedRpcs(*client, ""), rpcs.second) << right;
    EXPECT_EQ(AllowedRpcs(*client, "k"), "") << right;
    EXPECT_EQ(client->Sign("k", "m").status(), client->Sign("unknown", "m").status());
  }
  const std::unique_ptr<Client> stranger = As("stranger");
  EXPECT_EQ(AllowedRpcs(*stranger, "own") + AllowedRpcs(*stranger, ""), "WhoAmI");
  const v1::VerifyRequest nameless = Proto("algorithm: '", kTiny, "'");
  EXPECT_EQ(Result(stranger->Verify(nameless)), "NOT_ALLOWED");
  EXPECT_EQ(Result(As("may-sign")->Verify(nameless)), "OK");
}

TEST_F(AccessTest, ListingsAndTheirTokensShowOnlyWhatTheCallerMayRead) {
  Start({Rule("a", "a", {"read"}), Rule("a", "m*", {"read"}), Rule("a", "k", {"sign"})});
  for (const char* name : {"a", "b", "m1", "z"}) Must(admin_->CreateAndWait(name, kTiny));
  const std::unique_ptr<Client> client = As("a");
  const v1::ListKeysResponse first = Must(client->ListKeys(Proto("page_size: 1")));
  EXPECT_EQ(first.keys(0).name(), "a");
  EXPECT_EQ(first.next_page_token(), "a");
  const v1::ListKeysResponse last = Must(client->ListKeys(Proto("page_size: 1 page_token: 'a'")));
  EXPECT_EQ(last.keys(0).name(), "m1");
  EXPECT_EQ(last.next_page_token(), "");
}

TEST_F(AccessTest, TheReserveNeedsItsOwnRight) {
  Start({Rule("a", "k", {"sign"}), Rule("b", "k", {"sign", "sign-reserve"})});
  Must(admin_->UpdateKey(Proto("key: 'k' settings { max_signatures: 2 reserve: 1 }")));
  const std::unique_ptr<Client> ordinary = As("a");
  EXPECT_EQ(Result(ordinary->Sign("k", "m")), "OK");
  EXPECT_EQ(Result(ordinary->Sign("k", "m")), "KEY_EXHAUSTED");
  EXPECT_EQ(Must(As("b")->Sign("k", "m")).leaf(), 1);
}

TEST_F(AccessTest, AQuotaHoldsOverTwoDaemonsAndEveryWayToSign) {
  Start({Rule("ci-*", "k", {"sign"}, R"(, "leaves_per_day": 4)")});
  const Daemon second(stores_, Flags());
  const std::string stem = authority_.Issue("/CN=ci-1", "");
  const std::unique_ptr<Client> here = With(stem);
  const std::unique_ptr<Client> there = With(stem, second, authority_);
  const auto today = [&] {
    return Sql(stores_.database, "SELECT (now() AT TIME ZONE 'UTC')::date");
  };
  const Table began = today();

  Must(here->Sign("k", "m", "id"));
  Must(there->SignStream(HeaderFor("k", "m"), {"m"}));
  const v1::BatchSignResponse batch = Must(here->BatchSign(BatchOf("k", 3)));
  const Strings beyond = {Result(there->Sign("k", "m")),
                          Result(here->SignStream(HeaderFor("k", "n"), {"n"})),
                          batch.results(2).error().reason()};
  if (today() != began) GTEST_SKIP() << "the quota began again at midnight";
  EXPECT_EQ(beyond, Strings(3, "QUOTA_EXCEEDED"));
  EXPECT_TRUE(Must(there->Sign("k", "m", "id")).replayed());
  EXPECT_EQ(Must(As("ci-2")->Sign("k", "m")).leaf(), 4);
}

TEST_F(AccessTest, ANewPolicyBindsOpenConnectionsAndABrokenOneDoesNot) {
  Start({Rule("a", "k", {"sign"})});
  const std::unique_ptr<Client> client = As("a");
  EXPECT_EQ(Result(client->Sign("k", "m")), "OK");

  SetPolicy({Rule("a", "k", {"reed"})});
  Publish();
  ASSERT_TRUE(daemon_->WaitForLog(R"(unknown right \"reed\")"));
  EXPECT_EQ(daemon_->Metric("leafkeep_reload_failed", {"policy"}), 1);
  fs::remove(mount_ / "data/policy");
  ASSERT_TRUE(WaitForReloadFailures("policy", 2));
  EXPECT_EQ(Result(client->Sign("k", "m")), "OK");

  SetPolicy({Rule("a", "k", {"read"})});
  WriteFile(mount_ / "data/policy", "\xef\xbb\xbf" + files_["policy"]);
  ASSERT_TRUE(daemon_->WaitForLog(R"("event":"reloaded","file":"policy")"));
  EXPECT_EQ(Result(client->Sign("k", "m")), "NOT_ALLOWED");
  EXPECT_EQ(daemon_->Metric("leafkeep_reload_failed"), 0);
}

TEST_F(AccessTest, NewCertificatesServeNewConnectionsAndBrokenOnesDoNot) {
  Start({Rule("a", "k", {"sign"})});
  const std::string old_client = authority_.Issue("/CN=a", "");
  const std::map<std::string, std::string> sound = files_;
  int failures = 0;
  const auto expect_kept = [&](std::string_view complaint) {
    Publish();
    ASSERT_TRUE(WaitForReloadFailures("tls", ++failures));
    EXPECT_TRUE(daemon_->WaitForLog(complaint));
    EXPECT_EQ(Result(With(old_client)->Sign("k", "m")), "OK");
    files_ = sound;
  };
  files_["tls-key"] = ReadFile(old_client + ".key");
  expect_kept("is not the key");
  files_["client-ca"] += files_["tls-cert"].substr(0, 100);
  expect_kept("--client-ca must hold");
  SetServer(authority_, kExpired);
  expect_kept("has expired");

  Authority next;
  SetServer(next);
  files_["client-ca"] = ReadFile(next.certificate());
  Publish();
  const std::string new_client = next.Issue("/CN=a", "");
  ASSERT_TRUE(WaitUntil([&] { return With(new_client, *daemon_, next)->Sign("k", "m").ok(); }));
  EXPECT_TRUE(absl::IsUnavailable(With(old_client, *daemon_, next)->Sign("k", "m").status()));
  EXPECT_EQ(daemon_->Metric("leafkeep_reload_failed"), 0);
}

TEST_F(AccessTest, ABrokenFileStopsTheStart) {
  SetServer(authority_);
  files_["client-ca"] = ReadFile(authority_.certificate());
  files_["policy"] = R"({"rulez": []})";
  Publish();
  const Outcome outcome =
      stores_.Run("serve", Join(Flags(), {"--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_TRUE(Contains(outcome.err, "rulez"));
}

}  // namespace
}  // namespace leafkeep::harness
