// An import shares no one-time key with the old signer, and a failed one costs nothing.

#include "tests/custody/custody_fixture.h"
#include "tests/harness/gates.h"
#include "tests/harness/old_signer.h"

namespace leafkeep::harness {
namespace {

constexpr std::string_view kTenFive = "HSS-SHA256_M32_H10_W2_H5_W2_L2";
constexpr std::string_view kTenTen = "HSS-SHA256_M32_H10_W2_L2";

absl::StatusOr<v1::KeyVersion> Finish(Client& client, const v1::ImportKeyRequest& request) {
  RETURN_IF_ERROR(client.ImportKey(request).status());
  return client.WaitForKey(request.key());
}

uint64_t AdvanceTo(Client& client, std::string_view key, uint64_t leaf) {
  return Must(client.AdvanceKeyVersion(Proto("key: '", key, "' next_leaf: ", leaf)))
      .key_version()
      .next_leaf();
}

TEST_P(EitherWitness, PartUsedSeedIsRefusedUnlessSomethingShowsItsLevels) {
  Replica& replica = Start();
  const OldSigner old(kTenFive, 'a');  // By leaf 100 it has used top leaves 0 to 3.
  const auto refusal = Finish(replica, old.ImportAs("k", kTenTen, 100));
  ASSERT_TRUE(Refused(Reason::kBadRequest, refusal));
  EXPECT_TRUE(Mentions(refusal.status().message(), "last signature"));
  EXPECT_EQ(Must(Finish(replica, old.ImportAs("k", kTenFive, 100))).next_leaf(), 4 * 32);

  v1::ImportKeyRequest from_file = OldSigner(kTenTen, 'b').ImportAs("file", kTenTen, 100);
  from_file.set_levels_known(true);
  EXPECT_EQ(Must(Finish(replica, from_file)).next_leaf(), 1024);
  const OldSigner proven(kTenTen, 'c');
  v1::ImportKeyRequest with_signature = proven.ImportAs("signature", kTenTen, 100);
  with_signature.set_last_signature(proven.Sign(99));
  EXPECT_EQ(Must(Finish(replica, with_signature)).next_leaf(), 100);
  EXPECT_EQ(Must(Import(replica, "unused", kTenTen, 0, 'd')).next_leaf(), 0);

  // The public key of XMSS^MT does name its levels.
  constexpr std::string_view kTwoLayers = "XMSSMT-SHA2_20/2_256";
  EXPECT_TRUE(Refused(Reason::kBadRequest, Import(replica, "mt", kTwoLayers, 100, 'e')));
  const auto with_key = Finish(replica, OldSigner(kTwoLayers, 'e').ImportAs("mt", kTwoLayers, 100));
  EXPECT_EQ(Must(with_key).next_leaf(), 1024);
}

TEST_P(EitherWitness, AdvanceRoundsUpOnlyWhereAnotherSignerMadeOtherTrees) {
  Replica& replica = Start();
  ASSERT_EQ(Must(Import(replica, "k", kHss, 7)).next_leaf(), 1024);
  EXPECT_EQ(AdvanceTo(replica, "k", 3000), 3072);
  EXPECT_EQ(AdvanceTo(replica, "k", 3000), 3072);  // As a retry would.
  EXPECT_EQ(SignNew(replica, 1), Range(3072, 1));
  EXPECT_EQ(AdvanceTo(replica, "k", 3073), 3073);
  EXPECT_EQ(Version(replica).advance_step(), 1024);
  ExpectSoundLedger(replica);

  Must(replica.CreateAndWait("made", kHss));
  Must(Import(replica, "unused", kHss, 0, 'u'));
  const OldSigner old(kHss, 'p');
  v1::ImportKeyRequest proven = old.ImportAs("proven", kHss, 7);
  proven.set_last_signature(old.Sign(6));
  Must(Finish(replica, proven));
  for (const char* key : {"made", "unused", "proven"})
    EXPECT_EQ(AdvanceTo(replica, key, 3000), 3000);
}

TEST_P(EitherWitness, ShardEndsAtAWholeTopLeafUnlessALastSignatureMatched) {
  Replica& replica = Start();
  const auto shard = [&](char fill, uint64_t first, uint64_t end, bool with_signature) {
    const OldSigner old(kHss, fill);
    v1::ImportKeyRequest request = old.ImportAs(std::string(1, fill), kHss, first);
    request.set_leaf_limit(end);
    if (with_signature) request.set_last_signature(old.Sign(first - 1));
    return Finish(replica, request);
  };
  EXPECT_EQ(Must(shard('a', 0, 2500, false)).capacity(), 2048);
  EXPECT_EQ(Must(shard('b', 10, 2500, false)).remaining(), 1024);
  EXPECT_TRUE(Refused(Reason::kBadRequest, shard('c', 10, 2000, false)));
  EXPECT_EQ(Must(shard('c', 10, 2000, true)).remaining(), 1990);
}

TEST_P(EitherWitness, ImportUnderTheWrongAlgorithmCostsNothing) {
  Replica& replica = Start();
  const OldSigner old(kLms1024, 'a');
  // As HSS it would start at leaf 1,024, and as the small set it would end at 32.
  for (const std::string_view wrong : {kHss, kLms32}) {
    v1::ImportKeyRequest request = old.ImportAs("k", wrong, 10);
    request.mutable_public_key()->resize(Must(FindAlgorithm(wrong))->info().public_key_size);
    EXPECT_TRUE(Mentions(Finish(replica, request).status().message(), "given public key"));
  }
  const v1::KeyVersion version = Must(Finish(replica, old.ImportAs("k", kLms1024, 10)));
  EXPECT_EQ(version.version(), 1);
  EXPECT_EQ(version.remaining(), 1014);
  EXPECT_EQ(SignNew(replica, 1), Range(10, 1));
  replica.Relaunch();
  EXPECT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 0);
}

TEST_P(EitherWitness, PendingImportThatWasDestroyedStaysDeadButCanBeImportedAgain) {
  Replica& replica = Start();
  Gates gates(stores_.database);
  gates.HoldGeneration(true);
  const v1::ImportKeyRequest request = OldSigner(kLms32, 'a').ImportAs("k", kLms32, 3);
  Must(replica.ImportKey(request));
  const std::string pending = Dump(stores_.database);
  Must(replica.DestroyKeyVersion(Proto("key: 'k'")));
  gates.HoldGeneration(false);

  for (const uint64_t leaf : {3, 4}) {
    Restore(stores_.database, pending);
    ASSERT_TRUE(Mentions(replica.WaitForKey("k").status().message(), "abandoned"));
    EXPECT_EQ(SqlNumber(stores_.database, "SELECT length(wrapped_secret) FROM key_version"), 0);
    ASSERT_TRUE(Ok(Finish(replica, request)));
    EXPECT_EQ(SignNew(replica, 1), Range(leaf, 1));
  }
}

TEST_F(CustodyTest, PendingImportWhoseCounterWasWoundBackIsNotGenerated) {
  Replica& replica = Start();
  Gates gates(stores_.database);
  gates.HoldGeneration(true);
  Must(replica.ImportKey(OldSigner(kLms32, 'a').ImportAs("k", kLms32, 3)));
  Sql(stores_.database, "UPDATE key_version SET next_leaf = 0; DELETE FROM ledger");
  gates.HoldGeneration(false);
  EXPECT_TRUE(replica.WaitForLog("state_corrupt"));
  EXPECT_FALSE(TrySign(replica).ok());
}

}  // namespace
}  // namespace leafkeep::harness
