// Sign, BatchSign and Verify, with what each refuses.

#include "absl/strings/ascii.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

class SigningTest : public SharedDaemonTest {
 protected:
  v1::VerifyRequest ToVerify(std::string_view message, std::string_view signature) const {
    v1::VerifyRequest request = ForKey();
    request.set_message(message);
    request.set_signature(signature);
    return request;
  }
  bool Valid(const v1::VerifyRequest& request) { return Must(client_.Verify(request)).valid(); }
};

// CRC-32C one bit at a time, as in RFC 3720, appendix B.4.
uint32_t SlowCrc32c(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0x82f63b78 : 0);
  }
  return ~crc;
}

TEST_F(SigningTest, EveryLeafSignsOnceAndThenTheKeyIsExhausted) {
  Create(kTiny);
  for (int leaf = 0; leaf < 32; ++leaf) {
    const v1::SignResponse reply = Must(client_.Sign(key_, "m", absl::StrCat(leaf)));
    EXPECT_EQ(reply.leaf(), leaf);
    EXPECT_EQ(reply.remaining(), 31 - leaf);
    EXPECT_EQ(absl::StrCat(reply.key(), reply.version(), reply.algorithm()), key_ + "1" + kTiny);
    EXPECT_EQ(reply.signature_crc32c(), SlowCrc32c(reply.signature()));
  }
  EXPECT_EQ(Result(client_.Sign(key_, "one more")), "KEY_EXHAUSTED");
  EXPECT_TRUE(Must(client_.Sign(key_, "m", "31")).replayed());
  EXPECT_EQ(oracle_.tally().distinct, 32);
}

TEST_F(SigningTest, ARequestIdRepeatsItsSignatureAndNoOther) {
  Create(kTiny);
  const v1::SignResponse first = Must(client_.Sign(key_, "a", "id"));
  EXPECT_FALSE(first.replayed());
  EXPECT_EQ(Must(client_.Sign(key_, "a", "id")).signature(), first.signature());
  EXPECT_EQ(Result(client_.Sign(key_, "b", "id")), "REQUEST_ID_REUSED");
  EXPECT_EQ(LeavesSpent(), 1);
}

TEST_F(SigningTest, BadInputCostsNoLeaf) {
  Create(kTiny);
  EXPECT_EQ(Result(client_.Sign("unknown", "m")), "KEY_NOT_FOUND");
  EXPECT_EQ(Result(client_.Sign(ForKey("version: 2"))), "KEY_NOT_FOUND");
  EXPECT_EQ(Result(client_.Sign(ForKey("version: 4294967295"))), "KEY_NOT_FOUND");
  for (const std::string& name : Strings{"", "Upper", "-a", "a'; --\n\u00e9", std::string(64, 'a'),
                                         std::string(kFourMiB, 'a')}) {
    EXPECT_EQ(Result(client_.Sign(name, "m")), "BAD_REQUEST");
  }
  EXPECT_EQ(Result(client_.Sign(key_, std::string(kFourMiB + 1, 'm'))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.Sign(key_, std::string(2 * kFourMiB, 'm'))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.Sign(key_, "m", std::string(129, 'i'))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.Sign(ForKey("context: 'c'"))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.Sign(ForKey("prehash: 'SHA2-256'"))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.Sign(ForKey("message: 'm' message_crc32c: 0"))), "CHECKSUM_MISMATCH");
  EXPECT_EQ(LeavesSpent(), 0);
}

TEST_F(SigningTest, InputAtTheLimitsIsSigned) {
  Create(kTiny);
  EXPECT_EQ(Result(client_.Sign(key_, "")), "OK");
  EXPECT_EQ(Result(client_.Sign(key_, std::string(kFourMiB, 'm'), std::string(128, 'i'))), "OK");
  EXPECT_EQ(Result(client_.Sign(ForKey("message: '123456789' message_crc32c: 0xe3069283"))), "OK");
}

TEST_F(SigningTest, AnErrorCarriesItsReasonAsErrorInfo) {
  const absl::Status error = client_.Sign("unknown", "m").status();
  google::rpc::Status details;
  ASSERT_TRUE(details.ParseFromString(Client::DetailsOf(error)));
  EXPECT_EQ(details.code(), 5);
  EXPECT_EQ(details.message(), error.message());
  google::rpc::ErrorInfo info;
  ASSERT_TRUE(details.details_size() == 1 && details.details(0).UnpackTo(&info));
  EXPECT_EQ(info.reason(), "KEY_NOT_FOUND");
  EXPECT_EQ(info.domain(), "leafkeep");
}

