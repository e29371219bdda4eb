#include "client/batching.h"

#include <gtest/gtest.h>

#include <vector>

namespace leafkeep::client {
namespace {

size_t Fitting(size_t count, size_t message_size, size_t signature_size) {
  return ItemsInNextCall(std::vector<SignItem>(count, {Bytes(message_size)}), signature_size);
}

TEST(Batching, StopsAtWhicheverLimitComesFirst) {
  EXPECT_EQ(Fitting(10, 32, 2500), 10);
  EXPECT_EQ(Fitting(300, 32, 2500), 256);
  EXPECT_EQ(Fitting(5, 1 << 20, 2500), 3);
  EXPECT_EQ(Fitting(300, 32, 49856), 82);
  EXPECT_EQ(Fitting(2, 5 << 20, 2500), 1);
}

}  // namespace
}  // namespace leafkeep::client
