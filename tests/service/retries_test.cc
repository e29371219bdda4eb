// What a repeat of a request costs, with an id and without one.

#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

class RetriesTest : public SharedDaemonTest {
 protected:
  bool Replays(std::string_view fields) { return Must(client_.Sign(ForKey(fields))).replayed(); }
  int Versions() { return Must(client_.GetKey(ForKey())).key().versions_size(); }
};

TEST_F(RetriesTest, ARequestWithoutAnIdIsKnownByWhatItAsksFor) {
  Create(kTiny);
  for (const char* request :
       {"message: 'a'", "message: 'b'", "message: ''",
        "message: 'a' labels { key: 'x' value: 'yz' }",
        "message: 'a' labels { key: 'xy' value: 'z' }", "message: 'a' request_id: 'new'"}) {
    EXPECT_FALSE(Replays(request)) << request;
    EXPECT_TRUE(Replays(request)) << request;
  }
  EXPECT_EQ(Must(client_.SignStream(HeaderFor(key_, "b"), {"b"})).leaf(), 1);
  const v1::BatchSignResponse batch = Must(client_.BatchSign(
      ForKey("items { message: 'b' } items { message: 'c' } items { message: 'c' }")));
  EXPECT_EQ(batch.results(0).response().leaf(), 1);
  EXPECT_EQ(batch.results(2).response().leaf(), 6);
  EXPECT_EQ(LeavesSpent(), 7);
}

TEST_F(RetriesTest, AStatelessKeyCountsItsSignaturesOnlyUnderALimit) {
  Create(kStateless);
  EXPECT_FALSE(Replays("message: 'a'"));
  EXPECT_FALSE(Replays("message: 'a'"));
  Must(client_.UpdateKey(ForKey("settings { max_signatures: 4 }")));
  for (const char* request : {"message: 'a'", "message: 'a' context: 'c'"}) {
    EXPECT_FALSE(Replays(request)) << request;
    EXPECT_TRUE(Replays(request)) << request;
  }
}

TEST_F(RetriesTest, TheIdOfABatchGivesEachItemOne) {
  Create(kTiny);
  const Proto batch = ForKey(
      "request_id: 'job' items { message: 'a' } items { message: 'a' } "
      "items { message: 'a' request_id: 'own' }");
  Must(client_.BatchSign(batch));
  Must(client_.BatchSign(batch));
  EXPECT_EQ(Must(client_.Sign(key_, "a", "job/2")).leaf(), 1);
  EXPECT_EQ(Must(client_.Sign(key_, "a", "own")).leaf(), 2);
  EXPECT_EQ(LeavesSpent(), 3);

  v1::BatchSignRequest longest = BatchOf(key_, 1);
  longest.set_request_id(std::string(121, 'x'));
  EXPECT_EQ(Result(client_.BatchSign(longest)), "BAD_REQUEST");
  longest.set_request_id(std::string(120, 'x'));
  EXPECT_TRUE(Must(client_.BatchSign(longest)).results(0).has_response());
}

TEST_F(RetriesTest, ARefusalsLogLineHasTheId) {
  Create(kTiny);
  Must(client_.Sign(key_, "a", "taken"));
  Must(client_.BatchSign(ForKey("items { message: 'b' request_id: 'taken' }")));
  EXPECT_FALSE(client_.Sign(ForKey("version: 9 request_id: 'single'")).ok());
  EXPECT_FALSE(client_.SignStream(HeaderFor(key_, "a", "stream"), {"b"}).ok());
  EXPECT_FALSE(client_.CreateKey(ForKey("algorithm: 'none' request_id: 'create'")).ok());
  for (const char* id : {"taken", "single", "stream", "create"})
    EXPECT_TRUE(daemon().WaitForLog(absl::StrCat(R"("request_id":")", id, R"(","reason")"))) << id;
}

TEST_F(RetriesTest, CreatingAndRotatingMakeOneVersionForEachId) {
  const std::string create = absl::StrCat("algorithm: '", kTiny, "' request_id: 'first' ");
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(Must(client_.CreateKey(ForKey(create))).key().versions_size(), 1);
    Must(client_.WaitForKey(key_));
  }
  EXPECT_EQ(Result(client_.CreateKey(ForKey(create + "settings { reserve: 1 }"))),
            "REQUEST_ID_REUSED");
  EXPECT_EQ(Result(client_.CreateKeyVersion(ForKey("request_id: 'first'"))), "REQUEST_ID_REUSED");
  EXPECT_EQ(Result(client_.CreateKey(
                ForKey(absl::StrCat("algorithm: '", kTiny, "' request_id: 'other'")))),
            "KEY_EXISTS");

  for (const auto& [id, version] : {std::pair("a", 2), {"b", 3}, {"a", 2}, {"", 4}, {"", 5}}) {
    EXPECT_EQ(Must(client_.CreateKeyVersion(ForKey(absl::StrCat("request_id: '", id, "'"))))
                  .key_version()
                  .version(),
              version);
  }
  EXPECT_EQ(Result(client_.CreateKeyVersion(ForKey("request_id: '" + std::string(129, 'x') + "'"))),
            "BAD_REQUEST");
  EXPECT_EQ(Versions(), 5);
  EXPECT_EQ(Must(client_.ListEvents(ForKey())).events_size(), 5);
}

TEST_F(RetriesTest, ARepeatedImportGivesBackNoLeafAndTakesNoOtherSecret) {
  v1::ImportKeyRequest request =
      ForKey(absl::StrCat("algorithm: '", kTiny, "' next_leaf: 3 request_id: 'id'"));
  request.set_secret(std::string(48, 'R'));
  Must(client_.ImportKey(request));
  Must(client_.WaitForKey(key_));
  EXPECT_EQ(Must(client_.Sign(key_, "a")).leaf(), 3);
  EXPECT_EQ(Must(client_.ImportKey(request)).key().versions(0).next_leaf(), 4);
  request.set_secret(std::string(48, 'Q'));
  EXPECT_EQ(Result(client_.ImportKey(request)), "REQUEST_ID_REUSED");
}

}  // namespace
}  // namespace leafkeep::harness