TEST_F(SigningTest, AStatelessKeyTakesAContextOrPrehashAndReportsNoLeaf) {
  Create(kStateless);
  const v1::SignResponse reply = Must(client_.Sign(ForKey("message: 'm' context: 'c'")));
  EXPECT_FALSE(reply.has_leaf() || reply.has_remaining());
  v1::VerifyRequest check = ToVerify("m", reply.signature());
  EXPECT_FALSE(Valid(check));
  check.set_context("c");
  EXPECT_TRUE(Valid(check));

  v1::SignRequest request = ForKey("prehash: 'SHA2-256' message: 'short'");
  EXPECT_EQ(Result(client_.Sign(request)), "BAD_REQUEST");
  request.set_message(Sha256Of("m"));
  check = ToVerify(request.message(), Must(client_.Sign(request)).signature());
  check.set_prehash("SHA2-256");
  EXPECT_TRUE(Valid(check));
  request.set_context(std::string(256, 'c'));
  EXPECT_EQ(Result(client_.Sign(request)), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.SignStream(HeaderFor(key_, "m"), {"m"})), "BAD_REQUEST");
  EXPECT_EQ(LeavesSpent(), 2);
}

TEST_F(SigningTest, AFewTimeKeyRepeatsForFreeAndKnowsItsOwnSignatures) {
  Create(kFewTime);
  const v1::SignResponse reply = Must(client_.Sign(key_, "m"));
  EXPECT_FALSE(reply.has_leaf());
  EXPECT_EQ(reply.remaining(), 99);
  EXPECT_TRUE(Must(client_.Sign(key_, "m")).replayed());
  EXPECT_GT(FirstVersion(client_, key_).security_bits(), 100);
  EXPECT_GT(daemon().Metric("leafkeep_key_security_bits", {"key=\"" + key_ + "\""}), 100);

  v1::CheckGenuineRequest request = ForKey("message: 'm'");
  request.set_signature(reply.signature());
  const v1::CheckGenuineResponse verdict = Must(client_.CheckGenuine(request));
  EXPECT_TRUE(verdict.valid() && verdict.genuine() && verdict.version() == 1);
  request.set_message("other");
  EXPECT_FALSE(Must(client_.CheckGenuine(request)).valid());
}

