// `leafkeepd setup`, the files that it writes, and `leafkeep whoami`.

#include "absl/strings/substitute.h"
#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

class SetupTest : public CliTest {
 protected:
  // In a folder whose name a shell would take apart.
  std::string Setup(const std::string& options) const {
    return DaemonProgram() + " setup --dir 'a $b' " + options;
  }
  std::string Digests() const { return Ok("sha256sum 'a $b'/*"); }
  std::string As(const std::string& caller, const std::string& command) const {
    return absl::Substitute("env -u LEAFKEEP_PLAINTEXT leafkeep --config 'a $$b/$0.env' $1", caller,
                            command);
  }

  void Serve() {
    Ok(Setup(absl::Substitute(
        "--host localhost --host 127.0.0.1 --listen $0 --metrics-listen 127.0.0.1:0 "
        "--database '$1' --witness witness",
        FreeAddress(), Postgres::Shared().NewDatabase())));
    const std::string settings = "--config=" + folder_ / "a $b/leafkeepd.env";
    MustRun({DaemonProgram(), "init", settings});
    daemon_.emplace(Strings{DaemonProgram(), "serve", settings});
  }

  std::optional<Process> daemon_;
};

TEST_F(SetupTest, ItsFilesSignOverTlsAndANewClientHasNoRightUntilARuleGivesOne) {
  Serve();
  Ok(As("admin", absl::StrCat("key create firmware --algorithm ", kTinyAlgorithm)));
  Ok("echo hello >a; " + As("admin", "sign --key firmware a"));
  EXPECT_EQ(Field(Ok(As("admin", "whoami --json")), "/caller"), "admin");
  EXPECT_EQ(Ok("cd 'a $b' && stat -c %a *.key kek leafkeepd.env | sort -u"), "600\n");
  Ok("cd 'a $b' && openssl verify -x509_strict -CAfile ca.crt -purpose sslserver -verify_ip "
     "127.0.0.1 tls.crt");
  EXPECT_TRUE(Ends(Run("cd 'a $b' && openssl verify -CAfile ca.crt -purpose sslserver admin.crt"),
                   2, "purpose"));

  const std::string advice = Ok(Setup("--add-client release"));
  EXPECT_TRUE(
      Ends(Run(As("release", "whoami")), 0, "release\n\nThe policy gives this caller no right"));
  const size_t start = advice.find('{');
  Write("a $b/policy.json",
        R"({"rules": [)" + advice.substr(start, advice.find('}') + 1 - start) + "]}");
  const std::string sourced = "unset LEAFKEEP_PLAINTEXT; . 'a $b/release.env'; leafkeep ";
  ASSERT_TRUE(
      WaitUntil([&] { return Run(sourced + "sign --key firmware a -o b").exit_code == 0; }));
  EXPECT_EQ(Ok(sourced + "whoami | grep ^firmware | tr -s ' '"), "firmware read, sign 100\n");
}

TEST_F(SetupTest, ItNeverOverwritesAndRenewsOnlyWhatWasRemoved) {
  Serve();
  const std::string before = Digests();
  for (const char* again :
       {"--host localhost", "--add-client admin", "--add-client ca", "--add-client tls",
        "--add-client leafkeepd", "--host other --database x"}) {
    EXPECT_TRUE(Ends(Run(Setup(again)), 2, "never overwrites")) << again;
  }
  EXPECT_EQ(Digests(), before);

  Ok("rm 'a $b'/{tls,admin}.{crt,key}");
  Ok(Setup("--host localhost") + " && " + Setup("--add-client admin"));
  EXPECT_TRUE(Ends(Run(As("admin", "whoami")), 0, "admin"));
}

TEST_F(SetupTest, BadOptionsWriteNothing) {
  for (const char* bad :
       {"", "--host a:7450", "--host https://a", "--host 'a b'", "--host a --add-client b",
        "--add-client ../b", "--add-client b", "--host a --listen nowhere",
        "--host a --database $'x\\nLEAFKEEP_PLAINTEXT=1'"}) {
    EXPECT_TRUE(Ends(Run(Setup(bad)), 2)) << bad;
  }
  EXPECT_EQ(Ok("ls"), "");
}

TEST_F(SetupTest, BashCompletesCommandsAndTheirOptions) {
  const auto complete = [&](const std::string& words) {
    return Ok(absl::Substitute(R"(source <(leafkeep completion bash); COMP_WORDS=(leafkeep $0)
        COMP_CWORD=$$(($${#COMP_WORDS[@]} - 1)); _leafkeep; echo $${COMPREPLY[*]})",
                               words));
  };
  EXPECT_EQ(complete("who"), "whoami\n");
  EXPECT_EQ(complete("--server a:1 key cr"), "create\n");
  EXPECT_EQ(complete("key create a --algo"), "--algorithm\n");
  EXPECT_EQ(complete("sign --token-f"), "--token-file\n");
  EXPECT_EQ(complete("--ca ke"), "\n");
}

}  // namespace
}  // namespace leafkeep::harness
