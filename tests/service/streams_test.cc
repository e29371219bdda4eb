// SignStream.

#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

using StreamTest = SharedDaemonTest;

int64_t PeakResidentKib(pid_t pid) {
  const std::string status = MustRun({"grep", "VmHWM", absl::StrCat("/proc/", pid, "/status")});
  return std::stoll(status.substr(status.find(':') + 1));
}

TEST_F(StreamTest, GivesTheSignatureThatSignWould) {
  Create(kXmss);
  const v1::SignResponse streamed =
      Must(client_.SignStream(HeaderFor(key_, "abcdef", "id"), {"a", "", "bcdef"}));
  EXPECT_EQ(Must(client_.Sign(key_, "abcdef", "id")).signature(), streamed.signature());
  EXPECT_EQ(Must(client_.SignStream(HeaderFor(key_, ""), {})).leaf(), 1);
}

TEST_F(StreamTest, ACutStreamShowsInTheLedgerAndItsRetryGetsTheSameLeaf) {
  Create(kTiny);
  const std::optional<double> released = daemon().Metric("leafkeep_signatures_total");
  const v1::SignStreamRequest::Header header = HeaderFor(key_, "abcdef", "id");
  const auto cancelled = [] {
    return daemon().Metric("leafkeep_rpc_duration_seconds_count", {"SignStream", "CANCELLED"});
  };
  const std::optional<double> cancelled_before = cancelled();
  {
    OpenStream stream(client_);
    stream.Send(header);
    stream.SendChunk("abc");
    ASSERT_TRUE(WaitUntil([&] { return LeavesSpent() == 1; }));
  }
  ASSERT_TRUE(WaitUntil([&] { return cancelled() > cancelled_before; }));
  EXPECT_EQ(daemon().Metric("leafkeep_signatures_total"), released);
  EXPECT_EQ(Must(client_.ListLedgerEntries(ForKey())).entries(0).digest(), header.sha256());

  const v1::SignResponse retry = Must(client_.SignStream(header, {"abcdef"}));
  EXPECT_TRUE(retry.replayed() && retry.leaf() == 0);
  EXPECT_EQ(LeavesSpent(), 1);
}

TEST_F(StreamTest, AMessageThatDiffersFromItsHeaderReleasesNothing) {
  Create(kTiny);
  v1::SignStreamRequest::Header header = HeaderFor(key_, "abc", "id");
  EXPECT_EQ(Result(client_.SignStream(header, {"abd"})), "CHECKSUM_MISMATCH");
  EXPECT_EQ(Result(client_.SignStream(header, {"ab"})), "CHECKSUM_MISMATCH");
  EXPECT_EQ(Result(client_.SignStream(header, {std::string(kFourMiB + 1, 'a')})), "BAD_REQUEST");

  OpenStream twice(client_);
  twice.Send(header);
  twice.Send(header);
  EXPECT_EQ(Result(twice.Close()), "BAD_REQUEST");

  header.set_size(3);
  OpenStream endless(client_);
  endless.Send(header);
  endless.SendChunk("abcd");
  EXPECT_EQ(Result(endless.WaitForTheDaemonToEndIt()), "CHECKSUM_MISMATCH");
  EXPECT_EQ(Must(client_.SignStream(header, {"abc"})).leaf(), 0);
}

TEST_F(StreamTest, ABadHeaderCostsNoLeaf) {
  Create(kTiny);
  EXPECT_EQ(Result(OpenStream(client_).Close()), "BAD_REQUEST");
  OpenStream headless(client_);
  headless.SendChunk("m");
  EXPECT_EQ(Result(headless.Close()), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.SignStream(ForKey("sha256: 'short'"), {"m"})), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.SignStream(HeaderFor("unknown", "m"), {"m"})), "KEY_NOT_FOUND");
  v1::SignStreamRequest::Header header = HeaderFor(key_, "m");
  header.set_size((uint64_t{64} << 30) + 1);
  EXPECT_EQ(Result(client_.SignStream(header, {"m"})), "BAD_REQUEST");
  EXPECT_EQ(LeavesSpent(), 0);
}

TEST(Stream, IsEndedWhenItGoesIdle) {
  const FreshStores stores;
  const Daemon daemon(stores, {"--stream-idle-timeout=0.1"});
  const Client client(daemon.address());
  const absl::Status status = OpenStream(client).WaitForTheDaemonToEndIt().status();
  EXPECT_TRUE(absl::IsDeadlineExceeded(status));
  EXPECT_TRUE(Contains(status.message(), "sent nothing for 100ms"));
}

TEST(Stream, TakesLessMemoryThanItsMessage) {
  const FreshStores stores;
  // AddressSanitizer would hold on to freed chunks.
  Daemon daemon(stores, {}, {.environment = {"ASAN_OPTIONS=quarantine_size_mb=1"}});
  Client client(daemon.address());
  Must(client.CreateAndWait("k", kTiny));
  const int64_t before = PeakResidentKib(daemon.process().pid());

  const std::string message(256 << 20, 'm');
  OpenStream stream(client);
  stream.Send(HeaderFor("k", message));
  for (size_t at = 0; at < message.size(); at += 1 << 20) {
    stream.SendChunk(std::string_view(message).substr(at, 1 << 20));
  }
  EXPECT_EQ(Result(stream.Close()), "OK");
  EXPECT_LT(PeakResidentKib(daemon.process().pid()) - before, 64 << 10);
}

}  // namespace
}  // namespace leafkeep::harness
