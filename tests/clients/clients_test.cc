// The Java example and other people's clients, from the folder $CLIENTS.

#include <filesystem>

#include "absl/strings/substitute.h"
#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

constexpr const char* kTls = " --ca ca.pem --cert alice.pem --cert-key alice.key ";

class ClientsTest : public CliTest {
 protected:
  ClientsTest() {
    server_ = daemon_.address();
    Ok(leafkeep_ + "key create $KEY --algorithm " + kTinyAlgorithm + "; echo hello > a");
  }

  const std::string leafkeep_ = absl::StrCat("LEAFKEEP_PLAINTEXT=0 leafkeep", kTls);
  FreshStores stores_;
  Daemon daemon_{stores_,
                 Join(MakeTlsFiles(), {"--stall-timeout=0.5", "--http-listen=127.0.0.1:0"})};
};

TEST_F(ClientsTest, JavaSignsVerifiesAndRetriesWhileTheDatabaseStalls) {
  SqlSession blocker(stores_.database);
  Must(blocker.Run("BEGIN; SELECT 1 FROM key_version FOR UPDATE"));
  Process java(Shell("LEAFKEEP_CA=ca.pem LEAFKEEP_CERT=alice.pem LEAFKEEP_CERT_KEY=alice.key "
                     "$CLIENTS/java $KEY a"),
               Options());
  ASSERT_TRUE(WaitUntil([&] {
    return daemon_.Metric("leafkeep_refusals_total", {"reason=\"DATABASE_UNAVAILABLE\""}) > 0;
  })) << java.err();
  Must(blocker.Run("ROLLBACK"));
  EXPECT_TRUE(Ends(java.Wait(), 0, "version 1, leaf 0"));
  Ok(leafkeep_ + "verify --key $KEY a");
}

TEST_F(ClientsTest, GrpcurlSignsThroughReflection) {
  const std::string json = Ok(R"($CLIENTS/grpcurl -cacert ca.pem -cert alice.pem -key alice.key \
      -d '{"key": "'$KEY'", "version": 1, "request_id": "build-1842", "message": "aGVsbG8K"}' \
      $LEAFKEEP_SERVER leafkeep.v1.SigningService/Sign)");
  Write("a.sig", Field(json, "/signature"));
  Ok(leafkeep_ + "verify --key $KEY a");
}

TEST_F(ClientsTest, BufSignsOverHttpsAndReadsTheReasonOfARefusal) {
  const auto sign = [&](const std::string& key) {
    return Run(absl::Substitute(
        R"(HOME=$$PWD $$CLIENTS/buf curl --schema $$CLIENTS/proto/ --cacert ca.pem --cert alice.pem \
        --key alice.key -d '{"key": "'$0'", "message": "aGVsbG8K"}' https://$1/leafkeep.v1.SigningService/Sign)",
        key, daemon_.http_address()));
  };
  Write("a.sig", Field(sign("$KEY").out, "/signature"));
  Ok(leafkeep_ + "verify --key $KEY a");
  const Outcome refused = sign("absent");
  EXPECT_EQ(Field(refused.err, "/code"), "not_found");
  EXPECT_EQ(Field(refused.err, "/details/0/type"), "google.rpc.ErrorInfo");
}

TEST_F(ClientsTest, ConnectsPythonClientSignsWithAndWithoutGzip) {
  EXPECT_EQ(Ok("$CLIENTS/connectrpc " + daemon_.http_address() + " $KEY"),
            "not_found google.rpc.ErrorInfo\n");
  for (const char* leaf : {"0", "1", "2", "3"})
    Ok(absl::StrCat(leafkeep_, "verify --key $KEY --signature ", leaf, ".sig a"));
}

class Pkcs11ClientTest : public ClientsTest, public testing::WithParamInterface<const char*> {};

TEST_P(Pkcs11ClientTest, SignsAtOneLeafEach) {
  Ok(absl::Substitute(
      "LEAFKEEP_PLAINTEXT=0 LEAFKEEP_CA=ca.pem LEAFKEEP_CERT=alice.pem LEAFKEEP_CERT_KEY=alice.key "
      "$$CLIENTS/$0 $1 $$KEY",
      GetParam(), std::filesystem::absolute("client/pkcs11/libleafkeep-pkcs11.so").string()));
  Ok(leafkeep_ + "key public $KEY -o public.pem");
  Ok("for file in *.sig; do leafkeep verify --public-key public.pem --signature $file a || exit; "
     "done");
  EXPECT_EQ(Ok("sha256sum *.sig | cut -c-64 | sort -u | wc -l"), "16\n");
  EXPECT_EQ(Field(Ok(leafkeep_ + "key show $KEY --json"), "/versions/0/next_leaf"), "16");
}

INSTANTIATE_TEST_SUITE_P(Libraries, Pkcs11ClientTest, testing::Values("pykcs11", "miekg"));

TEST_F(ClientsTest, FishAndZshComplete) {
  EXPECT_EQ(Ok(R"(HOME=$PWD $CLIENTS/fish -c 'leafkeep completion fish | source
      complete -C "leafkeep key cr"; complete -C "leafkeep key create a --algo"' | cut -f1)"),
            "create\n--algorithm\n");
  // zsh completes only on a terminal.
  Write("script", R"(zmodload zsh/zpty
      zpty shell $CLIENTS/zsh -f
      zpty -w shell 'fpath=($PWD $fpath); autoload -U compinit; compinit -u; leafkeep() { echo $* >>typed }'
      zpty -w shell $'leafkeep key cr\t'
      zpty -w shell $'leafkeep who\t'
      zpty -w shell exit
      zpty -r shell)");
  Ok("leafkeep completion zsh >_leafkeep; HOME=$PWD $CLIENTS/zsh -f script");
  EXPECT_EQ(Read("typed"), "key create\nwhoami\n");
}

}  // namespace
}  // namespace leafkeep::harness
