#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/armor.h"
#include "formats/der.h"
#include "formats/digest.h"
#include "formats/last_signature.h"
#include "formats/private_key.h"
#include "formats/public_key.h"
#include "formats/signature.h"
#include "tests/formats/refused.h"
#include "tests/formats/samples.h"

namespace leafkeep::formats {
namespace {

using samples::Key;
using samples::Pattern;
using samples::Refused;
using samples::TheRegistry;

constexpr std::string_view kLms = "LMS-SHA256_M32_H5_W4";
constexpr std::string_view kOneLevel = "HSS-SHA256_M32_H5_W4_L1";
constexpr std::string_view kXmssMt = "XMSSMT-SHA2_20/4_256";
constexpr std::string_view kResearch = "XMSSMT-i-SHA2_20/4_256";
constexpr uint8_t kMessage[] = {1, 2, 3};

Bytes Text(std::string_view text) { return ToBytes(AsView(text)); }

std::string Wrapped(const std::string& text, int width) {
  return absl::StrJoin(absl::StrSplit(text, absl::ByLength(width)), "\n") + "\n";
}

// The same text, as different people would save it.
std::vector<Bytes> Spellings(const std::string& text) {
  return {Text(text),
          Text(text.substr(0, text.size() - 1)),
          Text(absl::StrReplaceAll(text, {{"\n", "\r\n"}})),
          Text(absl::StrReplaceAll(text, {{"\n", "\r"}})),
          Text("  " + absl::StrReplaceAll(text, {{"\n", " \t\n  "}})),
          Text("\xef\xbb\xbf" + text),
          Text("Cl\xc3\xa9 for release 2.1:\n\n" + text + "\n\n"),
          Text("Firmware\n--------\n" + text),
          Text("Key\n" + text),
          samples::AsUtf16(text)};
}

bool Verifies(std::string_view algorithm, View key, View signature) {
  const KeyAndSignature read =
      ReadKeyAndSignature(TheRegistry(), algorithm, key, signature).value();
  return read.algorithm->Verify(read.public_key, kMessage, read.signature.bytes);
}

TEST(Text, EverySpellingOfASecretGivesTheSameBytes) {
  for (const size_t size : {32, 48, 49, 96}) {
    const Bytes secret = Pattern(size);
    const std::string base64 = absl::Base64Escape(AsText(secret));
    const std::string colons = absl::StrJoin(absl::StrSplit(ToHex(secret), absl::ByLength(2)), ":");
    for (const std::string& text :
         {ToHex(secret) + "\n", "0x" + ToHex(secret) + "\n", Wrapped(ToHex(secret), 60),
          Wrapped(colons, 45), base64 + "\n", Wrapped(base64, 31),
          absl::WebSafeBase64Escape(AsText(secret)) + "\n"}) {
      for (const Bytes& file : Spellings(text)) {
        const absl::StatusOr<Secret> read = DecodeSecret(file, size, "the seed");
        EXPECT_TRUE(read.ok() && Equal(read->view(), secret)) << AsText(file) << read.status();
      }
    }
    EXPECT_TRUE(Equal(DecodeSecret(secret, size, "the seed").value().view(), secret));
  }
}

TEST(Text, ADoubtfulSecretIsRefusedWithItsCause) {
  const auto read = [](std::string_view file, size_t size) {
    return DecodeSecret(AsView(file), size, "the seed");
  };
  EXPECT_TRUE(Refused(read(ToHex(Pattern(16)), 32), "could be 32 raw bytes or 16 bytes in hex"));
  // As base64, these 64 digits would be 48 bytes.
  EXPECT_TRUE(Refused(read(ToHex(Pattern(32)) + "\n", 48), "holds 32 bytes in hex"));
  // The first line is data, not a title.
  EXPECT_TRUE(Refused(read(Wrapped(ToHex(Pattern(96)), 64), 64), "holds 96 bytes in hex"));
  EXPECT_TRUE(Refused(read(ToHex(Pattern(32)).substr(1), 32), "stray or missing character"));
  EXPECT_TRUE(Refused(read(std::string(AsText(Pattern(32))) + "\n", 32), "line end"));
  EXPECT_TRUE(Refused(read("", 32), "holds 0 bytes"));
}

TEST(Text, Utf16BecomesUtf8) {
  const auto decoded = [](std::string_view hex) { return DecodeText(*FromHex(hex), "the file"); };
  EXPECT_EQ(AsText(decoded("feff007b00e920acd83dde00000d000a").value().view()),
            "{\u00e9\u20ac\U0001f600\n");
  EXPECT_EQ(AsText(decoded("7b007d00").value().view()), "{}");
  EXPECT_TRUE(Refused(decoded("fffe7b007d"), "cut short"));
  EXPECT_TRUE(Refused(decoded("feff007bd83d"), "cut short"));
  EXPECT_TRUE(Refused(decoded("7b7b01"), "control character"));
}

TEST(Text, BrokenPemIsNamed) {
  const std::string pem(AsText(Pem("PUBLIC KEY", Pattern(60))));
  const auto read = [](const std::string& file) { return Unarmor(AsView(file), "the key"); };
  EXPECT_TRUE(Refused(read(pem + pem), "several PEM blocks"));
  EXPECT_TRUE(Refused(read(pem.substr(0, 60)), "no END line"));
  EXPECT_TRUE(Refused(read(std::string(pem).replace(40, 1, "?")), "damaged base64"));
  EXPECT_TRUE(Refused(Unarmor(Pem("ENCRYPTED PRIVATE KEY", Pattern(60)), "the key"), "encrypted"));
}

TEST(PublicKey, WhatIsWrittenReadsBack) {
  for (const Algorithm* algorithm : TheRegistry().All()) {
    const AlgorithmInfo& info = algorithm->info();
    if (info.family->standard && info.family->name != "SLH-DSA") continue;  // These name their set.
    const Bytes key = Pattern(info.public_key_size);
    const Bytes pem = WritePublicKey(*algorithm, key, "pem").value();
    const KeyAndSignature read = ReadKeyAndSignature(TheRegistry(), "", pem, {}).value();
    EXPECT_EQ(read.algorithm, algorithm);
    EXPECT_EQ(read.public_key, key);
  }
  for (const auto& [set, formats] :
       {std::pair(kLms, "pem der raw lms hss"), std::pair(kOneLevel, "pem der raw lms hss"),
        std::pair(kXmssMt, "pem der raw botan")}) {
    const Key key(set);
    for (const std::string_view format : absl::StrSplit(formats, ' ')) {
      EXPECT_EQ(ReadPublicKey(TheRegistry(), key.algorithm, key.File(format)).value(),
                key.public_key);
    }
  }
}

TEST(PublicKey, AResearchSetNeverGetsAnAsn1Identifier) {
  for (const Algorithm* algorithm : TheRegistry().All()) {
    if (algorithm->info().family->standard) continue;
    const Bytes key = Pattern(algorithm->info().public_key_size);
    EXPECT_TRUE(AsText(WritePublicKey(*algorithm, key, "pem").value())
                    .starts_with("-----BEGIN LEAFKEEP PUBLIC KEY "));
    for (const char* format : {"der", "botan", "lms", "hss"}) {
      EXPECT_TRUE(Refused(WritePublicKey(*algorithm, key, format), "Choose from pem, raw, c."));
    }
  }
}

TEST(PublicKey, TheCArrayHoldsTheRawKey) {
  const Key key(kLms);
  const std::string text(AsText(key.File("c")));
  const std::vector<std::string> parts = absl::StrSplit(text, absl::ByAnyChar("{}"));
  EXPECT_TRUE(parts[0].ends_with("const unsigned char public_key[56] = "));
  EXPECT_EQ(absl::StrReplaceAll(parts[1], {{"0x", ""}, {",", ""}, {" ", ""}, {"\n", ""}}),
            ToHex(key.public_key));
}

TEST(PublicKey, AKeyOfAnotherSetIsRefused) {
  const auto read = [](std::string_view set, View file) {
    return ReadPublicKey(TheRegistry(), **TheRegistry().Find(set), file);
  };
  const Key key(kXmssMt);
  EXPECT_TRUE(Refused(read(kResearch, key.File("pem")), "is for XMSSMT-SHA2_20/4_256"));
  EXPECT_TRUE(Refused(read("XMSS-SHA2_16_256", key.File("pem")), "is for XMSSMT"));
  EXPECT_TRUE(Refused(read("XMSSMT-SHA2_20/2_256", key.public_key), "first bytes name"));
  EXPECT_TRUE(Refused(read("HSS-SHA256_M32_H5_W4_L2", Key(kLms).File("pem")), "_L1, not"));
  EXPECT_TRUE(Refused(read(kLms, *FromHex("302a300506032b656e032100" + ToHex(Pattern(32)))),
                      "of type X25519"));
}

TEST(Verify, AStandardKeyTellsItsAlgorithm) {
  for (const std::string_view set :
       {kLms, kOneLevel, kXmssMt, std::string_view("HSS-SHAKE_M24_H5_W2_H5_W1_H5_W4_L3")}) {
    Key key(set);
    const Bytes signature = key.Sign(7, kMessage);
    for (const char* format : {"pem", "der", "raw"}) {
      EXPECT_TRUE(Verifies("", key.File(format), signature)) << set << " " << format;
      EXPECT_TRUE(Verifies(set, key.File(format), signature)) << set << " " << format;
    }
  }
  EXPECT_TRUE(Refused(ReadKeyAndSignature(TheRegistry(), "", Pattern(32), {}), "Add --algorithm"));
}

TEST(Verify, EverySpellingOfAKeyAndASignatureVerifies) {
  Key key(kResearch);
  const Bytes signature = key.Sign(7, kMessage);
  for (const Bytes& file : Spellings(std::string(AsText(key.File("pem"))))) {
    EXPECT_TRUE(Verifies("", file, signature)) << AsText(file);
  }
  for (const std::string& text :
       {Wrapped(ToHex(signature), 60), Wrapped(absl::Base64Escape(AsText(signature)), 76),
        std::string(AsText(Pem("SIGNATURE", signature)))}) {
    for (const Bytes& file : Spellings(text))
      EXPECT_TRUE(Verifies(kResearch, key.public_key, file));
  }
}

TEST(Verify, OneTreeIsBridgedUnlessTheNameAndTheKeyAgreeOnAForm) {
  Key lms(kLms);
  Key hss(kOneLevel);
  const Bytes bare = lms.Sign(3, kMessage);
  const Bytes counted = hss.Sign(3, kMessage);
  EXPECT_TRUE(Verifies("", lms.public_key, counted));
  EXPECT_TRUE(Verifies("", hss.public_key, bare));
  EXPECT_TRUE(Verifies(kLms, hss.public_key, counted));
  EXPECT_TRUE(Verifies(kOneLevel, lms.public_key, bare));
  EXPECT_FALSE(Verifies(kLms, lms.public_key, counted));
  EXPECT_FALSE(Verifies(kOneLevel, hss.public_key, bare));
}

TEST(Verify, MalformedBytesAreNotValidAndNoError) {
  Key key("HSS-SHA256_M32_H5_W4_L2");
  const Bytes signature = key.Sign(0, kMessage);
  const View whole = signature;
  for (const Bytes& file : {Bytes(), ToBytes(whole.first(60)),
                            ToBytes(whole.first(whole.size() - 1)), Concat({whole, AsView("\n")}),
                            Text("not a signature"), Text("-----BEGIN SIGNATURE-----")}) {
    EXPECT_FALSE(Verifies("", key.File("pem"), file));
    EXPECT_NE(ReadSignature(key.algorithm, file).value().note, "");
  }
  for (const Bytes& file : {Bytes(), Concat({key.public_key, Bytes(1)}), Bytes(60)}) {
    EXPECT_FALSE(Verifies(key.algorithm.info().name, file, signature));
  }
}

TEST(Verify, AMixUpIsNamed) {
  Key key(kXmssMt);
  const Bytes signature = key.Sign(0, kMessage);
  const auto read = [](View key_file, View signature_file) {
    return ReadKeyAndSignature(TheRegistry(), kXmssMt, key_file, signature_file);
  };
  for (const char* format : {"pem", "der", "raw"}) {
    EXPECT_TRUE(Refused(read(key.File("pem"), key.File(format)), "public key, not a signature"));
  }
  EXPECT_TRUE(Refused(read(Pattern(96), signature), "holds a private key"));
  for (const samples::PrivateKeyFile& sample : samples::PrivateKeyFiles(0)) {
    EXPECT_TRUE(Refused(ReadKeyAndSignature(TheRegistry(), sample.set, sample.file, signature),
                        "holds a private key"))
        << sample.format << " " << sample.set;
  }
  EXPECT_TRUE(Refused(ReadPrivateKey(TheRegistry(), "botan", "", key.File("pem")), "a public key"));
}

TEST(Verify, ASignatureMayBeALineOfOpenSsl) {
  Key key(kLms);
  const std::string hex = ToHex(key.Sign(1, kMessage));
  for (const std::string& line : {"LMS(a (1)= b.bin)= " + hex, hex + " *a.bin"}) {
    EXPECT_TRUE(Verifies("", key.public_key, Text(line + "\n")));
    EXPECT_TRUE(Verifies("", key.public_key, samples::AsUtf16(line + "\n")));
    EXPECT_FALSE(Verifies("", key.public_key, Text(absl::StrCat(line, "\n", line, "\n"))));
  }
}

TEST(Verify, ABareLmsKeyMayStandUnderTheHssIdentifier) {
  Key key(kLms);
  const Bytes der = Concat({*FromHex("304a300d060b2a864886f70d0109100311033900"), key.public_key});
  EXPECT_TRUE(Verifies("", der, key.Sign(1, kMessage)));
  EXPECT_TRUE(Verifies("", der, Key(kOneLevel).Sign(1, kMessage)));
}

TEST(Verify, AMessageMayFollowAnXmssSignatureOnly) {
  Key key(kXmssMt);
  const Bytes signature = key.Sign(2, kMessage);
  const Bytes file = Concat({signature, kMessage});
  // This raw key could also be one of XMSS.
  const KeyAndSignature read = FitToKeyFile(TheRegistry(), "", key.public_key, {file}, 3).value();
  EXPECT_EQ(read.algorithm, &key.algorithm);
  EXPECT_EQ(read.signature.bytes, signature);
  EXPECT_EQ(read.signature.message, ToBytes(kMessage));
  EXPECT_EQ(FitSignature(key.algorithm, {file}, 4).bytes, file);
  Key lms(kLms);
  EXPECT_FALSE(FitSignature(lms.algorithm, {Concat({lms.Sign(2, kMessage), kMessage})}, 3).message);
}

TEST(LastSignature, ComesOutOfAnImageOrFromBeforeItsMessage) {
  Key xmss(kXmssMt);
  Key lms(kLms);
  const Bytes signature = xmss.Sign(2, kMessage);
  const auto read = [&](View file) {
    return ReadLastSignature(xmss.algorithm, xmss.public_key, file);
  };
  EXPECT_EQ(read(Concat({signature, kMessage})).value(), signature);
  EXPECT_EQ(read(samples::WolfBootImage(signature)).value(), signature);
  EXPECT_EQ(
      ReadLastSignature(lms.algorithm, {}, samples::WolfBootImage(Key(kOneLevel).Sign(2, kMessage)))
          .value(),
      lms.Sign(2, kMessage));
  EXPECT_TRUE(Refused(read(Concat({signature, AsView("\n")})), "line end"));
  EXPECT_TRUE(Refused(read(samples::WolfBootImage(Pattern(64))), "header has no signature"));
  EXPECT_TRUE(
      Refused(read(View(samples::WolfBootImage(signature)).first(999)), "has no signature"));
  EXPECT_TRUE(Refused(read(View(signature).first(999)), "has 999 bytes"));
}

TEST(Digest, IsReadAsProgramsPrintIt) {
  const std::string hex = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  EXPECT_EQ(ToHex(DigestOf("sha256", AsView("abc")).value()), hex);  // FIPS 180's example.
  const auto read = [](std::string_view hash, const std::string& file) {
    return ReadDigest(hash, AsView(file), "the digest");
  };
  for (const std::string& file :
       {std::string(AsText(*FromHex(hex))), hex, hex + "  cafe\n", hex + "  -\r\n", hex + " *a b\n",
        "\\" + hex + "  a\\nb\n", "SHA2-256(stdin)= " + hex, "SHA256 (a) = " + hex}) {
    EXPECT_EQ(ToHex(read("SHA2-256", file).value()), hex) << file;
  }
  EXPECT_TRUE(Refused(read("sha256", "SHA3-256(a)= " + hex), "of SHA3-256"));
  EXPECT_TRUE(Refused(read("sha512", hex + "  a\n"), "has 32 bytes"));
  EXPECT_TRUE(Refused(read("sha512", hex), "could be 64 raw bytes"));
  EXPECT_FALSE(read("sha256", absl::StrCat(hex, "  a\n", hex, "  b\n")).ok());
}

TEST(PublicKey, APrehashIdentifierNamesItsSetAndItsHash) {
  // The last arc of each, from RFC 9909.
  for (const auto& [arc, set, hash] : {std::tuple("23", "SLH-DSA-SHA2-128s", "SHA2-256"),
                                       std::tuple("26", "SLH-DSA-SHA2-192f", "SHA2-512"),
                                       std::tuple("2a", "SLH-DSA-SHAKE-128f", "SHAKE-128"),
                                       std::tuple("2d", "SLH-DSA-SHAKE-256s", "SHAKE-256")}) {
    const Bytes raw = Pattern(TheRegistry().Find(set).value()->info().public_key_size);
    const Bytes der = Der(Tag::kSequence,
                          {*FromHex(absl::StrCat("300b06096086480165030403", arc)), DerBits(raw)});
    const PublicKey key = IdentifyPublicKey(TheRegistry(), "", der).value();
    EXPECT_EQ(key.algorithm->info().name, set);
    EXPECT_EQ(key.prehash, hash);
    EXPECT_EQ(WritePublicKey(*key.algorithm, key.bytes, "der", true).value(), der);
  }
}

TEST(PublicKey, OpenTitansLabelNamesTheSet) {
  const Bytes whole = Pattern(64);
  const Bytes secret = Pem("RAW:SLH_DSA_SHA2_128f PRIVATE KEY", whole);
  const PublicKey key =
      IdentifyPublicKey(TheRegistry(), "",
                        Pem("RAW:SLH_DSA_SHA2_128f PUBLIC KEY", View(whole).last(32)))
          .value();
  EXPECT_EQ(key.algorithm->info().name, "SLH-DSA-SHA2-128f");
  EXPECT_EQ(ReadPrivateKey(TheRegistry(), "seed", "", secret).value().public_key, key.bytes);
  EXPECT_TRUE(Refused(IdentifyPublicKey(TheRegistry(), "", secret), "holds a private key"));
}

TEST(PublicKey, ARawKeyOfTwoPossibleSetsNeedsItsName) {
  const Key key(kXmssMt);
  EXPECT_TRUE(Refused(IdentifyPublicKey(TheRegistry(), "", key.public_key), "Add --algorithm"));
  EXPECT_EQ(IdentifyPublicKey(TheRegistry(), kXmssMt, key.public_key).value().bytes,
            key.public_key);
}

TEST(PrivateKey, TheWholeKeyOfFips205ServesAsASeed) {
  const auto read = [](View file) {
    return ReadPrivateKey(TheRegistry(), "seed", "SLH-DSA-SHA2-128f", file);
  };
  const Bytes whole = Pattern(64);
  const View seed = View(whole).first(48);
  for (const Bytes& file : {whole, Text(ToHex(whole))}) {
    EXPECT_EQ(ToBytes(read(file).value().secret.view()), ToBytes(seed));
    EXPECT_EQ(read(file).value().public_key, ToBytes(View(whole).last(32)));
  }
  // In base64, the seed has the size of the whole key.
  EXPECT_EQ(ToBytes(read(Text(absl::Base64Escape(AsText(seed)))).value().secret.view()),
            ToBytes(seed));
  EXPECT_TRUE(Refused(read(Pattern(63)), "The 64 bytes"));
}

TEST(PrivateKey, APyhsslmsKeyNeverSharesATopLeafWithItsOldSelf) {
  const auto read = [](uint32_t next_leaf) {
    const auto samples = samples::PrivateKeyFiles(next_leaf);
    const auto two_levels = std::ranges::find_if(samples, [](const auto& sample) {
      return sample.format == "pyhsslms" && sample.set.ends_with("_L2");
    });
    return ReadPrivateKey(TheRegistry(), "pyhsslms", "", two_levels->file);
  };
  EXPECT_EQ(read(0).value().first_fresh_leaf, 32);  // Making the key spent top leaf 0.
  EXPECT_EQ(read(33).value().first_fresh_leaf, 64);
  EXPECT_TRUE(Refused(read(1000), "every leaf of its top tree"));
  const Bytes older =
      Concat({*FromHex("00000002000003fd0000000500000003"), Pattern(48), *FromHex("00000003")});
  EXPECT_EQ(ReadPrivateKey(TheRegistry(), "pyhsslms", "", older).value().first_fresh_leaf, 96);
}

absl::StatusOr<PrivateKey> Import(const samples::PrivateKeyFile& sample, View file) {
  return ReadPrivateKey(TheRegistry(), sample.format,
                        sample.format == "xmss-reference" ? sample.set : "", file);
}

TEST(PrivateKey, EachLayoutYieldsItsFields) {
  for (const samples::PrivateKeyFile& sample : samples::PrivateKeyFiles(7)) {
    SCOPED_TRACE(sample.format + " " + sample.set);
    const absl::StatusOr<PrivateKey> key = Import(sample, sample.file);
    ASSERT_TRUE(key.ok()) << key.status();
    EXPECT_EQ(key->algorithm->info().name, sample.set);
    EXPECT_EQ(ToBytes(key->secret.view()), Pattern(key->algorithm->info().secret_size));
    EXPECT_EQ(key->next_leaf, 7);
    EXPECT_EQ(key->public_key, sample.public_key);
    EXPECT_EQ(key->leaf_limit, sample.leaf_limit);

    EXPECT_TRUE(Refused(CheckNextLeaf(*key, 6), "below 7 are spent"));
    EXPECT_TRUE(CheckNextLeaf(*key, 9).ok());
    EXPECT_EQ(CheckNextLeaf(*key, 10).ok(), !sample.leaf_limit.has_value());
    EXPECT_TRUE(
        Refused(ReadPrivateKey(TheRegistry(), sample.format, "XMSS-SHA2_20_256", sample.file),
                "--algorithm says"));
    EXPECT_FALSE(Import(sample, View(sample.file).first(sample.file.size() / 2)).ok());
  }
}

TEST(PrivateKey, ASpentKeyOrShardIsRefused) {
  for (const samples::PrivateKeyFile& sample : samples::PrivateKeyFiles(10)) {
    EXPECT_EQ(Import(sample, sample.file).ok(), !sample.leaf_limit.has_value());
  }
  for (const samples::PrivateKeyFile& sample : samples::PrivateKeyFiles(1024)) {
    if (sample.set.starts_with("XMSSMT") && !sample.leaf_limit.has_value()) continue;
    EXPECT_TRUE(Refused(Import(sample, sample.file), "no leaf left")) << sample.format;
  }
  EXPECT_TRUE(Refused(ReadPrivateKey(TheRegistry(), "hash-sigs", "", Bytes(64, 0xff)), "no leaf"));
}

TEST(PrivateKey, AFileIsReadOnlyAsItsOwnFormat) {
  for (const samples::PrivateKeyFile& sample : samples::PrivateKeyFiles(7)) {
    for (const std::string_view format : kPrivateKeyFormats) {
      if (sample.format == "hash-sigs" && format == "wolfboot") continue;  // wolfSSL's is the same.
      EXPECT_EQ(ReadPrivateKey(TheRegistry(), format, sample.set, sample.file).ok(),
                format == sample.format)
          << sample.format << " " << sample.set << " as " << format;
    }
  }
}

Bytes Hex(std::string_view hex) { return FromHex(hex).value(); }

TEST(PrivateKey, ThePublicKeyDecidesTheLayoutsOfLiboqsAndWolfSsl) {
  const Bytes lms = Pattern(48);
  const auto lms_key = [&](std::string_view head) {
    return Concat({Hex(head), View(lms).last(16), Bytes(32, 7)});
  };
  const Bytes xmss = Pattern(96);
  const Bytes root_and_seed = Concat({Bytes(32, 7), View(xmss).last(32)});
  const Bytes fields = Concat({View(xmss).first(64), root_and_seed, Bytes(900)});
  const struct {
    std::string_view set, format;
    Bytes file, public_key;
  } kCases[] = {
      {"HSS-SHA256_M32_H5_W8_L1", "hash-sigs",
       Concat({Hex("000000000000000354ffffffffffffff"), lms, Bytes(10916, 0x80)}),
       lms_key("000000010000000500000004")},
      {"HSS-SHAKE_M32_H5_W4_L1", "wolfboot", Concat({Hex("0000000000000003fbffffffffffffff"), lms}),
       lms_key("000000010000000f0000000b")},
      {"HSS-SHAKE_M32_H10_W1_H15_W8_L2", "hash-sigs",
       Concat({Hex("0000000000000003091cffffffffffff"), lms}), lms_key("000000020000001000000009")},
      {"XMSS-SHA2_10_256", "wolfboot", Concat({Hex("00000003"), fields}),
       Concat({Hex("00000001"), root_and_seed})},
      {"XMSSMT-SHA2_20/2_256", "wolfboot", Concat({Hex("000003"), fields}),
       Concat({Hex("00000001"), root_and_seed})},
      {"XMSS-SHA2_16_256", "xmss-reference", Concat({Hex("0000000200000003"), fields}),
       Concat({Hex("00000002"), root_and_seed})},
      {"XMSSMT-SHA2_20/4_256", "xmss-reference", Concat({Hex("00000002000003"), fields}),
       Concat({Hex("00000002"), root_and_seed})},
  };
  for (const auto& one : kCases) {
    for (const std::string_view format : {one.format, std::string_view()}) {
      for (const std::string_view set : {one.set, std::string_view()}) {
        SCOPED_TRACE(absl::StrCat(one.set, " as '", format, "' and '", set, "'"));
        const auto key = ReadPrivateKey(TheRegistry(), format, set, one.file, one.public_key);
        ASSERT_TRUE(key.ok()) << key.status();
        EXPECT_EQ(key->algorithm->info().name, one.set);
        EXPECT_EQ(ToBytes(key->secret.view()), Pattern(key->secret.size()));
        EXPECT_EQ(key->next_leaf, 3);
        Bytes other = one.public_key;
        other[20] ^= 1;
        EXPECT_FALSE(ReadPrivateKey(TheRegistry(), format, set, one.file, other).ok());
      }
    }
    EXPECT_TRUE(Refused(ReadPrivateKey(TheRegistry(), "", one.set, one.file), "Add --format"));
  }
}

TEST(PrivateKey, ImgtoolsAndOpenTitansLabelsNameTheirLayouts) {
  const Key lms(kLms);
  const Bytes imgtool = Pem("MCUBOOT LMS PRIVATE KEY",
                            Concat({Hex("0000000500000003"), Pattern(48), Hex("00000009")}));
  const Bytes its_public = Pem("MCUBOOT LMS PUBLIC KEY", lms.public_key);
  const PrivateKey read = ReadPrivateKey(TheRegistry(), "", "", imgtool, its_public).value();
  EXPECT_EQ(read.algorithm, &lms.algorithm);
  EXPECT_EQ(read.next_leaf, 9);
  EXPECT_EQ(IdentifyPublicKey(TheRegistry(), "", its_public).value().algorithm, &lms.algorithm);

  const Bytes whole = Pattern(64);
  const View key = View(whole).last(32);
  const std::string label = "RAW:SPHINCS+_SHA2_128s_simple ";
  EXPECT_EQ(IdentifyPublicKey(TheRegistry(), "", Pem(label + "PUBLIC KEY", key))
                .value()
                .algorithm->info()
                .name,
            "SLH-DSA-SHA2-128s");
  for (const Bytes& file :
       {Pem(label + "PRIVATE KEY", Concat({key, whole})), Concat({key, whole})}) {
    const PrivateKey spx = ReadPrivateKey(TheRegistry(), "seed", "SLH-DSA-SHA2-128s", file).value();
    EXPECT_TRUE(Equal(spx.secret.view(), View(whole).first(48)) && Equal(spx.public_key, key));
  }
  EXPECT_TRUE(Refused(
      ReadPrivateKey(TheRegistry(), "seed", "SLH-DSA-SHA2-128s", Concat({whole, Bytes(32)})),
      "differ"));
}

TEST(Companions, ARawKeyMustBeAnUncompressedPointOfItsCurve) {
  constexpr std::string_view kCause = "not an uncompressed point";
  for (const std::string_view set : {"ECDSA-P256-SHA256", "ECDSA-P384-SHA384"}) {
    Key key(set);
    Bytes damaged = key.public_key;
    damaged.back() ^= 1;
    Bytes hybrid = key.public_key;  // X9.62 has this form, and RFC 5480 forbids it.
    hybrid.front() = 6 + hybrid.back() % 2;
    const Bytes signature = key.Sign(0, kMessage);
    for (const Bytes& raw : {damaged, hybrid}) {
      EXPECT_TRUE(Refused(ReadPublicKey(TheRegistry(), key.algorithm, raw), kCause));
      EXPECT_TRUE(Refused(WritePublicKey(key.algorithm, raw, "pem"), kCause));
      const auto read = ReadKeyAndSignature(TheRegistry(), set, raw, signature).value();
      EXPECT_TRUE(absl::StrContains(read.signature.note, kCause));
    }
  }
}

TEST(Companions, APrivateKeyWhosePointIsAtInfinityIsRefused) {
  // SEC 1: the version, the secret, the curve P-256, and a lone zero as the public key.
  const Bytes file = Concat(
      {*FromHex("30370201010420"), Pattern(32), *FromHex("a00a06082a8648ce3d030107a10403020000")});
  EXPECT_TRUE(Refused(ReadPrivateKey(TheRegistry(), "pkcs8", "", file), "damaged"));
}

}  // namespace
}  // namespace leafkeep::formats
