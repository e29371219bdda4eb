#include "core/verifier.h"

#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "core/bytes.h"
#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

class VerifierTest : public CliTest {
 protected:
  // OpenSSL signs `message` into slh.sig. A raw key is the end of its DER.
  void SignWithOpenSsl(const std::string& options = "") const {
    Write("message", "boot image");
    Ok(R"(set -e
      openssl genpkey -algorithm SLH-DSA-SHA2-128f -out slh.key
      openssl pkey -in slh.key -pubout -outform der | tail -c 32 >slh.raw
      openssl pkeyutl -sign -rawin -inkey slh.key -in message -out slh.sig )" +
       options);
  }

  Verdict Judge(std::string_view message, const VerifyOptions& options = {}) const {
    return Verify("SLH-DSA-SHA2-128f", AsView(Read("slh.raw")), AsView(message),
                  AsView(Read("slh.sig")), options);
  }
};

TEST_F(VerifierTest, FramesTheMessageAsFips205Does) {
  SignWithOpenSsl("-pkeyopt context-string:abc");
  EXPECT_TRUE(Judge("boot image", {.context = AsView("abc")}).valid);
  EXPECT_FALSE(Judge("boot image").valid);
  EXPECT_FALSE(Judge("boot imagf", {.context = AsView("abc")}).valid);
}

TEST_F(VerifierTest, TakesAMessageInPiecesAndKeepsItsOwnCopyOfTheRest) {
  SignWithOpenSsl();
  Verifier verifier("slh-dsa-sha2-128f", AsView(Read("slh.raw")), AsView(Read("slh.sig")));
  for (const char* piece : {"boot", "", " im"}) verifier.Update(AsView(piece));
  EXPECT_TRUE(std::move(verifier).Finish(AsView("age")).valid);
}

TEST_F(VerifierTest, AWrongQuestionIsRefusedAndWrongBytesAreNot) {
  SignWithOpenSsl();
  EXPECT_TRUE(Verify("RSA", {}, {}, {}).refusal.starts_with("there is no algorithm"));
  EXPECT_NE(Verify("XMSS-SHA2_10_256", {}, {}, {}, {.context = AsView("a")}).refusal, "");
  EXPECT_NE(Judge("not 32 bytes", {.prehash = "SHA2-256"}).refusal, "");
  EXPECT_NE(Judge("", {.prehash = "MD5"}).refusal, "");

  Write("slh.sig", "short");
  const Verdict malformed = Judge("boot image");
  EXPECT_FALSE(malformed.valid);
  EXPECT_EQ(malformed.refusal, "");
}

TEST_F(VerifierTest, TheDocsProgramBuildsAgainstAnInstallationThatWasMoved) {
  for (int i = 0; i < 2; ++i) MustRun({"deploy/install", folder_ / "first"});  // As an upgrade too.
  Ok("mv first prefix");
  Write("verify.cc", ReadFile("docs/verifier_example.cc"));
  Write("verify.c", ReadFile("docs/verifier_example.c"));
  const std::vector<std::string> page = absl::StrSplit(ReadFile("docs/verifier.md"), "```sh\n");
  const std::string commands =
      page.at(1).substr(0, page[1].find("```")) + page.at(2).substr(0, page[2].find("```"));
  EXPECT_TRUE(Ends(
      Run("set -e; export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig PATH=$PWD/prefix/bin:$PATH\n"
          "export LD_LIBRARY_PATH=$PWD/prefix/lib\n" +
          commands),
      0, "\nvalid\nvalid\n"));
  EXPECT_EQ(
      Ok(R"(ldd prefix/lib/libleafkeep-verifier-c.so | grep = | grep -vcE 'lib(c|m|dl|pthread)\.so' || true)"),
      "0\n");

  SignWithOpenSsl();
  EXPECT_EQ(Ok("./verify SLH-DSA-SHA2-128f slh.raw message slh.sig"), "valid\n");
  EXPECT_TRUE(Ends(Run("./verify SLH-DSA-SHA2-128f slh.raw verify.cc slh.sig"), 1, "not valid"));
  EXPECT_TRUE(
      Ends(Run("./verify XMSS-SHA2_10_256 boot.raw message verify.cc.sig"), 1, "not valid"));
  EXPECT_EQ(Ok("LC_ALL=C ls prefix/lib"),
            "leafkeep\nleafkeep-verifier\nlibleafkeep-verifier-c.so\nlibleafkeep-verifier-c.so.1\n"
            "libleafkeep-verifier.a\nossl-modules\npkcs11\npkgconfig\n");
}

}  // namespace
}  // namespace leafkeep::harness
