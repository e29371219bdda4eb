// The OpenSSL provider, under the toolchain's OpenSSL.

#include <filesystem>

#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

namespace fs = std::filesystem;

class ProviderTest : public CliTest {
 protected:
  ProviderTest() { Write("message", "firmware"); }

  static std::string Loaded(const std::string& line) {
    return absl::StrCat("export OPENSSL_MODULES=", fs::absolute("client/openssl").string(), "; ",
                        line);
  }
  static std::string Pkeyutl(const std::string& options) {
    return Loaded("openssl pkeyutl -provider default -provider leafkeep -rawin -in message " +
                  options);
  }
};

class EachFamilyTest : public ProviderTest, public testing::WithParamInterface<const char*> {};

TEST_P(EachFamilyTest, EveryCommandSignsAtOneLeafAndVerifiesWithNoDaemon) {
  CreateKey(GetParam());
  EXPECT_EQ(Ok(Loaded(fs::absolute("tests/plugins/sign-everything").string() +
                      " $(which openssl) $KEY " + GetParam())),
            "10\n");
  EXPECT_EQ(Ok("leafkeep audit export --key $KEY | wc -l"), "10\n");
  EXPECT_EQ(Read("public.pem"), Ok("leafkeep key public $KEY"));
  Ok("leafkeep verify --public-key public.pem --signature dgst.sig message");
}

INSTANTIATE_TEST_SUITE_P(Standards, EachFamilyTest,
                         testing::Values(kTinyAlgorithm, "HSS-SHA256_M32_H5_W4_L2",
                                         "XMSS-SHA2_10_256", "XMSSMT-SHA2_20/4_256",
                                         "SLH-DSA-SHA2-128f", "ECDSA-P256-SHA256",
                                         "ECDSA-P384-SHA384", "Ed25519", "ML-DSA-44"));

TEST_F(ProviderTest, OpenSslsOwnSlhDsaAgreesWhicheverProviderComesFirst) {
  CreateKey("SLH-DSA-SHAKE-128f");
  Ok("leafkeep key public $KEY -o public.pem");
  const std::string verify =
      "openssl pkeyutl -verify -rawin -in message -pubin -inkey public.pem -sigfile sig ";
  for (const std::string order :
       {"-provider default -provider leafkeep", "-provider leafkeep -provider default"}) {
    const std::string sign = "openssl pkeyutl " + order + " -sign -rawin -in message -out sig ";
    Ok(Loaded(sign + "-inkey leafkeep:$KEY -pkeyopt context-string:boot"));
    Ok(verify + "-pkeyopt context-string:boot");
    EXPECT_TRUE(Ends(Run(verify), 1));

    // A key in a file still signs beside this provider.
    Ok("openssl genpkey -algorithm SLH-DSA-SHAKE-128f -out own.key");
    Ok(Loaded(sign + "-inkey own.key"));
    Ok("openssl pkeyutl -verify -rawin -in message -inkey own.key -sigfile sig");
  }
}

TEST_F(ProviderTest, InEitherOrderOpenSslMakesItsOwnKeysAndAKeyFileNamesOurs) {
  int count = 0;
  for (const std::string order :
       {" -provider default -provider leafkeep ", " -provider leafkeep -provider default "}) {
    for (const auto& [set, own] : {std::pair("SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-128f"),
                                   {"ECDSA-P256-SHA256", "EC -pkeyopt group:P-256"},
                                   {"Ed25519", "ED25519"},
                                   {"ML-DSA-44", "ML-DSA-44"},
                                   {kTinyAlgorithm, "ED448"}}) {
      Ok(Loaded(absl::Substitute(R"(set -e
          K=$$KEY-$3
          openssl genpkey $0 -algorithm $2 -out own.key
          openssl req $0 -new -key own.key -subj /CN=Own -out own.csr
          leafkeep key create $$K --algorithm $1
          openssl pkey $0 -in leafkeep:$$K -out ours.key
          leafkeep key rotate $$K && leafkeep key promote $$K
          openssl req $0 -x509 -key ours.key -subj /CN=Root -out root.pem
          openssl x509 $0 -req -in own.csr -CA root.pem -CAkey ours.key -out own.pem
          leafkeep cert verify --ca root.pem own.pem
          leafkeep key public $$K --key-version 1 | cmp - <(leafkeep key public --in root.pem))",
                                 order, set, own, ++count)));
    }
  }
  EXPECT_NE(Run("openssl pkey -in ours.key -pubout").exit_code, 0);
  Ok(absl::StrCat("leafkeep key disable $KEY-", count, " --key-version 1 --yes"));
  EXPECT_TRUE(Ends(Run(Pkeyutl("-sign -inkey ours.key")), 1, "KEY_DISABLED"));
}

