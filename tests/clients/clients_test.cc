// The example clients and grpcurl, from the folder $CLIENTS, against a daemon with mutual TLS.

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
  Daemon daemon_{stores_, Join(MakeTlsFiles(), {"--stall-timeout=0.5"})};
};

class ExampleTest : public ClientsTest, public testing::WithParamInterface<const char*> {
 protected:
  const std::string sign_ =
      absl::StrCat("$CLIENTS/", GetParam(), kTls, "--server $LEAFKEEP_SERVER --key $KEY ");
};

TEST_P(ExampleTest, SignsAndRepeatsForFree) {
  EXPECT_EQ(Ok(sign_ + "--request-id r a"), "version 1, leaf 0\n");
  EXPECT_EQ(Ok(sign_ + "--request-id r a"), "version 1, leaf 0\n");
  EXPECT_EQ(Ok(sign_ + "a"), "version 1, leaf 1\n");
  Ok(leafkeep_ + "verify --key $KEY a");
  EXPECT_TRUE(Ends(Run(sign_ + "--key absent a"), 1, "KEY_NOT_FOUND"));
}

TEST_P(ExampleTest, RetriesWhileTheDatabaseStalls) {
  SqlSession blocker(stores_.database);
  Must(blocker.Run("BEGIN; SELECT 1 FROM key_version FOR UPDATE"));
  Process client(Shell(sign_ + "a"), Options());
  ASSERT_TRUE(WaitUntil([&] {
    return daemon_.Metric("leafkeep_refusals_total", {"reason=\"DATABASE_UNAVAILABLE\""}) > 0;
  }));
  Must(blocker.Run("ROLLBACK"));
  EXPECT_TRUE(Ends(client.Wait(), 0, "leaf 0"));
}

INSTANTIATE_TEST_SUITE_P(Languages, ExampleTest, testing::Values("sign-in-python", "sign-in-go"));

TEST_F(ClientsTest, GrpcurlSignsThroughReflection) {
  const std::string json = Ok(R"($CLIENTS/grpcurl -cacert ca.pem -cert alice.pem -key alice.key \
      -d '{"key": "'$KEY'", "version": 1, "request_id": "build-1842", "message": "aGVsbG8K"}' \
      $LEAFKEEP_SERVER leafkeep.v1.SigningService/Sign)");
  Write("a.sig", Field(json, "/signature"));
  Ok(leafkeep_ + "verify --key $KEY a");
}

}  // namespace
}  // namespace leafkeep::harness
