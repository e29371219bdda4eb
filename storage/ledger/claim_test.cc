#include "storage/ledger/claim.h"

#include <gtest/gtest.h>

#include <set>

#include "tests/harness/sample_version.h"

namespace leafkeep {
namespace {

absl::StatusOr<Claim> ClaimOf(std::string_view algorithm, const SpendRequest& request) {
  return Claim::For(*SampleVersion(algorithm), request);
}

constexpr std::string_view kLms = "LMS-SHA256_M32_H5_W4", kSlhDsa = "SLH-DSA-SHA2-128f";

TEST(Claim, RecordsTheSha256OfTheMessage) {
  const Claim claim = ClaimOf(kLms, {.message = {'a', 'b', 'c'}}).value();
  EXPECT_EQ(ToHex(claim.digest),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_FALSE(claim.has_id);
}

TEST(Claim, AnIdBelongsToItsCaller) {
  const auto retry_key = [](const char* caller, const char* id) {
    return ClaimOf(kLms, {.caller = caller, .request_id = id}).value().retry.current;
  };
  EXPECT_EQ(retry_key("a", "bc"), retry_key("a", "bc"));
  EXPECT_NE(retry_key("a", "bc"), retry_key("b", "bc"));
  EXPECT_NE(retry_key("a", "bc"), retry_key("ab", "c"));
}

// From Python's hashlib, by docs/formats/storage.md.
TEST(Claim, TheItemsOfABatchAreNeighboursAndKeepTheirFormerKeys) {
  EXPECT_EQ(ToHex(RetryKeysOf("a", "job/1").current), "b27dacce32ec58a5ef1a3e2d2efb2200");
  EXPECT_EQ(ToHex(RetryKeysOf("a", "job/256").current), "b27dacce32ec58a5ef1a3e2d2efb22ff");
  EXPECT_EQ(ToHex(RetryKeysOf("a", "job/1").former), "a17c1164abac9b32173b6e2d66649854");
  std::set<Bytes> keys;
  for (const char* id : {"job/1", "job/01", "job/+1", "job/ 1", "job/1 ", "job/0", "job/257",
                         "job/", "job", "1", "/1", "1/1", "job/1/1", "job//1"}) {
    EXPECT_TRUE(keys.insert(RetryKeysOf("a", id).current).second) << id;
  }
}

TEST(Claim, AFewTimeMessageIsItsOwnId) {
  const Claim claim = ClaimOf("PRUNE-HORST-S", {.message = {1}, .request_id = "ignored"}).value();
  EXPECT_TRUE(Equal(claim.retry.current, claim.digest));
}

TEST(Claim, RefusesWhatWouldFailOnceTheLeafIsSpent) {
  const auto refused = [](std::string_view algorithm, const SpendRequest& request) {
    return ReasonOf(ClaimOf(algorithm, request).status()) == Reason::kBadRequest;
  };
  EXPECT_TRUE(refused(kLms, {.context = {1}}));
  EXPECT_TRUE(refused(kLms, {.stream_digest = Bytes(31)}));
  EXPECT_TRUE(refused(kLms, {.request_id = std::string(129, 'i')}));
  EXPECT_FALSE(refused(kLms, {.request_id = std::string(128, 'i')}));
  EXPECT_TRUE(refused(kLms, {.max_signature_size = 1000}));
  EXPECT_TRUE(refused(kSlhDsa, {.stream_digest = Bytes(32)}));
  EXPECT_TRUE(refused(kSlhDsa, {.message = Bytes(31), .prehash = "SHA2-256"}));
}

}  // namespace
}  // namespace leafkeep
