// The Connect protocol on --http-listen.

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "tests/access/curl.h"
#include "tests/harness/authority.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

constexpr const char* kHello = R"({"key": "k", "message": "aGVsbG8="})";

class HttpsTest : public testing::Test {
 protected:
  HttpsTest() { Must(admin_.CreateAndWait("k", kTiny)); }

  HttpReply As(const std::string& caller, const Post& post) {
    return Curl(daemon_, access_.OptionsOf(caller), post);
  }

  Access access_{absl::StrCat(R"({"rules": [)",
                              Rule("admin", "*", {"admin", "audit", "read", "sign"}), ",",
                              Rule("signer", "k", {"sign"}, R"(, "leaves_per_day": 2)"), ",",
                              Rule("reader", "k*", {"read"}), "]}")};
  FreshStores stores_;
  Daemon daemon_{stores_, Join(access_.DaemonFlags(), {kHttpListen})};
  Client admin_{daemon_.address(), access_.OptionsOf("admin")};
};

TEST_F(HttpsTest, BothPortsShareTheLedgerTheRequestIdsAndTheQuota) {
  const Post with_id = {.body = R"({"key": "k", "message": "aGVsbG8=", "request_id": "r"})"};
  const HttpReply first = As("signer", with_id);
  ASSERT_EQ(first.status, 200) << first.body;
  EXPECT_EQ(Field(first.body, "/leaf"), "0");

  Client over_grpc(daemon_.address(), access_.OptionsOf("signer"));
  const v1::SignResponse again = Must(over_grpc.Sign("k", "hello", "r"));
  EXPECT_TRUE(again.replayed());
  EXPECT_EQ(absl::Base64Escape(again.signature()), Field(first.body, "/signature"));
  EXPECT_EQ(Must(over_grpc.Sign("k", "hello")).leaf(), 1);
  EXPECT_EQ(Verdict(As("signer", {.body = kHello})), "429 QUOTA_EXCEEDED");
  EXPECT_EQ(Must(admin_.ListLedgerEntries(Proto("key: 'k'"))).entries(0).caller(), "signer");
}

TEST_F(HttpsTest, ARepeatWithoutAnIdIsFreeOnlyForItsOwnCaller) {
  for (const auto& [caller, leaf] : {std::pair("signer", "0"), {"admin", "1"}, {"signer", "0"}})
    EXPECT_EQ(Field(As(caller, {.body = kHello}).body, "/leaf"), leaf) << caller;
}

