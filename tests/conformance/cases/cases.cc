// Runs leafkeep, against a real daemon, on files that OpenSSL, other signers and token issuers
// wrote. A file that no test here names is a failure.

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <set>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/substitute.h"
#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

namespace fs = std::filesystem;

fs::path source;

class Cases : public CliTest {
 protected:
  // Copies the files that a test is about.
  void Use(const Strings& names) const {
    for (const std::string& name : names) {
      Write(name, ReadFile(source / name));
      used_.insert(name);
    }
  }

  static inline std::set<std::string> used_ = {"README.md"};
};

TEST_F(Cases, SignaturesVerify) {
  Use({"m.bin", "root.pem", "root.trusted.pem", "slh.sig", "fullchain.pem", "signer.sig",
       "dgst-hex.sig", "m.stream.p7s"});
  for (const std::string files :
       {"root.pem --signature slh.sig", "root.trusted.pem --signature slh.sig",
        "fullchain.pem --signature signer.sig", "root.pem --signature dgst-hex.sig",
        "root.pem --signature m.stream.p7s"}) {
    EXPECT_TRUE(Ends(Run("leafkeep verify m.bin --public-key " + files), 0, "Valid")) << files;
    EXPECT_TRUE(
        Ends(Run("tr a b < m.bin | leafkeep verify - --public-key " + files), 1, "NOT VALID"))
        << files;
  }
}

TEST_F(Cases, TheRootIssuesAndRevokes) {
  Use({"slh.key", "key.enc.der", "root.pem", "delta.crl", "long-number.crl", "empty-subject.csr",
       "p384.csr", "rsa.csr", "rsa512.csr", "explicit.csr"});
  const std::string import = "leafkeep key import $KEY --format pkcs8 --next-leaf 0 --in ";
  EXPECT_TRUE(Ends(Run(import + "key.enc.der"), 2, "encrypted"));
  Ok(import + "slh.key");

  const std::string crl = "leafkeep cert crl --key $KEY --issuer root.pem --previous ";
  EXPECT_TRUE(Ends(Run(crl + "delta.crl"), 2, "delta CRL"));
  const Outcome next = Run(crl + "long-number.crl | openssl crl -CAfile root.pem -noout -text");
  for (const char* words : {"verify OK", "7A7A7B\n", "Serial Number: 0A"})
    EXPECT_TRUE(Ends(next, 0, words));

  const auto issue = [&](const std::string& arguments) {
    return Run(
        "leafkeep cert issue --key $KEY --issuer root.pem -o out.pem --csr " + arguments +
        " && openssl verify -CAfile root.pem out.pem && openssl x509 -in out.pem -noout -text");
  };
  EXPECT_TRUE(Ends(issue("empty-subject.csr"), 2, "critical subjectAltName"));
  EXPECT_TRUE(Ends(issue("empty-subject.csr --extension subjectAltName=critical,URI:urn:a"), 0,
                   "Subject: \n"));
  EXPECT_TRUE(
      Ends(issue("p384.csr --extension certificatePolicies=1.2.3.4"), 0, "Policy: 1.2.3.4"));
  EXPECT_TRUE(Ends(issue("rsa.csr --extension keyUsage=critical,keyEncipherment"), 0,
                   "  Key Encipherment\n"));
  const Outcome weak = issue("rsa512.csr");
  EXPECT_TRUE(Ends(weak, 0, "weak key: RSA of 512 bits"));
  EXPECT_TRUE(Ends(weak, 0, "weak hash: MD5"));
  EXPECT_TRUE(absl::StrContains(issue("explicit.csr").err, "has explicit curve parameters"));
}

TEST_F(Cases, XmssReferenceSignaturesCarryTheirMessage) {
  Use({"m.bin", "mt.keypair", "mt.sm"});
  Ok("head -c 68 mt.keypair > mt.pub && leafkeep verify --public-key mt.pub --signature mt.sm "
     "m.bin");
  Ok("leafkeep key import $KEY --format xmss-reference --algorithm XMSSMT-SHA2_20/4_256 "
     "--in mt.keypair --last-signature mt.sm --next-leaf 2");
  EXPECT_EQ(Spent(), "2");
  Ok("leafkeep verify --key $KEY --signature mt.sm m.bin");
}

