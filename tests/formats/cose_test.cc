// The bytes are laid out by hand, from RFC 9052. In tests/interop, a COSE library reads ours.

#include "formats/cose.h"

#include <gtest/gtest.h>

#include "tests/formats/refused.h"
#include "tests/formats/samples.h"

namespace leafkeep::formats {
namespace {

Bytes Hex(const std::string& hex) { return FromHex(hex).value(); }

TEST(Cose, OneLmsTreeGoesAsHssAsInRfc8778) {
  const Algorithm& lms = *samples::TheRegistry().Find("LMS-SHA256_M32_H5_W4").value();
  EXPECT_EQ(ToHex(CosePrefix(lms, 300).value()), "846a5369676e61747572653144a101382d4059012c");
  EXPECT_EQ(ToHex(WriteCose(lms, Hex("aabb"), std::nullopt)), "d28444a101382da0f64600000000aabb");
  EXPECT_EQ(ToHex(WriteCose(lms, Hex("aabb"), View())), "d28444a101382da0404600000000aabb");
}

TEST(Cose, OtherHeadersArePassedOverAndTheTagIsOptional) {
  // Protected {3: "a/b", 1: -9}, unprotected {4: h'31', "x": [{1: 2}, 1(0)]}.
  const std::string body = "8448a20363612f620128a2044131617882a10102c100436162634201ff";
  for (const std::string& file : {body, "d2" + body}) {
    const Cose cose = ReadCose(Hex(file)).value().value();
    EXPECT_EQ(cose.algorithm_number, -9);
    EXPECT_EQ(cose.payload, Hex("616263"));
    EXPECT_EQ(cose.signature, Hex("01ff"));
    EXPECT_EQ(ToHex(cose.Prefix(3)), "846a5369676e61747572653148a20363612f6201284043");
    EXPECT_EQ(cose.SignatureFor(*samples::TheRegistry().Find("Ed25519").value()), std::nullopt);
  }
  const Bytes whole = Hex(body);
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_FALSE(ReadCose(View(whole).first(size)).value().has_value()) << size;
  }
  EXPECT_FALSE(ReadCose(Hex(body + "00")).value().has_value());
}

TEST(Cose, WhatItCannotJudgeIsAnErrorAndHugeCountsCostNothing) {
  EXPECT_TRUE(samples::Refused(ReadCose(Hex("8446a20126028103a0f640")), "critical"));
  EXPECT_TRUE(samples::Refused(ReadCose(Hex("8444a1013824a0f640")), "algorithm -37"));
  for (const char* file : {"8440bbfffffffffffffffff640", "8440a1019bfffffffffffffffff640",
                           "845bffffffffffffffffa0f640"}) {
    EXPECT_FALSE(ReadCose(Hex(file)).value().has_value()) << file;
  }
}

}  // namespace
}  // namespace leafkeep::formats
