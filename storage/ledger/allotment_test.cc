#include "storage/ledger/allotment.h"

#include <gtest/gtest.h>

#include "tests/harness/sample_version.h"

namespace leafkeep {
namespace {

Claim ClaimOf(uint8_t message, Bytes retry_key = {}) {
  return {.digest = {message}, .retry = {std::move(retry_key), {}}, .caller = "alice"};
}

TEST(Allotment, ARepeatGetsItsLeafAgainEvenFromASpentKey) {
  const VersionRow row = SampleRow(9, 10);
  const LedgerEntry earlier{4, 1, EntryKind::kSigned, ToBytes(Digest{1}), {1}};
  Allotment allotment(row, Usage::kStateful, {earlier}, {});
  EXPECT_EQ(allotment.Decide(ClaimOf(2, {2})).value().leaf, 9);
  EXPECT_EQ(ReasonOf(allotment.Decide(ClaimOf(3, {3})).status()), Reason::kKeyExhausted);

  for (const auto& [id, leaf] : {std::pair<uint8_t, uint64_t>(1, 4), {2, 9}}) {
    const Allotted again = allotment.Decide(ClaimOf(id, {id})).value();
    EXPECT_TRUE(again.replayed);
    EXPECT_EQ(again.leaf, leaf);
    EXPECT_EQ(ReasonOf(allotment.Decide(ClaimOf(7, {id})).status()), Reason::kRequestIdReused);
  }
  EXPECT_EQ(allotment.next_leaf(), 10);
  EXPECT_EQ(allotment.fresh().size(), 1);
}

TEST(Allotment, WithoutAnIdEachClaimCostsALeaf) {
  const VersionRow row = SampleRow(0, 10);
  Allotment allotment(row, Usage::kStateful, {}, {});
  EXPECT_EQ(allotment.Decide(ClaimOf(1)).value().leaf, 0);
  const Allotted second = allotment.Decide(ClaimOf(1)).value();
  EXPECT_EQ(second.leaf, 1);
  EXPECT_EQ(second.remaining, 8);
}

TEST(Allotment, TheReserveNeedsItsRight) {
  const VersionRow row = SampleRow(7, 10, /*reserve=*/2);
  Allotment allotment(row, Usage::kStateful, {}, {});
  Claim claim = ClaimOf(1);
  EXPECT_TRUE(allotment.Decide(claim).ok());
  EXPECT_EQ(ReasonOf(allotment.Decide(claim).status()), Reason::kKeyExhausted);
  claim.may_use_reserve = true;
  EXPECT_EQ(allotment.Decide(claim).value().leaf, 8);
}

TEST(Allotment, AQuotaCountsNewLeavesOnly) {
  const VersionRow row = SampleRow(0, 10);
  Allotment allotment(row, Usage::kStateful, {}, {{"alice", 2}});
  Claim first = ClaimOf(1, {1}), second = ClaimOf(2, {2});
  first.limits = second.limits = {{"alice", 3}};
  EXPECT_TRUE(allotment.Decide(first).ok());
  EXPECT_EQ(ReasonOf(allotment.Decide(second).status()), Reason::kQuotaExceeded);
  EXPECT_TRUE(allotment.Decide(first).value().replayed);
  EXPECT_EQ(allotment.quotas().at("alice"), 3);
  EXPECT_EQ(allotment.next_leaf(), 1);
}

}  // namespace
}  // namespace leafkeep
