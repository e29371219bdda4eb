// What is particular to the Go and Python clients and to the verifier for C. See behaviours_test.cc
// for their drivers.

#include <set>

#include "absl/strings/str_split.h"
#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

class LanguagesTest : public CliTest {
 protected:
  LanguagesTest() {
    server_ = daemon_.address();
    Ok(absl::StrCat("leafkeep key create lms --algorithm ", kTinyAlgorithm,
                    " && leafkeep key create slh --algorithm SLH-DSA-SHA2-128f",
                    " && leafkeep key create ec --algorithm ECDSA-P256-SHA256"));
  }

  const std::string with_library_ = "export LD_LIBRARY_PATH=$CLIENTS/installed/lib; ";
  FreshStores stores_;
  Daemon daemon_{stores_};
};

TEST_F(LanguagesTest, GoHasContextsErrorsASignerStubsAndTheVerifier) {
  EXPECT_EQ(Ok(with_library_ + "$CLIENTS/go-extras " + FreeAddress()),
            "leaf 0 true\nrefused true\nno pre-hash true\npre-hash true\ntrue false NotFound\n"
            "x509 true\nversion 2\ndeadline true\nclosed true\n");
}

TEST_F(LanguagesTest, PythonHasTypedErrorsThreadsStubsAndTheVerifier) {
  Ok(with_library_ + "$CLIENTS/python-extras " + FreeAddress());
}

TEST_F(LanguagesTest, TheGuidesPythonSignsWhenInstalledFromGit) {
  Ok(absl::StrCat("leafkeep key create firmware --algorithm ", kTinyAlgorithm));
  const Strings page = absl::StrSplit(ReadFile("docs/clients.md"), "```python\n");
  Write("sign.py", page.at(1).substr(0, page[1].find("```")));
  EXPECT_EQ(Ok("$CLIENTS/python-from-git sign.py"), "1 0 31\n");
}

TEST_F(LanguagesTest, ACProgramFromDebiansCompilerVerifiesEveryFamily) {
  Write("verify.c", ReadFile("docs/verifier_example.c"));
  Ok("flags=$(PKG_CONFIG_PATH=$CLIENTS/installed/lib/pkgconfig pkg-config --cflags --libs "
     "leafkeep-verifier-c); "
     "PATH=/usr/bin gcc -std=c99 -pedantic -Wall -Wextra -Werror verify.c $flags -o verify");
  const std::string listed = Ok("leafkeep algorithms --json");
  std::set<std::string> families;
  for (int i = 0;; ++i) {
    const auto field = [&](const char* name) {
      return Field(listed, absl::StrCat("/algorithms/", i, "/", name));
    };
    if (field("name") == "absent") break;
    if (field("family") == "ECDSA") break;  // The companions come last, and need OpenSSL.
    if (!families.insert(field("family")).second) continue;
    SCOPED_TRACE(field("name"));
    const std::string verify =
        absl::StrCat(with_library_, "./verify ", field("name"), " key.raw verify.c.sig <");
    Ok(absl::StrCat(
        "rm -f key.raw verify.c.sig; K=k", i, "; leafkeep key create $K --algorithm ",
        field("name"),
        " && leafkeep key public $K --format raw -o key.raw && leafkeep sign --key $K verify.c"));
    EXPECT_EQ(Ok(verify + "verify.c"), "valid\n");
    EXPECT_TRUE(Ends(Run(verify + "key.raw"), 1, "not valid"));
  }
  EXPECT_GE(families.size(), 9);
  EXPECT_TRUE(
      Ends(Run(with_library_ + "./verify absent key.raw key.raw <key.raw"), 1, "no algorithm"));
}

class SettingsTest : public LanguagesTest, public testing::WithParamInterface<const char*> {
 protected:
  Outcome Open(const std::string& settings) const {
    return Run(absl::StrCat(settings, " $CLIENTS/", GetParam(), " lms </dev/null"));
  }
};

TEST_P(SettingsTest, AFileAsPeopleSaveItOverridesTheEnvironment) {
  Write("utf8", absl::StrCat("\xef\xbb\xbf# note\r\n\r\n export LEAFKEEP_SERVER = \"",
                             FreeAddress(), ", ", server_,
                             "\"\r\nLEAFKEEP_PLAINTEXT='True'\r\nLEAFKEEP_CA=\r\nA=\"\\$ #\"\r\n"));
  Ok("tail -c +4 utf8 | iconv -f UTF-8 -t UTF-16 >utf16");
  for (const std::string file : {"utf8", "utf16"}) {
    EXPECT_TRUE(
        Ends(Open("LEAFKEEP_SERVER=wrong LEAFKEEP_CA=wrong LEAFKEEP_CONFIG=" + file), 0, "open"));
  }
}

TEST_P(SettingsTest, WhatIsAmbiguousIsRefusedByName) {
  for (const std::string line :
       {"B=$hidden", "B=\"$hidden\"", "B=hidden # note", "B='hidden", "hidden"}) {
    Write("file", "A=1\n" + line);
    const Outcome outcome = Open("LEAFKEEP_CONFIG=file");
    EXPECT_TRUE(Ends(outcome, 1, "line 2 of file")) << line;
    EXPECT_FALSE(Ends(outcome, 1, "hidden")) << line;
  }
  Write("empty", "");
  const std::string tls = "LEAFKEEP_PLAINTEXT=0 LEAFKEEP_CA=empty LEAFKEEP_TOKEN_FILE=token";
  Write("token", "a.b.c");
  for (const auto& [settings, words] : std::vector<std::pair<std::string, std::string>>{
           {"LEAFKEEP_PLAINTEXT=0", "say how to connect"},
           {"LEAFKEEP_CA=empty", "say how to connect"},
           {"LEAFKEEP_PLAINTEXT=maybe", "must be 1 or 0"},
           {"LEAFKEEP_SERVER=https://127.0.0.1:1", "HOST:PORT"},
           {"LEAFKEEP_TIMEOUT=5m", "number of seconds"},
           {"LEAFKEEP_CONFIG=/dev/zero", "limit of 1 MiB"},
           {tls, "type CERTIFICATE"}}) {
    EXPECT_TRUE(Ends(Open(settings), 1, words)) << settings;
  }
}

INSTANTIATE_TEST_SUITE_P(Clients, SettingsTest, testing::Values("go", "python"));

}  // namespace
}  // namespace leafkeep::harness
