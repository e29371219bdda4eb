// One table of behaviours for the C++, Go and Python clients, on two real replicas.
//
// Each client has a driver in $CLIENTS. It connects as the LEAFKEEP_ variables say, opens the key
// that it is given and prints "open". Then it answers each line of its input with one line:
//   sign FILE [ID]         VERSION:LEAF, with "r" after a replay, or else the reason
//   all FILE...            the same for each file
//   verify FILE SIGNATURE  "valid" or "not valid"
//   left                   what version 1 has left
// Signatures go to FILE.sig, and the ids of approvals that it waits for to standard error.

#include <csignal>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "tests/access/issuer.h"
#include "tests/cli/fixture.h"
#include "tests/harness/proxy.h"

namespace leafkeep::harness {
namespace {

Strings LinesOf(const std::string& text) {
  return absl::StrSplit(text.substr(0, text.rfind('\n') + 1), '\n', absl::SkipEmpty());
}

class Behaviour : public CliTest, public testing::WithParamInterface<const char*> {
 protected:
  void StartReplicas(const Strings& flags = {}, const std::string& algorithm = kTinyAlgorithm) {
    first_.emplace(stores_, flags);
    second_.emplace(stores_, flags);
    proxy_.emplace(first_->address());
    server_ = second_->address();
    Ok(absl::StrCat(admin_, "key create $KEY --algorithm ", algorithm));
  }

  void Open(const std::string& settings = "") {
    Ok("mkfifo commands");
    driver_.emplace(Shell(absl::Substitute(
                        "LEAFKEEP_SERVER=$0,$1 LEAFKEEP_TIMEOUT=30 $2 $$CLIENTS/$3 $$KEY <commands",
                        proxy_->address(), server_, settings, GetParam())),
                    Options());
    commands_.open(folder_ / "commands");
    ASSERT_EQ(Answer(), "open") << driver_->err();
  }

  // A file that is named and absent is made, with its name for its content.
  void Ask(const std::string& command) {
    for (const std::string_view name : absl::StrSplit(command, ' ')) {
      if (!std::filesystem::exists(folder_ / name)) Write(name, name);
    }
    commands_ << command << '\n' << std::flush;
  }
  bool HasAnswer() const { return LinesOf(driver_->out()).size() > answers_; }
  std::string Answer() {
    const bool came = WaitUntil([&] { return HasAnswer() || !driver_->Running(); }) && HasAnswer();
    return came ? LinesOf(driver_->out())[answers_++] : "no answer: " + driver_->err();
  }
  std::string Do(const std::string& command) {
    Ask(command);
    return Answer();
  }

  std::string Used(int version = 1) const {
    return Field(Ok(admin_ + "key show $KEY --json"),
                 absl::StrCat("/versions/", version - 1, "/next_leaf"));
  }
  // The files have valid signatures, and no other leaf is spent.
  void ExpectOneLeafEach(const Strings& files) const {
    Ok(absl::StrCat(admin_, "key public $KEY --key-version 1 -o public.pem && for file in ",
                    absl::StrJoin(files, " "),
                    "; do leafkeep verify --public-key public.pem $file || exit; done"));
    EXPECT_EQ(Used(), absl::StrCat(files.size()));
  }

  // The first replica spends what `command` asks for, and the client never hears of it.
  void LoseReplyTo(const std::string& command, const std::string& used) {
    proxy_->Trap(Proxy::kHoldReply, {Ok("printf $KEY")});
    Ask(command);
    ASSERT_TRUE(WaitUntil([&] { return Used() == used; }));
  }

  // Returns the daemons' flags. `alice` may do anything, and `bob` may approve.
  Strings WithTls(const std::string& more_policy, const std::string& more_rules = "") {
    access_.emplace(absl::StrCat(R"({"rules": [)", Rule("alice", "*", {"admin", "read", "sign"}),
                                 ",", Rule("bob", "*", {"approve"}), more_rules, "]", more_policy,
                                 "}"));
    admin_ = As("alice") + " leafkeep ";
    return access_->DaemonFlags();
  }
  std::string As(const std::string& caller) {
    const ClientOptions files = access_->OptionsOf(caller);
    return absl::StrCat("LEAFKEEP_PLAINTEXT=0 LEAFKEEP_CA=", files.ca,
                        " LEAFKEEP_CERT=", files.cert, " LEAFKEEP_CERT_KEY=", files.cert_key);
  }

