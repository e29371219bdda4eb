#include "storage/tables/version_row.h"

#include <gtest/gtest.h>

#include <functional>

#include "tests/harness/sample_version.h"

namespace leafkeep {
namespace {

TEST(VersionRow, TheTagCoversAllThatDecidesWhetherItSigns) {
  const auto key = SampleVersion();
  VersionRow row = SampleRow(5, 20);
  row.fingerprint = key->fingerprint;
  row.state_tag = StateTag(*key, row);
  EXPECT_TRUE(CheckStateTag(*key, row).ok());
  EXPECT_FALSE(CheckStateTag(*SampleVersion("LMS-SHA256_M32_H5_W4", /*id=*/2), row).ok());

  const std::function<void(VersionRow&)> edits[] = {
      [](VersionRow& r) { r.state = KeyState::kDestroyed; },
      [](VersionRow& r) { ++r.leaf_limit; },
      [](VersionRow& r) { ++r.advance_step; },
      [](VersionRow& r) { r.failure = "edited"; },
      [](VersionRow& r) { r.fingerprint[0] ^= 1; },
      [](VersionRow& r) { r.state_tag.resize(1); },
  };
  for (const auto& edit : edits) {
    VersionRow edited = row;
    edit(edited);
    EXPECT_EQ(ReasonOf(CheckStateTag(*key, edited)), Reason::kStateCorrupt) << &edit - edits;
  }
  --row.next_leaf;
  EXPECT_EQ(ReasonOf(CheckCounterTag(*key, row, Mark())), Reason::kStateCorrupt);
}

TEST(VersionRow, ASuccessorIsDueAtItsShareOrAtTheReserve) {
  const auto start = [](uint64_t limit, uint32_t percent, uint64_t reserve) {
    VersionRow row = SampleRow(0, limit, reserve);
    row.settings.successor_at = percent;
    return row.SuccessorStart();
  };
  EXPECT_EQ(start(1024, 80, 0), 820);
  EXPECT_EQ(start(1024, 80, 500), 524);
  EXPECT_EQ(start(kMaxCapacity, 50, 0), kMaxCapacity / 2);
  EXPECT_EQ(start(1024, 0, 0), UINT64_MAX);
}

}  // namespace
}  // namespace leafkeep