TEST_F(SigningTest, ABatchAnswersEachItemInOrder) {
  Create(kTiny, "max_signatures: 2");
  const v1::BatchSignResponse reply = Must(client_.BatchSign(ForKey(R"(
      items { message: 'a' request_id: '1' }
      items { message: 'b' message_crc32c: 0 }
      items { message: 'a' request_id: '1' }
      items { message: 'c' request_id: '1' }
      items { message: 'd' }
      items { message: 'e' })")));
  Strings results;
  for (const auto& result : reply.results()) {
    results.push_back(result.has_error()
                          ? absl::StrCat(result.error().code(), " ", result.error().reason())
                          : absl::StrCat("leaf ", result.response().leaf()));
  }
  EXPECT_EQ(results, (Strings{"leaf 0", "3 CHECKSUM_MISMATCH", "leaf 0", "6 REQUEST_ID_REUSED",
                              "leaf 1", "9 KEY_EXHAUSTED"}));
}

TEST_F(SigningTest, ABatchIsCheckedAsAWholeBeforeAnyLeafIsSpent) {
  Create(kXmss);
  EXPECT_EQ(Result(client_.BatchSign(BatchOf(key_, 0))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.BatchSign(BatchOf(key_, 257))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.BatchSign(BatchOf("unknown", 1))), "KEY_NOT_FOUND");
  v1::BatchSignRequest large = BatchOf(key_, 2);
  for (auto& item : *large.mutable_items()) item.set_message(std::string(kFourMiB / 2, 'm'));
  EXPECT_EQ(Result(client_.BatchSign(large)), "BAD_REQUEST");
  EXPECT_EQ(LeavesSpent(), 0);

  EXPECT_EQ(Must(client_.BatchSign(BatchOf(key_, 256))).results(255).response().leaf(), 255);
  EXPECT_EQ(oracle_.tally().distinct, 256);
}

TEST_F(SigningTest, ABatchWhoseReplyWouldBeTooLargeIsRefused) {
  Create(kStateless);  // 256 signatures of 17,088 bytes.
  EXPECT_EQ(Result(client_.BatchSign(BatchOf(key_, 256))), "BAD_REQUEST");
  EXPECT_EQ(LeavesSpent(), 0);
}

TEST_F(SigningTest, AWrongOrMalformedSignatureIsNotValid) {
  Create(kXmss);
  Must(client_.Sign(key_, "first"));
  const std::string good = Must(client_.Sign(key_, "m")).signature();
  const v1::VerifyResponse reply = Must(client_.Verify(ToVerify("m", good)));
  EXPECT_TRUE(reply.valid() && reply.version() == 1 && reply.leaf() == 1);
  EXPECT_FALSE(Valid(ToVerify("n", good)));
  for (const std::string& bad :
       Strings{"", good.substr(1), good + "x", std::string(2500, '\xff')}) {
    EXPECT_FALSE(Valid(ToVerify("m", bad)));
  }
  EXPECT_EQ(Result(client_.Verify(ToVerify(std::string(kFourMiB + 1, 'm'), good))), "BAD_REQUEST");
}

TEST_F(SigningTest, VerifyTakesAPublicKeyInPlaceOfAName) {
  Create(kTiny);
  v1::VerifyRequest request = ToVerify("m", Must(client_.Sign(key_, "m")).signature());
  request.set_algorithm(absl::AsciiStrToLower(kTiny));
  request.set_public_key(Must(client_.GetPublicKey(ForKey())).public_key());
  EXPECT_EQ(Result(client_.Verify(request)), "BAD_REQUEST");
  request.clear_key();
  EXPECT_TRUE(Valid(request));
  request.mutable_public_key()->pop_back();
  EXPECT_FALSE(Valid(request));
  request.set_algorithm("RSA");
  EXPECT_EQ(Result(client_.Verify(request)), "UNKNOWN_ALGORITHM");
  EXPECT_EQ(Result(client_.Verify({})), "BAD_REQUEST");
}

TEST_F(SigningTest, AlgorithmsAreListedWithTheirSizes) {
  EXPECT_GT(Must(client_.ListAlgorithms({})).algorithms_size(), 100);
  const auto reply = Must(client_.ListAlgorithms(Proto("filter: 'xmss-sha2_10_512'")));
  ASSERT_GE(reply.algorithms_size(), 1);
  const v1::Algorithm& set = reply.algorithms(0);
  EXPECT_EQ(set.name(), "XMSS-SHA2_10_512");
  EXPECT_EQ(set.signature_bytes(), 9092);  // RFC 8391, section 5.3.1.
  EXPECT_EQ(set.capacity(), 1024);
  EXPECT_EQ(set.status(), "standard");
}

TEST_F(SigningTest, AStatelessKeySignsFifteenMiBAndNoMore) {
  Create(kStateless);
  EXPECT_EQ(Result(client_.Sign(key_, std::string((15 << 20) + 1, 'm'))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.Sign(key_, std::string(15 << 20, 'm'))), "OK");
  EXPECT_EQ(LeavesSpent(), 1);
}

TEST(Flood, OfTinyFieldsIsRefusedBeforeItFillsMemory) {
  const FreshStores stores;
  Daemon daemon(stores);
  const Client client(daemon.address());
  const auto eight_million = [](std::string_view field) {
    std::string bytes;
    for (int i = 0; i < 8'000'000; ++i) bytes += field;
    return bytes;
  };
  const std::string empty_items = eight_million({"\x1a\x00", 2});
  const std::string unknown_fields = eight_million({"\x7a\x00", 2});
  const std::string length_of_those = "\x80\xc8\xd0\x07";
  for (const auto& [method, request] :
       {std::pair("SigningService/BatchSign", empty_items),
        {"SigningService/BatchSign", absl::StrCat("\x1a", length_of_those, unknown_fields)},
        {"SigningService/SignStream", absl::StrCat("\x0a", length_of_those, unknown_fields)},
        {"KeyService/GetKey", unknown_fields}}) {
    const auto reply = CallByName(client, absl::StrCat("/leafkeep.v1.", method), request);
    EXPECT_TRUE(Contains(reply.status().message(), "BAD_REQUEST: the request has more than 8192"));
  }

  for (const char* version : {"v1", "v1alpha"}) {
    const auto reply = CallByName(
        client,
        absl::StrCat("/grpc.reflection.", version, ".ServerReflection/ServerReflectionInfo"),
        unknown_fields);
    EXPECT_TRUE(Contains(reply.status().message(), "at most 4 KiB"));
  }

  EXPECT_LT(daemon.GrowthMiB(), 192);
}

}  // namespace
}  // namespace leafkeep::harness
