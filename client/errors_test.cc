#include "client/errors.h"

#include <grpcpp/support/status.h>
#include <gtest/gtest.h>

#include "client/grpc_status.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace leafkeep::client {
namespace {

absl::Status FromDaemon(const std::string& domain, const std::string& reason,
                        const std::string& message) {
  google::rpc::ErrorInfo info;
  info.set_domain(domain);
  info.set_reason(reason);
  google::rpc::Status details;
  LK_CHECK(details.add_details()->PackFrom(info));
  return FromGrpc({grpc::FAILED_PRECONDITION, message, details.SerializeAsString()});
}

TEST(Errors, TheReasonComesFromErrorInfoAndNotFromTheMessage) {
  EXPECT_EQ(ReasonOf(FromDaemon("leafkeep", "KEY_EXHAUSTED", "reworded")), Reason::kKeyExhausted);
  EXPECT_EQ(ReasonOf(FromDaemon("a.proxy", "KEY_EXHAUSTED", "KEY_EXHAUSTED: no")), std::nullopt);
  EXPECT_EQ(ReasonOf(FromGrpc({grpc::FAILED_PRECONDITION, "KEY_EXHAUSTED: no"})), std::nullopt);
}

TEST(Errors, TheReasonOfALaterReleaseKeepsItsName) {
  const absl::Status status = FromDaemon("leafkeep", "SOMETHING_NEW", "SOMETHING_NEW: do this");
  EXPECT_EQ(ReasonOf(status), std::nullopt);
  EXPECT_EQ(ReasonNameOf(status), "SOMETHING_NEW");
  EXPECT_EQ(AdviceOf(status), "do this");
}

TEST(Errors, AnEmptyResultOfABatchIsNoSuccess) { EXPECT_TRUE(absl::IsUnknown(FromBatchItem({}))); }

TEST(Errors, OneStatusTellsOfTheConnectionAndOfTheRequest) {
  const ConnectionFailure lost{Trouble::kNoAnswer, "[::1]:7450", "Socket closed"};
  EXPECT_FALSE(UnsettledOf(lost.ToStatus(absl::StatusCode::kUnavailable)));
  const absl::Status status =
      WithUnsettled(lost.ToStatus(absl::StatusCode::kUnavailable), {3, " build 7 "});
  EXPECT_EQ(status.message(), "got no answer from [::1]:7450: Socket closed");
  EXPECT_EQ(ConnectionFailureOf(status).value().server, lost.server);
  EXPECT_EQ(ConnectionFailureOf(status).value().detail, lost.detail);
  EXPECT_EQ(UnsettledOf(status).value().version, 3);
  EXPECT_EQ(UnsettledOf(status).value().request_id, " build 7 ");
}

TEST(Errors, WordsThatAreNotKnownStillMeanThatNothingWasSent) {
  const ConnectionFailure failure = Diagnose("a:1", false, "keine Verbindung");
  EXPECT_TRUE(failure.unsent());
  EXPECT_FALSE(failure.turned_away());
}

}  // namespace
}  // namespace leafkeep::client
