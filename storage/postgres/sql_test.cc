#include "storage/postgres/sql.h"

#include <gtest/gtest.h>

#include <vector>

namespace leafkeep::sql {
namespace {

// The binary formats of PostgreSQL: big-endian, with times in microseconds from the year 2000.
std::string Sent(const Param& param) {
  return ToHex(AsView({param.data(), static_cast<size_t>(param.size())}));
}

TEST(Param, HasTheBinaryFormOfItsType) {
  EXPECT_EQ(Sent(-2), "fffffffffffffffe");
  EXPECT_EQ(Sent(true), "01");
  EXPECT_EQ(Sent(0.5), "3fe0000000000000");
  EXPECT_EQ(Sent(absl::FromUnixSeconds(946'684'801)), "00000000000f4240");
  EXPECT_EQ(Sent(absl::Seconds(1)), "00000000000f42400000000000000000");
  EXPECT_EQ(Sent(Param::Array(std::vector{5})),
            "0000000100000000000000140000000100000001000000080000000000000005");
}

TEST(Param, TellsNullFromEmpty) {
  EXPECT_NE(Param(Bytes()).data(), nullptr);
  const Param absent = std::optional<uint64_t>();
  EXPECT_EQ(absent.data(), nullptr);
  EXPECT_EQ(absent.type(), Param(1).type());
}

}  // namespace
}  // namespace leafkeep::sql
