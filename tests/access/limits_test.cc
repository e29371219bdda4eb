// Each input of the ways in, at its stated limit and just past it.

#include <filesystem>

#include "base/armor.h"
#include "tests/access/tokens_fixture.h"

namespace leafkeep::harness {
namespace {

constexpr size_t kKiB = 1024;

std::string Padded(std::string text, size_t size, char filler = ' ') {
  text.resize(size, filler);
  return text;
}

class LimitsTest : public TokensTest {
 protected:
  LimitsTest() { Start(FromFile()); }

  // With 200 groups, and as near to `size` as base64 can come.
  std::string TokenOf(size_t size) const {
    const std::string groups =
        "[" + absl::StrJoin(Strings(200, "\"" + std::string(100, 'g') + "\""), ",") + "]";
    const std::string claims = Claims({{"groups", groups}});
    const size_t rest = key_.Sign(claims).size() - Base64Url(claims).size();
    return key_.Sign(Padded(claims, (size - rest) * 3 / 4));
  }

  // Whether the daemon logs these words after `change`.
  bool Logs(std::string_view words, const auto& change) {
    const size_t seen = daemon_->Log().size();
    change();
    return WaitUntil([&] { return daemon_->Log().find(words, seen) != std::string::npos; });
  }
  // `option` is such as "--policy".
  void Replace(std::string_view option, const std::string& content) const {
    std::filesystem::rename(WriteFile(PathOf(option) + ".new", content), PathOf(option));
  }
  std::string PathOf(std::string_view option) const {
    for (const std::string& flag : access_->DaemonFlags()) {
      if (flag.starts_with(option)) return flag.substr(option.size() + 1);
    }
    Fail("there is no such option");
  }
};

TEST_F(LimitsTest, ATokenOf32KiB) {
  server_ = daemon_->address();
  const std::string whoami =
      absl::StrCat("leafkeep --ca ", With("").ca, " --token-file token whoami");
  const std::string longest = TokenOf(32 * kKiB), too_long = TokenOf(32 * kKiB + 2);
  ASSERT_GE(longest.size(), 32 * kKiB - 1);
  Write("token", longest + "\n");
  EXPECT_TRUE(Ends(Run(whoami), 0, "oidc:ci:repo:firmware"));
  EXPECT_EQ(Verdict(PostWith(longest)), "200");

  const std::string message = "is longer than 32 KiB";
  EXPECT_TRUE(Contains(Client(server_, With(too_long)).WhoAmI({}).status().message(), message));
  for (const std::string& token : {too_long, std::string(100 * kKiB, 'a')})
    EXPECT_TRUE(Contains(PostWith(token).body, message));
  for (const std::string& token : {too_long, std::string(kMiB, 'a')}) {
    Write("token", token);
    EXPECT_TRUE(Ends(Run(whoami), 2, message));
  }
}

TEST_F(LimitsTest, AHundredHeadersOf64KiBInAll) {
  const auto status = [&](int count, size_t size) {
    Post post = {"/leafkeep.v1.SigningService/WhoAmI", "{}"};
    for (int i = 5; i < count; ++i)  // curl adds five.
      post.flags = Join(post.flags, {"-H", Padded(absl::StrCat("X-", i, ": "), size, 'v')});
    return Curl(*daemon_, access_->OptionsOf("admin"), post).status;
  };
  EXPECT_EQ(status(100, 684), 200);
  EXPECT_EQ(status(100, 690), 431);
  EXPECT_EQ(status(101, 10), 431);
}

TEST_F(LimitsTest, ABodyOf24MiBAfterInflating) {
  const ClientOptions caller = With(key_.Sign(Claims()));
  for (const size_t extra : {0, 1}) {
    const std::string body = Padded(R"({"key": "k"})", 24 * kMiB + extra);
    for (const Post& post :
         std::vector<Post>{{.body = body},
                           {.body = body, .flags = {"-H", "Transfer-Encoding: chunked"}},
                           {.body = Gzip(body), .flags = {"-H", "Content-Encoding: gzip"}}}) {
      EXPECT_TRUE(Contains(Curl(*daemon_, caller, post).body,
                           extra == 0 ? "signature" : "more than 24 MiB"));
    }
  }
}

TEST_F(LimitsTest, APolicyOf4MiBAnd32LevelsAnd256Issuers) {
  const auto nested = [](size_t depth) {  // The policy, its rules, a rule and its claims are four.
    const std::string value = std::string(depth - 4, '[') + "1" + std::string(depth - 4, ']');
    return R"({"rules": [)" + Rule("admin", "*", {"read"}) + "," +
           Rule("*", "k", {"sign"}, R"(, "claims": {"a": )" + value + "}") + "]}";
  };
  const auto with_issuers = [&](size_t count) {
    Strings issuers(count);
    for (size_t i = 0; i < count; ++i)
      issuers[i] = absl::Substitute(R"({"name": "i$0", "issuer": "$0", "audience": "a", $1})", i,
                                    FromFile());
    return R"({"rules": [], "issuers": [)" + absl::StrJoin(issuers, ",") + "]}";
  };
  // A long name over a long list must not cost their product.
  std::string wide =
      R"({"rules": [{"callers": ["*"], "keys": ["k"], "rights": ["sign"], "claims": {")" +
      std::string(2 * kMiB, 'n') + R"(": [)";
  while (wide.size() < 4 * kMiB - 20) wide += R"([1],{"a":1},)";
  for (const auto& [policy, words] : std::vector<std::pair<std::string, std::string>>{
           {with_issuers(256), R"("reloaded","file":"policy")"},
           {with_issuers(257), "at most 256"},
           {Padded(wide + "1]}}]}", 4 * kMiB), R"("reloaded","file":"policy")"},
           {nested(32), R"("reloaded","file":"policy")"},
           {Padded(wide + "1]}}]}", 4 * kMiB + 1), "at most 4 MiB"},
           {nested(33), "nested 33 deep, and the limit is 32"},
           {nested(30'000), "nested 30000 deep"}}) {
    EXPECT_TRUE(Logs(words, [&, &file = policy] { Replace("--policy", file); })) << words;
  }
  EXPECT_EQ(Must(admin_->WhoAmI({})).grants(0).rights(0), "read");
}

TEST_F(LimitsTest, AKeySetOf1MiBAnd32Levels) {
  const IssuerKey next("2", "ES256");
  const std::string token = next.Sign(Claims());
  const std::string set = absl::StrCat(
      R"({"keys": [)", absl::StrJoin(Strings(500, key_.jwk()), ","), ",", next.jwk(), "]}");
  const std::string deep =
      R"({"keys": [], "a": )" + std::string(30'000, '[') + std::string(30'000, ']') + "}";
  for (const auto& [text, words] :
       {std::pair(Padded(set, kMiB + 1), "MiB"), {deep, "the limit is 32"}}) {
    EXPECT_TRUE(Logs(words, [&, &file = text] { site_.PublishText(file); })) << words;
    EXPECT_EQ(SignWith(key_.Sign(Claims())), "OK");
    EXPECT_TRUE(Logs(R"("reloaded")", [&] { site_.Publish({key_.jwk()}); }));
  }
  site_.PublishText(Padded(set, kMiB));
  EXPECT_TRUE(ComesTo(token, "OK"));

  site_.Start();
  access_->SetPolicy(PolicyWith(ByDiscovery()), {&*daemon_});
  EXPECT_TRUE(ComesTo(token, "OK"));
  EXPECT_TRUE(Logs("longer than 1 MiB", [&] {
    site_.PublishText(Padded(set, kMiB + 1));
    SignWith(IssuerKey("3", "ES256").Sign(Claims()));
  }));
}

TEST_F(LimitsTest, TlsFilesOf4MiB) {
  for (const char* option : {"--tls-cert", "--tls-key", "--client-ca"}) {
    const std::string pem = ReadFile(PathOf(option));
    EXPECT_TRUE(Logs("at most 4 MiB", [&] { Replace(option, Padded(pem, 4 * kMiB + 1, '\n')); }));
    EXPECT_TRUE(Logs(R"("reloaded")", [&] { Replace(option, Padded(pem, 4 * kMiB, '\n')); }));
  }
  const ClientOptions admin = access_->OptionsOf("admin");
  EXPECT_EQ(Result(Client(daemon_->address(), admin).WhoAmI({})), "OK");
  EXPECT_EQ(Curl(*daemon_, admin, {"/leafkeep.v1.SigningService/WhoAmI", "{}"}).status, 200);
}

TEST_F(LimitsTest, AKekFileOf64KiBWithItsComments) {
  const std::string key =
      "\n" + ToHex(Must(DecodeSecret(AsView(ReadFile(stores_.keks[0])), 32, "it")).view()) + "\n";
  Stores noted = stores_;
  for (const size_t extra : {0, 1}) {
    noted.keks = {
        WriteFile(folder_ / "kek",
                  Padded("# The KEK of the vault", 64 * kKiB + extra - key.size(), '.') + key)};
    EXPECT_TRUE(extra == 0 ? Ends(noted.Run("check"), 0, "opens")
                           : Ends(noted.Run("check"), 2, "at most 65536 bytes"));
  }
}

TEST_F(LimitsTest, AThousandSettingsIn1MiB) {
  std::string settings;
  for (int i = 0; i < 1000; ++i) absl::StrAppend(&settings, "OTHER_", i, "=1\n");
  const auto check = [&](const std::string& text) {
    return stores_.Run("check", {"--config", WriteFile(folder_ / "settings", text)});
  };
  EXPECT_TRUE(Ends(check(Padded(settings, kMiB, '#')), 0, "opens"));
  EXPECT_TRUE(Ends(check(Padded(settings, kMiB + 1, '#')), 2, "1 MiB"));
  EXPECT_TRUE(Ends(check(settings + "MORE=1"), 2, "line 1001"));
}

}  // namespace
}  // namespace leafkeep::harness
