#include "storage/witness/witness_files.h"

#include <gtest/gtest.h>

#include "storage/witness/mark_file.h"

namespace leafkeep {
namespace {

// The expected bytes are laid out by hand from docs/formats/storage.md, and their checksums are
// from sha256sum.
Bytes Hex(std::string_view hex) { return FromHex(hex).value(); }

const Digest kFingerprint = {0xaa};
const std::string kFingerprintHex = "aa" + std::string(62, '0');
const std::string kBindingHex = "bb" + std::string(62, '0');

void ExpectEachFlipToBeSeen(const Bytes& contents, const auto& is_damaged) {
  for (size_t i = 0; i < contents.size(); ++i) {
    Bytes flipped = contents;
    flipped[i] ^= 2;
    EXPECT_TRUE(is_damaged(flipped)) << "byte " << i;
    EXPECT_TRUE(i == 0 || is_damaged(ToBytes(View(contents).first(i)))) << "cut at " << i;
  }
}

const std::string kFormat3Hex = kFingerprintHex + kBindingHex +
                                "0000000000000007"
                                "0000000000000400"
                                "02"
                                "0000000000000003"
                                "0000000000000009"
                                "ffffffffffffffff"
                                "0100"
                                "0000000000000200"
                                "0100";
const Mark kFormat3Mark{Mark::kIntact, {0xbb}, 7,    1024, KeyState::kDisabled, 3, 9, -1, true,
                        false,         512,    true, false};

TEST(WitnessFiles, AMarkHasTheDocumentedBytes) {
  StampedMark stamped{kFormat3Mark, 0xabc};
  stamped.mark.range_first = 256;
  const Bytes file =
      Concat({AsView("LKMARK04"), Hex(kFormat3Hex + "0000000000000100" + "0000000000000abc"),
              Hex("e6d07fc0e5770285b602be77fcdf3e71acbedabe5dbe5c384a1331177a1f41a2")});
  EXPECT_EQ(EncodeMarkFile(kFingerprint, stamped), file);
  EXPECT_EQ(DecodeMarkFile(kFingerprint, file), stamped);
  ExpectEachFlipToBeSeen(file, [](const Bytes& contents) {
    return DecodeMarkFile(kFingerprint, contents).mark.condition == Mark::kDamaged;
  });
}

TEST(WitnessFiles, AMarkOfFormatThreeOpensWithoutAStamp) {
  Bytes file = Concat({AsView("LKMARK03"), Hex(kFormat3Hex),
                       Hex("1a4d580e946ac739875e511c1d5d9780b7c439df9db70f7e37beb1110b305cfc")});
  EXPECT_EQ(DecodeMarkFile(kFingerprint, file), StampedMark{kFormat3Mark});
  file.resize(kMarkFileSize);
  EXPECT_EQ(DecodeMarkFile(kFingerprint, file), StampedMark{kFormat3Mark});
}

TEST(WitnessFiles, AMarkOfFormatOneOpensAlsoHalfwayThroughGrowing) {
  Bytes file = Concat({AsView("LKMARK01"), Hex(kFingerprintHex + kBindingHex),
                       Hex("0000000000000007"
                           "0000000000000400"
                           "01"),
                       Hex("ee047c4c7f788171b226ab907dba0d29b29807e38ed15e7092eb7219abfb67e3")});
  const Mark mark{Mark::kIntact,     {0xbb}, 7, 1024, KeyState::kEnabled, 4, 0,
                  Mark::kAnyAttempt, true};
  EXPECT_EQ(DecodeMarkFile(kFingerprint, file).mark, mark);
  file.resize(kMarkFileSize);
  EXPECT_EQ(DecodeMarkFile(kFingerprint, file).mark, mark);
  file.back() = 1;
  EXPECT_EQ(DecodeMarkFile(kFingerprint, file).mark.condition, Mark::kDamaged);
}

TEST(WitnessFiles, TheLabelHasTheDocumentedBytes) {
  const Label label{{5, {1, 2}, true}, {"/dev/shm/a", 1000}};
  const Bytes file =
      Concat({AsView("Leafkeep witness, format 3. Never restore this folder.\n/dev/shm/a\n"),
              Hex("000003e8"
                  "0000000000000005"
                  "01"
                  "0000000000000001"
                  "0000000000000002"),
              Hex("7aae02633ba3f1753598d83bda5d670312aa759f8ec08fc150bcf898bab75b7f")});
  EXPECT_EQ(EncodeLabel(label), file);
  EXPECT_EQ(DecodeLabel(file), label);
  ExpectEachFlipToBeSeen(file, [](const Bytes& contents) { return !DecodeLabel(contents); });
}

TEST(WitnessFiles, ALabelOfFormatTwoOpens) {
  const WitnessIdentity identity{5, {1, 2}, true};
  const Bytes file =
      Concat({AsView("Leafkeep witness, format 2. Never restore this folder.\n"),
              Hex("0000000000000005"
                  "01"
                  "0000000000000001"
                  "0000000000000002"),
              Hex("66199c015ea27915c5984bdcde7f51808b18996cb870c4ead6791f12b0141cf1")});
  EXPECT_EQ(DecodeLabel(file), Label{identity});
  ExpectEachFlipToBeSeen(file, [](const Bytes& contents) { return !DecodeLabel(contents); });
}

TEST(WitnessFiles, ANumberHasTheDocumentedNameAndBytes) {
  const VersionRef ref{"a.b", 12};
  const Bytes file =
      Concat({AsView("LKNUMB01"), kFingerprint, AsView("a.b@12.number"),
              Hex("7970aad947bcbf8b9b77c4648a028a256acd06add8773fcaa1819bbd440ca0e5")});
  EXPECT_EQ(EncodeNumberFile(ref, kFingerprint), file);
  EXPECT_EQ(DecodeNumberFile(ref, file), kFingerprint);
  ExpectEachFlipToBeSeen(
      file, [&](const Bytes& contents) { return DecodeNumberFile(ref, contents) == Digest{}; });

  EXPECT_EQ(ParseNumberFileName("a.b@12.number"), ref);
  for (const char* other : {"a.b@12.number.0123", "a@012.number", "@1.number", "a@1", "00.mark"}) {
    EXPECT_EQ(ParseNumberFileName(other), std::nullopt) << other;
  }
}

}  // namespace
}  // namespace leafkeep