TEST_F(Cases, HssKeysGoOnUnderTheirOwnPublicKeys) {
  Use({"m.bin"});
  for (const std::string name : {"pyhsslms", "b192-m24", "bshake-m24", "bshake-s32"}) {
    Use({name + ".prv", name + ".pub"});
    const std::string import =
        absl::StrCat("leafkeep key import ", name, " --in ", name, ".prv --public-key ", name,
                     ".pub --format ", name == "pyhsslms" ? name : "hash-sigs", " --next-leaf ");
    EXPECT_TRUE(Ends(Run(import + "0"), 2, "below 1 are spent")) << name;
    Ok(absl::StrCat(import, "1 && leafkeep sign m.bin --key ", name));
    EXPECT_TRUE(Ends(Run("leafkeep verify m.bin --public-key " + name + ".pub"), 0, "leaf 1."));
  }
}

TEST_F(Cases, KeysOfLiboqsWolfSslAndImgtoolGoOnFromTheirOwnIndex) {
  Use({"m2.bin"});
  for (const auto& [name, set, next] : {std::tuple("wolfssl-xmss", "XMSS-SHA2_10_256", 2),
                                        {"wolfssl-shake", "HSS-SHAKE_M32_H5_W4_L1", 2},
                                        {"liboqs-lms", "HSS-SHA256_M32_H5_W8_L1", 3},
                                        {"liboqs-xmss", "XMSSMT-SHA2_20/4_256", 35},
                                        {"imgtool", "LMS-SHA256_M32_H5_W8", 1}}) {
    Use({absl::StrCat(name, ".prv"), absl::StrCat(name, ".pub")});
    const std::string import = absl::Substitute(
        "leafkeep key import $0 --in $0.prv --public-key $0.pub --algorithm $1 --next-leaf ", name,
        set);
    EXPECT_TRUE(Ends(Run(absl::StrCat(import, next - 1)), 2, "are spent")) << name;
    Ok(absl::StrCat(import, next, " && leafkeep sign m2.bin --key ", name));
    const std::string verdict =
        Ok(absl::Substitute("leafkeep --json verify m2.bin --public-key $0.pub", name));
    EXPECT_GE(std::stoi(Field(verdict, "/leaf")), next);
  }
  EXPECT_EQ(Ok("leafkeep key public --in imgtool.pub"), Ok("leafkeep key public imgtool"));
}

TEST_F(Cases, OpenTitansFilesAreSlhDsa) {
  Use({"m2.bin", "spx.pub", "spx.prv", "spx.sig"});
  Ok("leafkeep verify --public-key spx.pub --signature spx.sig m2.bin");
  Ok("leafkeep key import $KEY --format seed --next-leaf 0 --in spx.prv");
  Ok("leafkeep verify --key $KEY --signature spx.sig m2.bin");
}

TEST_F(Cases, TokensAndKeySetsOfRealIssuersLetACallerIn) {
  Use({"short.jwt", "full-size.jwt", "issuer.jwks", "padded.jwks", "odd-neighbour.jwks",
       "noted.kek"});
  const Strings flags = Join(MakeTlsFiles(), {"--allow-tokens"});
  Ok("chmod 600 noted.kek");
  const Stores stores = {
      Postgres::Shared().NewDatabase(), folder_ / "witness", {folder_ / "noted.kek"}};
  ASSERT_TRUE(Ends(stores.Run("init"), 0));
  for (const char* keys : {"issuer.jwks", "padded.jwks", "odd-neighbour.jwks"}) {
    Write("policy",
          absl::Substitute(R"({"issuers": [{"name": "ci", "issuer": "https://ci.example.org",
        "audience": "leafkeep", "jwks_file": "$0"}],
        "rules": [{"callers": ["oidc:ci:*"], "keys": ["*"], "rights": ["sign"]}]})",
                           folder_ / keys));
    const Daemon daemon(stores, flags);
    server_ = daemon.address();
    for (const std::string token : {"short.jwt", "full-size.jwt"}) {
      EXPECT_TRUE(Ends(Run("leafkeep whoami --ca ca.pem --token-file " + token), 0, "oidc:ci:"))
          << keys;
    }
  }
}

// This one comes last.
TEST_F(Cases, NoFileIsLeftOver) {
  for (const fs::directory_entry& file : fs::directory_iterator(source)) {
    EXPECT_TRUE(used_.contains(file.path().filename())) << file.path();
  }
}

}  // namespace
}  // namespace leafkeep::harness

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: tools/bazel run //tests/conformance/cases -- FOLDER\n";
    return 2;
  }
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is only one thread yet.
  const char* const caller = std::getenv("BUILD_WORKING_DIRECTORY");
  leafkeep::harness::source = std::filesystem::path(caller != nullptr ? caller : ".") / argv[1];
  return RUN_ALL_TESTS();
}
