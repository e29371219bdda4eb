// Known answers that need no folder of vectors: those of the self-test, and more hashes, encodings
// and whole trees. Each comes from another implementation.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "core/schemes/self_test.h"

namespace leafkeep {
namespace {

using ::testing::HasSubstr;

constexpr KnownAnswer kAnswers[] = {
    {"XMSS-SHA2_10_256",
     "431259d96d12db935724158d3f1b1fd241527ac36a98c87c3fc3d9dc93aef8ac223db204fb1377f4802513b6"
     "11af9a44a10534797fc164e0edef7e60baf81c45cff597e740966cdb505f119b04e9a7f84a0c24c90993bdc2"
     "88e632ba5e232f79",
     341, "cd", "a284fabd0214f9be128a36d20a8bb347"},
    {"XMSSMT-SHA2_20/4_512",
     "d188f4f456fb32ed48742f28af067b8e3855b46a828d1eb2ea1dd8e6ba02797135aa942c7a404f3bddf54e45"
     "cc37a817c9e26dd913a49c8065b0cd049496143874071d0d8b8f7dd9b8ed97f3fd686b6a194c2ecebeca1f8e"
     "1e3d1bc719e507f881609beeabeee6e68b952e75c560ebe0ba1d375d338aa56caea6d800ea74f58aad360587"
     "d146f4059464d8c81adbe289a7733f43ff9f305eda8dfc0716df362b74b54de154d87d0e947d78a79766a91e"
     "c7583f6e1edc742df6b37285f490cd5c",
     32,
     "984742126d72c785cc4fa4182ed64b6795f3d18e78374c3416943f13b770803c98a068b1f4f64fbe921c14c9"
     "fc9de9de34b6d0d4ceb72b",
     "afbe3017417d8c09c9cc14cdccaa3a60"},
    {"XMSSMT-SHAKE_40/8_256",
     "1a5dc8e04c256f3fdb4ad554a4deaae881b2ffaea623eff5798b36fcd52bfa405e73f7663213fe832cd7bded"
     "1431f5c5daaa87fa4985d969bd7ac2e29b0de49a62dbd0132dbf3865c5e10288aadb3543cf1e8b376aea5fd0"
     "2dfe53b665ce9b9f",
     278141731896, "f73925d4fe472f1a7cbbdf83d0ca2234a9a18776f82d888e2e1679d4833bb680c0",
     "e16cc89ef701fc68a17a13cdf1f80711"},
    {"XMSSMT-SHAKE_20/4_512",
     "b9730e19bd911daee1f68a1a15c58793e174d69579aae7f265666eaadb3a5b22dc9219e0a05be0c6f9dd9fdb"
     "86a7094d6303818ac87c836e2ec7653ad7c5fcadafefcdfc12acf12359887d46b85e3a180246c32455e1b486"
     "e3208f48fa3fabf5d38201513a4f70e49633af455919e20cf369f8d50f69c53985b0e2aa19a37c918a8592bc"
     "d9902e2e16ac057caf4e89b57af5e522ef94e0cebcb5bda109d586fcd0a1a5966dd25c4cc1da38167e536d02"
     "62dcef6728791b51bc72efbfa80fb6df",
     32, "1e", "79bd645ea9a31e8ec64044250f141fa4"},
    {"XMSSMT-SHAKE256_20/4_256",
     "a604cbe0337e40c71c9c3355c0994b6b45fab062f175ee1aaff9e6b3eef13ff243957d6dd47e6cd91a0534d3"
     "cbf178c4e23e2dfadefad27fc66f73b9d8271ba9af2b12a8d6ee7faadf3fe36c661468cf57b3c81b996cbd47"
     "594fbaac6a997eff",
     31, "e4", "2e5930ef6982db85e2bf80fb4274eb31"},
    {"XMSSMT-SHA2_60/12_256",
     "555064574059545ba356b3bbcfa13a6d24d62aa157a772de69f7b981b520eb460f3491cdba97eabdfa4f3a65"
     "92112290f9f8e55294beb9da3c757e5f781ae4732d57ddcc6d46045b81cf47a6df5a1d8edf73d6f3319d992d"
     "2c5746898852d052",
     5124095576030430, "b9f36a8e5f0a56f6ce6d1baa5b892ab8a6c228a087d9360764ee2cbf62eb271b1b",
     "800de604ac9fadf77ea609e89dc0a500"},
    {"XMSSMT-i-SHA2_20/4_256",
     "b8f4c7f975701d52797efa6c5dfb0424500326029f3a1d6173351a93eeaed53419dc64eda2d0026977b8e328"
     "ad626cf406c0ede2fbf0e6ffdd6068da03c238d5ccfe8d4e189af1492f2277c0e5d2651feb3f6430caff70d1"
     "27adf8b7cd6e8076",
     31, "36a23b1f0f5f2fac", "a0711335a9bac011f09852d1a2f14ee5"},
    {"XMSSMT-i-SHA2_20/4_512",
     "766aacd04cc5dce3b42320c47fa8cb93d9c3204347b00af74c3ad27a839b6ec306913ec7bc327fad70b60532"
     "044a2e8af2902725e1b2cb9853f06ae5f48abc87253a1cee6fb16acffdb2922fb8dd85235996f8957a896510"
     "510ed7337a7c5bb366bc1472cc1f18b20f5ee21efe61c633c0780763a91b16b32ae2956f8444bdc448f6827c"
     "a1fafa73a21767a136b278b4b43746dc42a0965a1e4f88635f242f27f96cedaf5f488d8be71282a0a6e9f65a"
     "d2959d2ef923805523a4bdb7b915807d",
     32,
     "a8fa3bf517bf1d7a9f91eae07faa251bb1bb30ef02660796dd99d2ae2bfbf2592630e8225a83631e1681b16c"
     "deda6edef50131d0f592f1",
     "d237be9a241c0846adcb4a25dea2876e"},
    {"K-XMSS-LSH_10_256", "", 3, "0f7da7c324a41f07", "5dee12686132463071e4dc8453ae8684"},
    {"LMS-SHA256_M32_H5_W1",
     "942c46033722d2ffabb669783f8fd1eb3f9603fd94a46bd05ba1014c827efc4332c701d9d6dec33235c0f985"
     "c9df6157",
     31, "a0", "eeb95739a19124475df4c534da9875b2"},
    {"LMS-SHA256_M24_H5_W8",
     "00901cdda746626d18793d5db1d8e0ca519c01057a8fa34e7e19dbeb58edaf73afb819b8fdabe173", 16, "5afb",
     "1096e412773766d39f7f5c99c47b2032"},
    {"LMS-SHAKE_M32_H5_W4",
     "f516d0f872a65663caa58671c15c0130275b579f98e740e5988f46c74e85d22485cef6c1855924e58734edbe"
     "97a25885",
     31,
     "5245c9cdd26de83565f65ab85852d24614037fcf6fbf741b72cc1ac705dac712dcceed253ecdf1540e53c065"
     "875f6a21fcfd558add019898f76da153b9bf97d979ea",
     "45b0330989f80241c339ce2e4da910e4"},
    {"HSS-SHA256_M32_H5_W8_L3",
     "dacd9acb450cb0baad0e7acdcd3b37ad1d16df20e1ca36c039fdaf1d437bc70ca37b0b263584455f8e015956"
     "1363d305",
     1023, "e9", "041927db0e828a9a1878caeadbe64205"},
    {"K2SN-MSS_10", "", 682, "291f399416b157e8747c0a5231c72b8aed01f925c5f4dc8dc1ad6f0fda8f465349",
     "ac97df96d7b3b2edc582e9a4935fbba4"},
    {"PRUNE-HORST-S-OCTOPUS",
     "b07e91a3719ab09ad2d417c4a6bbd20515dd3714d329d5bfde21272abd44ff393a81b8337172a8f1ef4f136e"
     "6bd4a6adbad88d96a42b809d4ac57c56a7da3d9c",
     0, "", "bd4373cd0fba645f35e72ae6ce41977a"},
    {"PRUNE-HORST-M",
     "55c05495543b65661440f928f8fc37eeb275f239caf3025dc824b3511a46e8da2136329c10f8fcf7103821e3"
     "235208b6898871748cda3757593e294366fe3711",
     0, "", "d3c0110b423c35c9526ce1cf3bbd5579"},
    {"SLH-DSA-SHA2-128s",
     "bbf0356f4268557b77917bb9fd88391969524589d5fc87d8ce69347f9a2ced77d7a724d478f663b433689a39"
     "4be6a4f8",
     0, "", "c10e3c0cf93a923d85d9d94a7a406714"},
    {"SLH-DSA-SHAKE-128f",
     "c6a3caf9e79914c1bf11a384c763782e3fcd4c1921a76632e7baebbc24d425d5087c763a4d8b6f20e38816f9"
     "bd2d8ca0",
     0, "", "b35a1672a07e883e9572b71dc0316ca5"},
    {"SPHINCS-A-SHA2-128s", "", 0, "", "b7ec2c8dc8854db76a9a4fc712ce5a3a"},
    {"SPHINCS-A-SHAKE-128f", "", 0, "", "9661f161348d42335695282ce4cf8509"},
    {"SPHINCS-A-SHA2-256f", "", 0, "", "f6b180e95e3f83c5ed43a2f7a5e30c16"},
    {"K-SPHINCS-CHAM-256f", "", 0, "", "e9e77cccfba8710811a1f3139d76b91c"},
    {"K-SPHINCS-LEA-256f", "", 0, "", "77ecb1713282633feb084e7362d97277"},
};

constexpr const char* kMasks[] = {"auto", "avx2", "portable"};

TEST(KnownAnswerTest, EveryKernelMakesTheSameKeysAndSignatures) {
  std::set<std::pair<const KnownAnswer*, std::string>> checked;
  for (const char* mask : kMasks) {
    const Registry registry(*Cpu::Masked(mask));
    for (const KnownAnswer& answer : kAnswers) {
      const std::string& kernel = registry.Find(answer.algorithm).value()->info().kernel;
      if (!checked.emplace(&answer, kernel).second) continue;
      EXPECT_EQ(CheckKnownAnswer(registry, answer), absl::OkStatus());
    }
  }
}

TEST(SelfTestTest, PassesUnderEveryMask) {
  for (const char* mask : kMasks) {
    EXPECT_EQ(SelfTest(Registry(*Cpu::Masked(mask))), absl::OkStatus());
  }
}

TEST(SelfTestTest, CoversEveryFamilyAndKernel) {
  const auto note = [](const AlgorithmInfo& info, std::set<std::string_view>& seen) {
    seen.insert(info.family->name);
    for (const std::string_view kernel : absl::StrSplit(info.kernel, absl::ByAnyChar("+, "))) {
      seen.insert(kernel);
    }
  };
  const Registry registry(Cpu::Detect());
  std::set<std::string_view> offered;
  std::set<std::string_view> tested;
  for (const Algorithm* algorithm : registry.All()) note(algorithm->info(), offered);
  for (const KnownAnswer& answer : SelfTestAnswers()) {
    note(registry.Find(answer.algorithm).value()->info(), tested);
  }
  EXPECT_THAT(tested, testing::ContainerEq(offered));
}

TEST(SelfTestTest, AWrongAnswerFailsAndNamesTheAlgorithm) {
  const Registry registry(Cpu::Detect());
  for (KnownAnswer answer : SelfTestAnswers()) {
    answer.message = "0badf00d";
    const absl::Status status = CheckKnownAnswer(registry, answer);
    EXPECT_EQ(ReasonOf(status), Reason::kSelfCheckFailed);
    EXPECT_THAT(status.message(), HasSubstr(answer.algorithm));
  }
}

}  // namespace
}  // namespace leafkeep
