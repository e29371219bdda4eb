#include "service/access/admission.h"

#include <thread>

#include "gtest/gtest.h"

namespace leafkeep {
namespace {

int Fill(Admission& admission, Lane lane, std::string_view caller, Load load = {}) {
  int entered = 0;
  absl::Status status;
  while ((status = admission.Enter(lane, caller, load)).ok()) ++entered;
  EXPECT_EQ(ReasonOf(status), Reason::kOverloaded);
  return entered;
}

TEST(Admission, AFullLaneTakesAsManyCallsAsLeave) {
  Admission admission(8, /*shared=*/false);
  EXPECT_EQ(Fill(admission, Lane::kSigning, "a"), 8);
  admission.Leave(Lane::kSigning, "a", {});
  EXPECT_EQ(Fill(admission, Lane::kSigning, "a"), 1);
}

TEST(Admission, BytesAreBoundedToo) {
  Admission admission(1024, /*shared=*/false);
  EXPECT_EQ(Fill(admission, Lane::kSigning, "a", {.bytes = 4 << 20}), 16);
}

TEST(Admission, FloodsOfOtherCallsLeaveSigningOpen) {
  Admission admission(8, /*shared=*/false);
  for (const Lane lane : {Lane::kStreaming, Lane::kVerifying, Lane::kReading, Lane::kManaging}) {
    EXPECT_GT(Fill(admission, lane, "a"), 0);
  }
  EXPECT_EQ(Fill(admission, Lane::kSigning, "a"), 8);
}

TEST(Admission, OneCallerLeavesAQuarterForTheOthers) {
  Admission admission(8, /*shared=*/true);
  EXPECT_EQ(Fill(admission, Lane::kSigning, "greedy"), 6);
  EXPECT_EQ(Fill(admission, Lane::kSigning, "other"), 2);
  admission.Leave(Lane::kSigning, "other", {});
  EXPECT_EQ(Fill(admission, Lane::kSigning, "greedy"), 0);
  admission.Leave(Lane::kSigning, "greedy", {});
  EXPECT_EQ(Fill(admission, Lane::kSigning, "greedy"), 1);
}

TEST(Admission, ABatchLargerThanTheLanePassesAlone) {
  Admission admission(8, /*shared=*/true);
  EXPECT_EQ(Fill(admission, Lane::kSigning, "a", {.slots = 256}), 1);
}

TEST(Admission, ClosingRefusesNewCallsAndWaitsForOldOnes) {
  Admission admission(8, /*shared=*/false);
  ASSERT_TRUE(admission.Enter(Lane::kReading, "a", {}).ok());
  admission.Close();
  EXPECT_EQ(ReasonOf(admission.Enter(Lane::kSigning, "a", {})), Reason::kShuttingDown);
  EXPECT_FALSE(admission.WaitUntilEmpty(absl::ZeroDuration()));
  const std::jthread call([&] { admission.Leave(Lane::kReading, "a", {}); });
  EXPECT_TRUE(admission.WaitUntilEmpty(absl::Minutes(1)));
}

}  // namespace
}  // namespace leafkeep
