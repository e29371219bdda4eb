// What the daemon's end-to-end tests share.

#ifndef LEAFKEEP_TESTS_SERVICE_FIXTURE_H_
#define LEAFKEEP_TESTS_SERVICE_FIXTURE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "tests/harness/client.h"
#include "tests/harness/daemon.h"

namespace leafkeep::harness {

inline constexpr const char* kTiny = "LMS-SHA256_M32_H5_W4";  // 32 leaves.
inline constexpr const char* kXmss = "XMSS-SHA2_10_256";
inline constexpr const char* kStateless = "SLH-DSA-SHA2-128f";
inline constexpr const char* kFewTime = "PRUNE-HORST-S";
inline constexpr size_t kFourMiB = 4 << 20;

// "OK", or the reason that starts the error's message.
std::string Result(const absl::Status& status);
template <typename T>
std::string Result(const absl::StatusOr<T>& result) {
  return Result(result.status());
}

testing::AssertionResult Contains(std::string_view text, std::string_view part);

v1::KeyVersion FirstVersion(Client& client, std::string_view key);
v1::BatchSignRequest BatchOf(std::string_view key, int count);
std::string Sha256Of(std::string_view message);
v1::SignStreamRequest::Header HeaderFor(std::string_view key, std::string_view message,
                                        std::string_view request_id = "");

// A SignStream call that the test drives frame by frame. Destroying it cuts the stream.
class OpenStream {
 public:
  explicit OpenStream(const Client& client);
  ~OpenStream();

  void Send(const v1::SignStreamRequest& frame);
  void Send(const v1::SignStreamRequest::Header& header);
  void SendChunk(std::string_view chunk);
  absl::StatusOr<v1::SignResponse> Close();
  absl::StatusOr<v1::SignResponse> WaitForTheDaemonToEndIt();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

std::vector<const google::protobuf::MethodDescriptor*> EveryRpc();
std::string PathOf(const google::protobuf::MethodDescriptor& method);
// A serialized request that is empty but for its key, if it has a place for one.
std::string RequestNaming(const std::string& key, const google::protobuf::MethodDescriptor& method);

// What gRPC's health service says of the daemon.
bool HealthIsServing(const Client& client);
// Calls a unary or streaming method, by its full path, with one message. Returns the first reply.
absl::StatusOr<std::string> CallByName(const Client& client, const std::string& path,
                                       const std::string& request);

// Keeps every signing transaction waiting at the database, until it goes.
class StalledLedger {
 public:
  explicit StalledLedger(const std::string& database);
  [[nodiscard]] bool WaitForABatch() const;

 private:
  std::string database_;
  SqlSession session_;
};

// One plaintext daemon for all such tests. Each has a key name of its own.
class SharedDaemonTest : public testing::Test {
 protected:
  static Daemon& daemon();
  void TearDown() override { EXPECT_EQ(Result(oracle_.Verdict()), "OK"); }

  void Create(const char* algorithm, const std::string& settings = "");
  uint64_t LeavesSpent() { return FirstVersion(client_, key_).next_leaf(); }
  // A request for this test's key.
  Proto ForKey(std::string_view fields = "") const { return Proto("key: '", key_, "' ", fields); }

  const std::string key_ = NewKeyName();
  Oracle oracle_;
  Client client_{daemon().address(), {.oracle = &oracle_}};

 private:
  static std::string NewKeyName();
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_SERVICE_FIXTURE_H_