TEST_F(HttpsTest, TheIdempotencyKeyIsTheRequestId) {
  const auto with = [&](const std::string& header, Post post = {.body = kHello}) {
    post.flags = Join(post.flags, {"-H", "Idempotency-Key" + header});
    return As("admin", post);
  };
  EXPECT_EQ(Must(admin_.Sign("k", "hello", R"(a"b)")).leaf(), 0);
  EXPECT_EQ(Field(with(R"(: a"b)").body, "/leaf"), "0");
  EXPECT_EQ(Field(with(R"(: "a\"b")").body, "/leaf"), "0");
  EXPECT_EQ(Field(with(": c").body, "/leaf"), "1");
  EXPECT_EQ(Verdict(with(": c", {.body = R"({"key": "k"})"})), "409 REQUEST_ID_REUSED");
  EXPECT_TRUE(daemon_.WaitForLog(R"("request_id":"c")"));

  EXPECT_EQ(Verdict(with(": d", {.body = R"({"key": "k", "request_id": "e"})"})),
            "400 BAD_REQUEST");
  EXPECT_EQ(Verdict(with(": d", {.body = kHello, .flags = {"-H", "Idempotency-Key: e"}})),
            "400 BAD_REQUEST");
  for (const std::string& odd : Strings{";", ": \xff", ": " + std::string(129, 'x')})
    EXPECT_EQ(Verdict(with(odd)), "400 BAD_REQUEST") << odd;
  EXPECT_EQ(FirstVersion(admin_, "k").next_leaf(), 2);

  for (int i = 0; i < 2; ++i) {
    const HttpReply rotated =
        with(": f", {"/leafkeep.v1.KeyService/CreateKeyVersion", R"({"key": "k"})"});
    EXPECT_EQ(Field(rotated.body, "/keyVersion/version"), "2");
  }
  EXPECT_EQ(Verdict(with(": f", {"/leafkeep.v1.KeyService/GetKey", R"({"key": "k"})"})), "200");
}

TEST_F(HttpsTest, OpenSslReadsTheSubjectPublicKeyInfo) {
  Must(admin_.CreateAndWait("slh", kStateless));
  const v1::GetPublicKeyResponse key = Must(admin_.GetPublicKey(Proto("key: 'slh'")));
  EXPECT_TRUE(Contains(MustRun({"openssl", "pkey", "-pubin", "-inform", "der", "-text"},
                               {.input = key.subject_public_key_info()}),
                       kStateless));
  EXPECT_TRUE(key.subject_public_key_info().ends_with(key.public_key()));
  Must(admin_.CreateAndWait("research", kFewTime));
  EXPECT_EQ(Must(admin_.GetPublicKey(Proto("key: 'research'"))).subject_public_key_info(), "");
}

TEST_F(HttpsTest, EveryRpcIsRefusedExactlyAsOverGrpc) {
  // The table of the Connect protocol.
  const std::map<std::string, int> http_statuses = {{"invalid_argument", 400},
                                                    {"unauthenticated", 401},
                                                    {"permission_denied", 403},
                                                    {"not_found", 404}};
  std::set<std::string> codes;
  // A common name that is a URI names nobody.
  for (const std::string caller : {"urn:nobody", "stranger", "reader", "admin"}) {
    Client client(daemon_.address(), access_.OptionsOf(caller));
    for (const auto* method : EveryRpc()) {
      if (method->client_streaming()) continue;
      SCOPED_TRACE(absl::StrCat(caller, " calls ", method->name()));
      const bool has_key = method->input_type()->FindFieldByName("key") != nullptr;
      const absl::Status status =
          CallByName(client, PathOf(*method), RequestNaming("k2", *method)).status();
      const HttpReply reply = As(caller, {PathOf(*method), has_key ? R"({"key": "k2"})" : "{}"});
      if (status.ok()) {
        EXPECT_EQ(Verdict(reply), "200");
        continue;
      }
      const std::string code = absl::AsciiStrToLower(absl::StatusCodeToString(status.code()));
      codes.insert(code);
      EXPECT_EQ(Verdict(reply), absl::StrCat(http_statuses.at(code), " ", Result(status)));
      EXPECT_EQ(Field(reply.body, "/code"), code);
      EXPECT_EQ(Field(reply.body, "/message"), status.message());
    }
  }
  EXPECT_EQ(codes.size(), http_statuses.size());
}

TEST_F(HttpsTest, OnlyACertificateFromTheClientCaConnects) {
  ClientOptions caller = {.ca = access_.OptionsOf("admin").ca};
  EXPECT_EQ(Verdict(Curl(daemon_, caller, {.body = kHello})), "0");
  Authority foreign;
  const std::string stem = foreign.Issue("/CN=admin", "");
  caller.cert = stem + ".crt";
  caller.cert_key = stem + ".key";
  EXPECT_EQ(Verdict(Curl(daemon_, caller, {.body = kHello})), "0");
  EXPECT_EQ(Verdict(Curl(daemon_, {}, {.body = kHello})), "0");
  EXPECT_EQ(FirstVersion(admin_, "k").next_leaf(), 0);
}

class HttpTest : public testing::Test {
 protected:
  HttpTest() { Must(client_.CreateAndWait("k", kTiny)); }

  HttpReply Call(const Post& post) const { return Curl(daemon_, {}, post); }
  uint64_t Spent() { return FirstVersion(client_, "k").next_leaf(); }

  // Sends a call to Sign, and leaves the connection open.
  int Start(std::string_view body, size_t length) const {
    const int socket = Connect(daemon_.http_address());
    EXPECT_TRUE(SendAll(socket, absl::StrCat("POST ", kSignPath, " HTTP/1.1\r\nHost: localhost\r\n",
                                             "Content-Type: application/json\r\nContent-Length: ",
                                             length, "\r\n\r\n", body)));
    return socket;
  }

  FreshStores stores_;
  Daemon daemon_{stores_, {kHttpListen, "--max-in-flight=1"}};
  Client client_{daemon_.address()};
};

TEST_F(HttpTest, AWebPageCannotSign) {
  // What a page may send without asking first.
  for (const char* type : {"text/plain", "application/x-www-form-urlencoded",
                           "multipart/form-data; boundary=x", "text/plain; application/json", ""}) {
    EXPECT_EQ(Verdict(Call({.body = kHello, .type = type})), "415 BAD_REQUEST") << type;
  }
  for (const char* method : {"GET", "OPTIONS"}) {
    const HttpReply reply =
        Call({.body = kHello, .flags = {"-X", method, "-i", "-H", "Origin: https://example.org"}});
    EXPECT_EQ(reply.status, 405);
    EXPECT_FALSE(Contains(reply.body, "Access-Control"));
  }
  for (const std::string host :
       {"example.org", "example.org:80", "localhost.example.org", "127.0.0.1.example.org", ""}) {
    EXPECT_EQ(Verdict(Call({.body = kHello, .flags = {"-H", "Host: " + host}})), "403 NOT_ALLOWED")
        << host;
  }
  EXPECT_EQ(Spent(), 0);
  for (const std::string host : {"LocalHost", "localhost:1", "[::1]", "[::1]:7452"}) {
    EXPECT_EQ(Verdict(Call({.body = kHello, .flags = {"-H", "Host: " + host}})), "200") << host;
  }
  EXPECT_TRUE(Ends(stores_.Run("serve", {"--plaintext", "--http-listen=0.0.0.0:0"}), 2, "0.0.0.0"));
}

TEST_F(HttpTest, ABodyAsPeopleSendItSignsAlike) {
  const std::string body =
      "{\"key\": \"k\",\r\n \"message\": \"aGVsbG8=\", \"requestId\": \"r\"}\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : body) utf16 += {c, '\0'};
  const std::string signature =
      absl::Base64Escape(Must(client_.Sign("k", "hello", "r")).signature());
  for (const Post& post :
       std::vector<Post>{{.body = body},
                         {.body = "\xef\xbb\xbf" + body},
                         {.body = utf16},
                         {.body = body, .type = "Application/JSON; charset=utf-8"},
                         {.body = body, .flags = {"-H", "Transfer-Encoding: chunked"}},
                         {.body = body, .flags = {"-H", "Content-Encoding: identity"}},
                         {.body = Gzip(body), .flags = {"-H", "Content-Encoding: gzip"}},
                         {.body = Gzip(body.substr(0, 9)) + Gzip(body.substr(9)),
                          .flags = {"-H", "Content-Encoding: GZIP"}},
                         {.body = body, .flags = {"--http1.0"}},
                         {.body = body, .flags = {"-H", "Range: bytes=0-9"}},
                         {.body = body, .flags = {"-H", "Expect: 100-continue"}}}) {
    EXPECT_EQ(Field(Call(post).body, "/signature"), signature);
  }
  const v1::SignRequest request = Proto("key: 'k' message: 'hello' request_id: 'r'");
  v1::SignResponse response;
  ASSERT_TRUE(response.ParseFromString(
      Call({.body = request.SerializeAsString(), .type = "application/proto"}).body));
  EXPECT_EQ(absl::Base64Escape(response.signature()), signature);
  EXPECT_EQ(Spent(), 1);
}

TEST_F(HttpTest, ABadCallSpendsNothing) {
  for (const std::string& body :
       Strings{"", "{", "[]", R"({"key": "k", "mesage": "aGVsbG8="})",
               R"({"key": "k", "message": "hello, world"})",
               R"({"key": "k", "message": "aGk=", "message": "aG8="})",
               R"({"key": "k", "message": "aGk="} {})",
               R"({"key": "k", "request_id": "a", "requestId": "b"})", "{\"key\": \"\xff\"}",
               R"({"key": "k", "labels": )" + std::string(100'000, '['),
               absl::StrCat(R"({"key": "k", "message": ")",
                            absl::Base64Escape(std::string(kFourMiB + 1, 'x')), "\"}")}) {
    EXPECT_EQ(Verdict(Call({.body = body})), "400 BAD_REQUEST") << body.substr(0, 80);
  }
  EXPECT_EQ(Call({"/leafkeep.v1.SigningService/SignStream", kHello}).status, 404);
  EXPECT_EQ(Call({.body = kHello, .flags = {"-H", "Content-Encoding: br"}}).status, 501);
  const std::string packed = Gzip(kHello);
  for (const std::string& body :
       Strings{kHello, packed.substr(0, packed.size() - 1), packed + "x"}) {
    const HttpReply reply = Call({.body = body, .flags = {"-H", "Content-Encoding: gzip"}});
    EXPECT_TRUE(Contains(reply.body, "not whole gzip"));
  }
  EXPECT_EQ(Call({.body = kHello, .flags = {"-H", "Connect-Timeout-Ms: soon"}}).status, 400);
  EXPECT_EQ(Call({.body = kHello, .flags = {"-H", "Connect-Timeout-Ms: 0"}}).status, 504);

  const int huge = Start("", size_t{25} << 20);
  EXPECT_TRUE(Contains(Receive(huge), "HTTP/1.1 400"));
  close(huge);
  const int cut = Start(kHello, 1000);
  shutdown(cut, SHUT_WR);
  EXPECT_FALSE(Contains(Receive(cut), "HTTP/1.1 200"));
  close(cut);
  EXPECT_EQ(Spent(), 0);
}

TEST_F(HttpTest, AnImportThatIsNotJsonLeavesNoSecretInTheLog) {
  const HttpReply reply =
      Call({"/leafkeep.v1.KeyService/ImportKey", R"({"key": "i", "c2VjcmV0IHNlZWQ=": 1})"});
  EXPECT_EQ(Verdict(reply), "400 BAD_REQUEST");
  ASSERT_TRUE(daemon_.WaitForLog(R"("method":"ImportKey")"));
  EXPECT_FALSE(Contains(daemon_.Log() + reply.body, "c2VjcmV0"));
}

TEST_F(HttpTest, ACallFillsTheSameLaneAndIsAnsweredBeforeTheDaemonStops) {
  std::optional<StalledLedger> stalled(stores_.database);
  const int waiting = Start(kHello, std::string_view(kHello).size());
  ASSERT_TRUE(stalled->WaitForABatch());
  EXPECT_EQ(Result(client_.Sign("k", "m")), "OVERLOADED");
  EXPECT_EQ(Verdict(Call({.body = kHello})), "429 OVERLOADED");

  daemon_.Signal(SIGTERM);
  ASSERT_TRUE(daemon_.WaitForLog("draining"));
  stalled.reset();
  EXPECT_TRUE(Contains(Receive(waiting), "HTTP/1.1 200"));
  close(waiting);
  EXPECT_EQ(daemon_.process().Wait().exit_code, 0);
}

}  // namespace
}  // namespace leafkeep::harness