TEST_F(ProviderTest, AVersionCanBeNamedAndTheDaemonsReasonIsPassedOn) {
  Ok(absl::StrCat("leafkeep key create $KEY --max-signatures 1 --algorithm ", kTinyAlgorithm));
  Ok("leafkeep key rotate $KEY && leafkeep key public $KEY --key-version 2 -o second.pem");
  Ok(Pkeyutl("-sign -inkey leafkeep:$KEY?version=2 -out sig"));
  Ok("leafkeep verify --public-key second.pem --signature sig message");
  EXPECT_EQ(Spent(), "0");

  Ok("leafkeep key create $KEY-research --algorithm PRUNE-HORST-S");
  for (const auto& [key, words] : {std::pair("$KEY?version=2", "KEY_EXHAUSTED"),
                                   {"absent", "KEY_NOT_FOUND"},
                                   {"$KEY?version=0", "NAME?version=N"},
                                   {"$KEY?v=1", "NAME?version=N"},
                                   {"$KEY-research", "PRUNE-HORST"},
                                   {"$KEY -pkeyopt context-string:a", "only SLH-DSA"}}) {
    EXPECT_TRUE(Ends(Run(Pkeyutl(absl::StrCat("-sign -inkey leafkeep:", key))), 1, words));
  }
  EXPECT_EQ(Spent(), "0");
}

TEST_F(ProviderTest, AMessageTooLongForOneCallIsStreamed) {
  CreateKey();
  Write("message", std::string(9 * kMiB, 'x'));
  Ok(Loaded(
      "openssl dgst -provider default -provider leafkeep -sign leafkeep:$KEY -out sig message"));
  Ok("leafkeep key public $KEY | leafkeep verify --public-key - --signature sig message");
  EXPECT_EQ(Spent(), "1");
}

TEST_F(ProviderTest, SettingsComeFromOpenSslsConfigurationAndTheHelperFromBesideIt) {
  CreateKey();
  Write("openssl.cnf", absl::Substitute(R"(openssl_conf = start
      [start]
      providers = providers
      [providers]
      default = built_in
      leafkeep = leafkeep
      [built_in]
      activate = 1
      [leafkeep]
      activate = 1
      module = $0
      server = $1
      plaintext = true)",
                                        folder_ / "leafkeep.so", server_));
  fs::copy_file("client/openssl/leafkeep.so", folder_ / "leafkeep.so");
  const std::string sign =
      "env -i PATH=/nowhere OPENSSL_CONF=openssl.cnf $(which openssl) dgst -sign leafkeep:$KEY "
      "message";
  EXPECT_TRUE(Ends(Run(sign), 1, "Put the program leafkeep on PATH"));
  Ok("ln -s $(which leafkeep) . && " + sign);
  EXPECT_EQ(Spent(), "1");
}

TEST(Plugins, NeedOnlyGlibcAndExportOnlyTheirEntryPoints) {
  for (const auto& [file, exported] :
       {std::pair("client/openssl/leafkeep.so", "OSSL_provider_init\n"),
        {"client/pkcs11/libleafkeep-pkcs11.so",
         "C_GetFunctionList\nC_GetInterface\nC_GetInterfaceList\n"}}) {
    EXPECT_EQ(MustRun({"nm", "--dynamic", "--defined-only", "--format=just-symbols", file}),
              exported);
    const Strings needed =
        absl::StrSplit(MustRun({"patchelf", "--print-needed", file}), '\n', absl::SkipEmpty());
    const Strings glibc = {"ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6",
                           "libpthread.so.0"};
    for (const std::string& library : needed)
      EXPECT_EQ(std::ranges::count(glibc, library), 1) << library;
  }
}

}  // namespace
}  // namespace leafkeep::harness
