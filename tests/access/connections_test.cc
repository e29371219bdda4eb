// Which HTTP connections are kept, and what slow or greedy ones can do to the rest.

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <future>
#include <thread>

#include "absl/strings/match.h"
#include "tests/access/tokens_fixture.h"

namespace leafkeep::harness {
namespace {

std::string Request(std::string_view body, std::string_view more = "") {
  return absl::StrCat("POST ", kSignPath, " HTTP/1.1\r\nHost: localhost\r\n", more,
                      "Content-Type: application/json\r\nContent-Length: ", body.size(), "\r\n\r\n",
                      body);
}

// Sends `bytes` at once, and returns the status of each reply until the daemon closes.
Strings StatusesFor(const std::string& address, const std::string& bytes) {
  const int socket = Connect(address);
  EXPECT_TRUE(SendAll(socket, bytes));
  std::string all;
  for (std::string part; !(part = Receive(socket)).empty();) all += part;
  close(socket);
  Strings statuses;
  for (size_t at = 0; (at = all.find("HTTP/1.1 ", at)) != std::string::npos; at += 9) {
    if (absl::ascii_isdigit(all[at + 9])) statuses.push_back(all.substr(at + 9, 3));
  }
  return statuses;
}

TEST(KeptConnections, FollowOnlyACallThatWasWellFormedAndReadToItsEnd) {
  const FreshStores stores;
  const Daemon daemon(stores, {kHttpListen});
  Client client(daemon.address());
  Must(client.CreateAndWait("k", kTiny));
  const std::string last = Request(R"({"key": "k"})", "Connection: close\r\n");
  const std::string sign = Request(R"({"key": "k", "requestId": "b"})", "Connection: close\r\n");
  EXPECT_EQ(StatusesFor(daemon.http_address(), Request(R"({"key": "k", "requestId": "a"})") +
                                                   Request(R"({"key": "absent"})") + last + sign),
            (Strings{"200", "404", "200"}));

  // In each, a web page has written the call that follows.
  const std::string start = absl::StrCat("POST ", kSignPath, " HTTP/1.1\r\nHost: localhost\r\n");
  const std::string json = start + "Content-Type: application/json\r\n";
  const std::string length = absl::StrCat("Content-Length: ", sign.size(), "\r\n\r\n");
  const std::map<std::string, std::string> statuses = {
      {start + "Content-Type: text/plain\r\n" + length, "415"},
      {start + "Cookie: " + std::string(70'000, 'c') + "\r\n" + length, "431"},
      {"POST /" + std::string(70'000, 'p') + " HTTP/1.1\r\n" + length, "431"},
      {start + "No colon\r\n" + length, "400"},
      {json + "Transfer-Encoding: gzip\r\n\r\n", "400"},
      {json + "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n", "400"},
      {json + "Transfer-Encoding: chunked\r\n\r\nzz\r\n", "400"},
      {json + "Content-Length: 0\r\n" + length, "400"},
      {Request("{"), "400"}};
  for (const auto& [first, status] : statuses) {
    EXPECT_EQ(StatusesFor(daemon.http_address(), first + sign), Strings{status})
        << first.substr(0, 150);
  }
  EXPECT_EQ(FirstVersion(client, "k").next_leaf(), 2);
  const std::string probe = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
  EXPECT_EQ(StatusesFor(daemon.metrics_address(), probe + probe), Strings{"200"});
}

// Connections that send a first few bytes, and then one more five times a second.
class Trickle {
 public:
  Trickle(const std::string& address, int count, std::string_view start) {
    for (int i = 0; i < count; ++i) {
      sockets_.push_back({.fd = Connect(address), .events = POLLRDHUP});
      SendAll(sockets_.back().fd, start);
    }
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); absl::SleepFor(absl::Milliseconds(200))) {
        for (const pollfd& socket : sockets_) SendAll(socket.fd, "a");
      }
    });
  }
  ~Trickle() {
    thread_ = {};
    for (const pollfd& socket : sockets_) close(socket.fd);
  }

  bool AllEnded() const {
    std::vector<pollfd> all = sockets_;
    return poll(all.data(), all.size(), 0) == std::ssize(all);
  }

 private:
  std::vector<pollfd> sockets_;
  std::jthread thread_;
};

constexpr std::string_view kLongHello("\x16\x03\x01\x3f\x00\x01\x00\x3e\xfc\x03\x03", 11);
constexpr std::string_view kOpenHeader = "GET /healthz HTTP/1.1\r\nSlow: ";

TEST(SlowConnections, EndAtTheirStagesDeadlineAndDelayNoStop) {
  const FreshStores stores;
  Daemon daemon(stores, {kHttpListen});
  {
    const Trickle head(daemon.http_address(), 1, kOpenHeader);
    const Trickle later_head(daemon.http_address(), 1,
                             absl::StrCat(Request(R"({"key": "absent"})"), kOpenHeader));
    const Trickle probe(daemon.metrics_address(), 1, kOpenHeader);
    const std::string request = Request(std::string(10'000, ' '));
    const Trickle body(daemon.http_address(), 1, request.substr(0, 200));
    EXPECT_TRUE(
        WaitUntil([&] { return head.AllEnded() && later_head.AllEnded() && probe.AllEnded(); }));
    EXPECT_FALSE(body.AllEnded());
    EXPECT_TRUE(WaitUntil([&] { return body.AllEnded(); }, 2 * kPatience));
    EXPECT_TRUE(daemon.WaitForLog("took more than a minute"));
  }
  const Trickle heads(daemon.http_address(), 256, kOpenHeader);
  const Trickle bodies(daemon.http_address(), 16, Request(std::string(10'000, ' ')).substr(0, 200));
  const Trickle probes(daemon.metrics_address(), 64, kOpenHeader);
  EXPECT_EQ(daemon.Stop(), 0);
  EXPECT_FALSE(Contains(daemon.Log(), "drain_timed_out"));
}

using ConnectionsTest = TokensTest;

TEST_F(ConnectionsTest, MoreStrangersThanThereIsRoomForKeepNobodyOut) {
  Start(FromFile());
  const std::string token = key_.Sign(Claims());
  const Trickle handshakes(daemon_->http_address(), 600, kLongHello);
  const Trickle probes(daemon_->metrics_address(), 250, kOpenHeader);
  EXPECT_EQ(Verdict(PostWith(token)), "200");
  EXPECT_EQ(daemon_->Get("/healthz").status, 200);
  EXPECT_LT(daemon_->Metric("leafkeep_open_files"), 512 + 192 + 100);
  EXPECT_TRUE(WaitUntil([&] { return handshakes.AllEnded(); }));
  const Trickle more(daemon_->http_address(), 256, kLongHello);
  EXPECT_EQ(daemon_->Stop(), 0);
}

TEST_F(ConnectionsTest, AKeptConnectionsTokenIsCheckedAtEachCall) {
  Start(FromFile());
  const std::string good = key_.Sign(Claims()), expired = key_.Sign(Claims({{"exp", In(-1)}}));
  Strings line = {"curl"};
  for (const std::string& token : {good, good, expired, good}) {
    line =
        Join(line, {"--silent", "--output", "/dev/null", "--write-out",
                    "%{http_code}:%{num_connects} ", "--cacert", With("").ca, "--oauth2-bearer",
                    token, "--header", "Content-Type: application/json", "--data",
                    R"({"key": "k"})", "https://" + daemon_->http_address() + kSignPath, "--next"});
  }
  line.pop_back();
  EXPECT_EQ(MustRun(line), "200:1 200:0 401:0 200:1 ");
}

TEST_F(ConnectionsTest, TheBodyOfACallerWithNoRightIsNotRead) {
  Start(FromFile());
  const Post huge = {.body = std::string(23 * kMiB, ' '),
                     .flags = {"--expect100-timeout", "60", "--include"}};
  // One that no rule names, and one whose rule is for other calls.
  for (const ClientOptions& caller :
       {With(key_.Sign(Claims({{"sub", R"("other")"}}))), access_->OptionsOf("reader")}) {
    const HttpReply reply = Curl(*daemon_, caller, huge);
    EXPECT_EQ(reply.status, 403);
    EXPECT_FALSE(Contains(reply.body, "100 Continue"));
    // It learns why even if it sends without asking.
    EXPECT_EQ(Curl(*daemon_, caller, {.body = huge.body, .flags = {"-H", "Expect:"}}).status, 403);
  }
  EXPECT_TRUE(Contains(Curl(*daemon_, With(key_.Sign(Claims())), huge).body, "100 Continue"));
}

TEST_F(ConnectionsTest, SlowUploadsFillOnlyTheirCallersShare) {
  Start(FromFile());
  const std::string greedy = key_.Sign(Claims({{"sub", R"("repo:greedy")"}}));
  const std::string body = R"({"key": "k"})" + std::string(23 * kMiB, ' ');
  Write("body", body);
  std::deque<Process> slow;
  for (int i = 0; i < 8; ++i) {
    slow.emplace_back(Strings{
        "curl", "--silent", "--limit-rate", "10k", "--cacert", With("").ca, "--oauth2-bearer",
        greedy, "--header", "Content-Type: application/json", "--request", "POST", "--upload-file",
        folder_ / "body", "https://" + daemon_->http_address() + kSignPath});
  }
  ASSERT_TRUE(
      WaitUntil([&] { return daemon_->Metric("leafkeep_refusals_total", {"OVERLOADED"}) == 4; }));
  EXPECT_EQ(Verdict(Curl(*daemon_, With(key_.Sign(Claims())), {.body = body})), "200");
}

TEST_F(ConnectionsTest, DecodingTakesLittleMoreMemoryThanTheBodies) {
  Start(FromFile());
  const ClientOptions caller = With(key_.Sign(Claims()));
  const auto filled = [](std::string text, std::string_view end, const auto& piece) {
    for (int i = 0; text.size() < 23 * kMiB; ++i) text += piece(i);
    return absl::StrCat(text, end);
  };
  const Strings bodies = {filled(R"({"labels": {)", R"("": ""}})",
                                 [](int i) { return absl::StrCat("\"", i, R"(":"",)"); }),
                          filled(R"({")", R"(": 1})", [](int) { return "a b c d "; }),
                          filled(R"({"labels": {")", R"(": 1}})", [](int) { return "a b c d "; }),
                          filled(R"({"version": ")", R"("})", [](int) { return "1 2 3 4 "; }),
                          filled(R"({"message": ")", R"("})", [](int) { return "AAAAAAAA"; })};
  for (const std::string& body : bodies) {
    std::vector<std::future<std::string>> calls(5);
    for (auto& call : calls) {
      call = std::async(std::launch::async,
                        [&] { return Verdict(Curl(*daemon_, caller, {.body = body})); });
    }
    for (auto& call : calls) {
      const std::string verdict = call.get();
      EXPECT_TRUE(verdict == "400 BAD_REQUEST" || verdict == "429 OVERLOADED") << verdict;
    }
    EXPECT_LT(daemon_->GrowthMiB(), 400 + kSanitizerMiB) << body.substr(0, 20);
  }
}

}  // namespace
}  // namespace leafkeep::harness
