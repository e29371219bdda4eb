#include "core/schemes/registry.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "absl/strings/ascii.h"
#include "core/framing.h"

namespace leafkeep {
namespace {

using ::testing::HasSubstr;

class RegistryTest : public testing::Test {
 protected:
  std::string Complaint(std::string_view name) const {
    const absl::Status status = registry_.Find(name).status();
    EXPECT_EQ(ReasonOf(status), Reason::kUnknownAlgorithm) << name;
    return std::string(status.message());
  }

  const Registry registry_{Cpu{}};
};

TEST_F(RegistryTest, FindsEverySetInAnyLetterCase) {
  for (const Algorithm* algorithm : registry_.All()) {
    const std::string& name = algorithm->info().name;
    EXPECT_EQ(registry_.Find(name).value(), algorithm);
    EXPECT_EQ(registry_.Find(absl::AsciiStrToLower(name)).value(), algorithm);
  }
}

TEST_F(RegistryTest, KeepsNoMixedSetThatWasOnlyBorrowed) {
  auto mixed = registry_.Borrow("hss-sha256_m32_h10_w4_h5_w8_l2").value();
  EXPECT_EQ(mixed->info().name, "HSS-SHA256_M32_H10_W4_H5_W8_L2");
  EXPECT_NE(mixed.get(), registry_.Find(mixed->info().name).value());
  EXPECT_EQ(registry_.Borrow("k2sn-mss_10").value().get(), registry_.Find("K2SN-MSS_10").value());
  EXPECT_EQ(ReasonOf(registry_.Borrow("HSS-").status()), Reason::kUnknownAlgorithm);
}

TEST_F(RegistryTest, ListsEachFamilyInOneRun) {
  std::set<std::string_view> seen;
  const Family* current = nullptr;
  for (const Algorithm* algorithm : registry_.All()) {
    if (algorithm->info().family == current) continue;
    current = algorithm->info().family;
    EXPECT_TRUE(seen.insert(current->name).second) << algorithm->info().name;
  }
}

TEST_F(RegistryTest, OnlyWhatAStandardDefinesIsMarkedStandard) {
  std::set<std::string_view> standard;
  for (const Algorithm* algorithm : registry_.All()) {
    if (algorithm->info().family->standard) standard.insert(algorithm->info().family->name);
  }
  EXPECT_THAT(standard, testing::ElementsAre("HSS", "LMS", "SLH-DSA", "XMSS", "XMSSMT"));
}

TEST_F(RegistryTest, SuggestsTheNameBehindATypingError) {
  EXPECT_THAT(Complaint("SLHDSA-SHA2-128s"), HasSubstr("are SLH-DSA-SHA2-128s,"));
  EXPECT_THAT(Complaint("xmss-sha2-10-256"), HasSubstr("are XMSS-SHA2_10_256,"));
}

TEST_F(RegistryTest, SuggestsTheSetsOfAFamily) {
  EXPECT_THAT(Complaint("k-sphincs"),
              HasSubstr("K-SPHINCS-LSH-256f, K-SPHINCS-CHAM-256f, K-SPHINCS-LEA-256f"));
}

TEST_F(RegistryTest, ComplaintsStayShortAndPrintable) {
  EXPECT_THAT(Complaint(""), HasSubstr("leafkeep algorithms"));
  EXPECT_THAT(Complaint("x\ny\xff"), HasSubstr("x?y?"));
  EXPECT_LT(Complaint(std::string(100000, 'x')).size(), 500);
}

class FramingTest : public RegistryTest {
 protected:
  // In hexadecimal, or the error's message.
  std::string Frame(std::string_view algorithm, std::string_view context,
                    std::string_view prehash = "", size_t message_size = 32) const {
    const absl::StatusOr<Bytes> frame =
        FrameFor(registry_.Find(algorithm).value()->info(), AsView(context), prehash, message_size);
    if (frame.ok()) return ToHex(*frame);
    EXPECT_EQ(ReasonOf(frame.status()), Reason::kBadRequest);
    return std::string(frame.status().message());
  }

  static constexpr std::string_view kSlhDsa = "SLH-DSA-SHA2-128s";
};

TEST_F(FramingTest, PureSigningPutsTheContextAndItsLengthFirst) {
  EXPECT_EQ(Frame(kSlhDsa, ""), "0000");
  EXPECT_EQ(Frame(kSlhDsa, "ab"), "00026162");
  EXPECT_EQ(Frame("K-SPHINCS-LSH-256f", "ab"), "00026162");
}

TEST_F(FramingTest, AContextHasAtMost255Bytes) {
  EXPECT_EQ(Frame(kSlhDsa, std::string(255, '3')), "00ff" + std::string(510, '3'));
  EXPECT_THAT(Frame(kSlhDsa, std::string(256, '3')), HasSubstr("at most 255"));
}

TEST_F(FramingTest, APrehashAddsItsIdentifier) {
  EXPECT_EQ(Frame(kSlhDsa, "", "SHA2-256"), "01000609608648016503040201");
  EXPECT_EQ(Frame(kSlhDsa, "", "sha256"), "01000609608648016503040201");
  EXPECT_EQ(Frame(kSlhDsa, "a", "SHAKE-256", 64), "010161060960864801650304020c");
}

TEST_F(FramingTest, APrehashMustBeKnownAndFitTheMessage) {
  EXPECT_THAT(Frame(kSlhDsa, "", "md5"), HasSubstr("Use one of SHA2-256"));
  EXPECT_THAT(Frame(kSlhDsa, "", "SHA2-512", 32), HasSubstr("64-byte digest"));
}

TEST_F(FramingTest, OtherSchemesRefuseWhatTheyWouldNotSign) {
  EXPECT_EQ(Frame("SPHINCS-A-SHA2-128s", ""), "");
  EXPECT_THAT(Frame("SPHINCS-A-SHA2-128s", "ab"), HasSubstr("takes no context"));
  EXPECT_THAT(Frame("XMSS-SHA2_10_256", "", "SHA2-256"), HasSubstr("no pre-hash mode"));
  EXPECT_THAT(Frame("K-SPHINCS-LSH-256f", "", "SHA2-256"), HasSubstr("no pre-hash mode"));
}

}  // namespace
}  // namespace leafkeep
