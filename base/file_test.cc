#include "base/file.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>

namespace leafkeep {
namespace {

// What is in a pipe has no size until it is read.
absl::StatusOr<Bytes> ThroughAPipe(const Bytes& contents, size_t limit) {
  std::array<int, 2> ends{};
  LK_CHECK(pipe(ends.data()) == 0);
  const Descriptor reader(ends[0]);
  LK_CHECK(write(Descriptor(ends[1]).get(), contents.data(), contents.size()) ==
           std::ssize(contents));
  return ReadToEnd<Bytes>(reader, "the pipe", limit);
}

TEST(ReadToEnd, TakesAllUpToItsLimitAndNotOneByteMore) {
  for (const size_t size : {1, 4095, 4096, 4097, 16384, 20000}) {
    Bytes contents(size);
    for (size_t i = 0; i < size; ++i) contents[i] = i % 251;
    EXPECT_EQ(ThroughAPipe(contents, size).value(), contents);
    EXPECT_EQ(ThroughAPipe(contents, 1 << 20).value(), contents);
    EXPECT_TRUE(absl::IsOutOfRange(ThroughAPipe(contents, size - 1).status())) << size;
  }
}

TEST(CreateFileOnce, NeverReplacesAFile) {
  const std::string path = testing::TempDir() + "once";
  EXPECT_TRUE(absl::IsNotFound(ReadWholeFile(path).status()));
  ASSERT_TRUE(CreateFileOnce(path, AsView("first")).ok());
  ASSERT_TRUE(CreateFileOnce(path, AsView("second")).ok());
  EXPECT_EQ(AsText(ReadWholeFile(path).value()), "first");
  ASSERT_TRUE(ReplaceFile(path, AsView("third")).ok());
  EXPECT_EQ(AsText(ReadSecretFile(path, "a word", 5).value().view()), "third");
  EXPECT_TRUE(absl::IsOutOfRange(ReadSecretFile(path, "a word", 4).status()));
}

}  // namespace
}  // namespace leafkeep