  FreshStores stores_;
  std::optional<Access> access_;
  std::string admin_ = "leafkeep ";
  std::optional<Daemon> first_, second_;
  std::optional<Proxy> proxy_;  // In front of the first.
  std::optional<Process> driver_;
  std::ofstream commands_;
  size_t answers_ = 0;
};

TEST_P(Behaviour, SignsVerifiesAndReadsTheKey) {
  StartReplicas();
  Open();
  EXPECT_EQ(Do("sign a id"), "1:0");
  EXPECT_EQ(Do("sign a id"), "1:0r");
  EXPECT_EQ(Do("sign b id"), "REQUEST_ID_REUSED");
  Write("empty", "");
  EXPECT_EQ(Do("sign empty"), "1:1");
  EXPECT_EQ(Do("verify a a.sig"), "valid");
  EXPECT_EQ(Do("verify b a.sig"), "not valid");
  EXPECT_EQ(Do("left"), "30");
  ExpectOneLeafEach({"a", "empty"});
}

TEST_P(Behaviour, ALostReplyCostsNothing) {
  StartReplicas();
  Open();
  LoseReplyTo("sign a", "1");
  proxy_->Refuse();
  EXPECT_EQ(Answer(), "1:0r");
  ExpectOneLeafEach({"a"});
}

TEST_P(Behaviour, ALostReplyToABatchCostsNothing) {
  StartReplicas();
  Open();
  LoseReplyTo("all a b c", "3");
  proxy_->Refuse();
  EXPECT_EQ(Answer(), "1:0r 1:1r 1:2r");
  ExpectOneLeafEach({"a", "b", "c"});
}

TEST_P(Behaviour, AStreamThatIsCutStartsAgainOnItsLeaf) {
  StartReplicas();
  Open();
  Write("long", std::string(9 * kMiB, 'x') + "middle" + std::string(9 * kMiB + 1, 'y'));
  proxy_->Trap(Proxy::kDropRequest, {"middle"});
  EXPECT_EQ(Do("sign long"), "1:0r");
  ExpectOneLeafEach({"long"});
}

TEST_P(Behaviour, ManyMessagesOfAnySizeKeepTheirOrder) {
  StartReplicas({}, "LMS-SHA256_M32_H10_W1");
  Open();
  Strings files, expected;
  for (int i = 0; i < 600; ++i) {
    files.push_back(absl::StrCat("m", i));
    expected.push_back(absl::StrCat("1:", i));
  }
  for (const auto& [name, size] : {std::pair("m7", 3), {"m8", 3}, {"m9", 4}, {"m10", 5}})
    Write(name, std::string(size * kMiB, name[1]));
  EXPECT_EQ(Do("all " + absl::StrJoin(files, " ")), absl::StrJoin(expected, " "));
  EXPECT_EQ(Used(), "600");
  Ok("for i in 0 7 8 9 10 11 599; do leafkeep verify --key $KEY m$i || exit; done");
}

TEST_P(Behaviour, AStatelessKeySignsALongMessageWholeOrNotAtAll) {
  StartReplicas({}, "SLH-DSA-SHA2-128f");
  Open();
  Write("long", std::string(15 * kMiB, 'x'));
  Write("longer", std::string(15 * kMiB + 1, 'x'));
  EXPECT_EQ(Do("sign long"), "1");
  EXPECT_EQ(Do("sign longer"), "BAD_REQUEST");
  ExpectOneLeafEach({"long"});
}

TEST_P(Behaviour, DamageOnTheWayIsCaughtInBothDirections) {
  StartReplicas();
  Open();
  proxy_->Damage("precious");
  EXPECT_EQ(Do("sign precious"), "CHECKSUM_MISMATCH");
  EXPECT_EQ(Do("sign a id"), "1:0");
  proxy_->Damage(Read("a.sig").substr(100, 16));
  EXPECT_EQ(Do("sign a id"), "DATA_LOSS");
  ExpectOneLeafEach({"a"});
}

TEST_P(Behaviour, LeavesAReplicaThatHangs) {
  StartReplicas();
  Open();
  first_->Signal(SIGSTOP);
  EXPECT_EQ(Do("sign a"), "1:0");
  first_->Signal(SIGCONT);
  EXPECT_EQ(Do("sign b"), "1:1");
  ExpectOneLeafEach({"a", "b"});
}

TEST_P(Behaviour, LeavesAReplicaThatHasLostItsDatabase) {
  StartReplicas();
  Proxy database(Postgres::Shared().socket_folder());
  Stores through = stores_;
  through.database = absl::StrReplaceAll(
      through.database, {{Postgres::Shared().socket_folder(), database.address()}});
  const Daemon sick(through);
  proxy_->Retarget(sick.address());
  Open();
  EXPECT_EQ(Do("sign a"), "1:0");
  database.Refuse();
  EXPECT_EQ(Do("all b c"), "1:1 1:2");
  EXPECT_GT(sick.Metric("leafkeep_refusals_total", {"reason=\"DATABASE_UNAVAILABLE\""}), 0);
  ExpectOneLeafEach({"a", "b", "c"});
}

TEST_P(Behaviour, ARollingRestartLosesNothing) {
  StartReplicas({}, "LMS-SHA256_M32_H10_W1");
  Open();
  int asked = 0;
  for (Daemon* replica : {&*first_, &*second_, &*first_, &*second_}) {
    const int before = asked;
    while (asked < before + 200) Ask(absl::StrCat("sign m", asked++));
    EXPECT_EQ(Answer(), absl::StrCat("1:", before));
    EXPECT_EQ(replica->Stop(), 0);
    replica->Restart();
    for (int i = before + 1; i < asked; ++i)
      ASSERT_EQ(absl::StripSuffix(Answer(), "r"), absl::StrCat("1:", i));
  }
  EXPECT_EQ(Used(), absl::StrCat(asked));
}

TEST_P(Behaviour, APromotionBetweenTwoAttemptsMovesNothing) {
  StartReplicas();
  Open();
  LoseReplyTo("sign a", "1");
  Ok("leafkeep key rotate $KEY && leafkeep key promote $KEY --yes");
  proxy_->Refuse();
  EXPECT_EQ(Answer(), "1:0r");
  ExpectOneLeafEach({"a"});
  EXPECT_EQ(Used(2), "0");
}

TEST_P(Behaviour, TakesUpARenewedToken) {
  const IssuerKey issuer("1", "ES256");
  Write("jwks", R"({"keys": [)" + issuer.jwk() + "]}");
  const auto issue = [&](const char* expiry) {
    Write("token", "\xef\xbb\xbf" +
                       issuer.Sign(absl::StrCat(R"({"iss": "i", "aud": "a", "sub": "job", "exp": )",
                                                expiry, "}")) +
                       "\r\n");
  };
  StartReplicas(Join(
      WithTls(
          absl::Substitute(
              R"(, "issuers": [{"name": "ci", "issuer": "i", "audience": "a", "jwks_file": "$0"}])",
              folder_ / "jwks"),
          "," + Rule("oidc:ci:job", "*", {"sign"})),
      {"--allow-tokens"}));
  issue("4000000000");
  Open("LEAFKEEP_PLAINTEXT=0 LEAFKEEP_TOKEN_FILE=token LEAFKEEP_CA=" +
       access_->OptionsOf("alice").ca);
  Write("token", "");  // Half way through a renewal.
  EXPECT_EQ(Do("sign a"), "1:0");
  issue("1000000000");
  EXPECT_EQ(Do("sign b"), "NO_IDENTITY");
  issue("4000000001");
  EXPECT_EQ(Do("sign b"), "1:1");
  ExpectOneLeafEach({"a", "b"});
}

constexpr const char* kGuarded = R"(, "approvals": [{"keys": ["*"], "for": ["sign"], "count": 1}])";

TEST_P(Behaviour, DoesNotWaitForApprovalUnasked) {
  StartReplicas(WithTls(kGuarded));
  Open(As("alice"));
  EXPECT_EQ(Do("sign a"), "APPROVAL_REQUIRED");
  EXPECT_EQ(Do("all a b"), "APPROVAL_REQUIRED APPROVAL_REQUIRED");
  EXPECT_EQ(Used(), "0");
}

TEST_P(Behaviour, WaitsForApprovalsAndStopsAtADenial) {
  StartReplicas(WithTls(kGuarded));
  Open(As("alice") + " LEAFKEEP_WAIT_FOR_APPROVAL=600");
  const auto decide = [&](const char* how, size_t told, size_t which) {
    ASSERT_TRUE(WaitUntil([&] { return LinesOf(driver_->err()).size() == told; }))
        << driver_->err();
    Ok(absl::StrCat(As("bob"), " leafkeep approval ", how, " --yes ",
                    LinesOf(driver_->err())[which]));
  };
  Ask("sign a");
  decide("approve", 1, 0);
  EXPECT_EQ(Answer(), "1:0");
  Ask("all b c");
  decide("approve", 3, 2);
  decide("deny", 3, 1);
  EXPECT_EQ(Answer(), "APPROVAL_CLOSED 1:1");
  ExpectOneLeafEach({"a", "c"});
}

TEST_P(Behaviour, ExhaustionIsToldAtOnceAndAReplayStillWorks) {
  StartReplicas();
  Ok("leafkeep key update $KEY --max-signatures 2 --yes");
  Open();
  EXPECT_EQ(Do("sign a id"), "1:0");
  EXPECT_EQ(Do("all b c"), "1:1 KEY_EXHAUSTED");
  EXPECT_EQ(Do("sign d"), "KEY_EXHAUSTED");
  EXPECT_EQ(Do("sign a id"), "1:0r");
  EXPECT_EQ(first_->Metric("leafkeep_refusals_total", {"reason=\"KEY_EXHAUSTED\""}), 2);
  ExpectOneLeafEach({"a", "b"});
}

INSTANTIATE_TEST_SUITE_P(Clients, Behaviour, testing::Values("cxx", "go", "python"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace leafkeep::harness
