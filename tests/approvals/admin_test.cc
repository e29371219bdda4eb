// Which administrative calls need approval, and that each approval serves one exact act.

#include "tests/approvals/fixture.h"
#include "tests/harness/old_signer.h"

namespace leafkeep::harness {
namespace {

class Admin : public TwoReplicas {
 protected:
  Client& ops() { return As("ops"); }

  // The call is refused and changes nothing, goes through once approved, and can then be repeated.
  template <typename Call>
  void ExpectGuarded(Call call, std::string_view act) {
    const std::string before = Must(ops().GetKey(Proto("key: 'fw'"))).SerializeAsString();
    const std::string id = Asked(call());
    EXPECT_EQ(Must(ops().GetKey(Proto("key: 'fw'"))).SerializeAsString(), before);
    EXPECT_EQ(Show(id).method() + " " + Show(id).detail(), act);
    EXPECT_EQ(Grant("ops", id), "NOT_ALLOWED");
    Approve(id);
    EXPECT_EQ(Result(call()), "OK");
    EXPECT_EQ(Events().back().approval_id(), id);
    EXPECT_EQ(ListOf(Events().back().approvers()), (Strings{"first", "second"}));
    EXPECT_EQ(Result(call()), "OK");
  }

  void Rotate() {
    Must(ops().CreateKeyVersion(Proto("key: 'fw'")));
    Must(ops().WaitForKey("fw"));
  }
  uint32_t Primary() { return Must(ops().GetKey(Proto("key: 'fw'"))).key().primary_version(); }
};

TEST_F(Admin, WhatCannotBeUndoneOrChangesTheSigningKeyNeedsApproval) {
  const Proto first("key: 'fw' version: 1");
  Rotate();
  ExpectGuarded([&] { return ops().AdvanceKeyVersion(Proto("key: 'fw' next_leaf: 5")); },
                "AdvanceKeyVersion next_leaf=5");
  ExpectGuarded([&] { return ops().UpdateKey(Proto("key: 'fw' settings { max_signatures: 20 }")); },
                "UpdateKey max_signatures=20");
  ExpectGuarded([&] { return ops().UpdateKey(Proto("key: 'fw' settings { auto_promote: true }")); },
                "UpdateKey auto_promote=true");
  const std::string next = Must(ops().GetPublicKey(Proto("key: 'fw' version: 2"))).public_key();
  ExpectGuarded([&] { return ops().PromoteKeyVersion(Proto("key: 'fw'")); },
                "PromoteKeyVersion public_key_sha256=" + ToHex(AsView(Sha256Of(next))));
  Must(ops().DisableKeyVersion(first));
  ExpectGuarded([&] { return ops().EnableKeyVersion(first); }, "EnableKeyVersion ");
  Must(ops().DisableKeyVersion(first));
  Asked(ops().EnableKeyVersion(first));
  ExpectGuarded([&] { return ops().DestroyKeyVersion(first); }, "DestroyKeyVersion ");
  EXPECT_EQ(FirstVersion(ops(), "fw").state(), v1::KEY_STATE_DESTROYED);
  Must(ops().UpdateKey(
      Proto("key: 'fw' settings { auto_promote: false reserve: 1 successor_at: 90 }")));
}

TEST_F(Admin, AnApprovalIsOfTheExactAct) {
  Rotate();
  Approve(Asked(ops().AdvanceKeyVersion(Proto("key: 'fw' next_leaf: 5"))));
  Asked(ops().AdvanceKeyVersion(Proto("key: 'fw' next_leaf: 32")));
  Asked(ops().AdvanceKeyVersion(Proto("key: 'fw' next_leaf: 5 version: 2")));
  Asked(As("ops-2").AdvanceKeyVersion(Proto("key: 'fw' next_leaf: 5")));
  Must(ops().DisableKeyVersion(Proto("key: 'fw'")));
  Approve(Asked(ops().EnableKeyVersion(Proto("key: 'fw'"))));
  Asked(ops().DestroyKeyVersion(Proto("key: 'fw'")));
  EXPECT_EQ(Spent(), 0);
}

TEST_F(Admin, ACallThatWouldFailOpensNoRequest) {
  EXPECT_EQ(Result(ops().DestroyKeyVersion(Proto("key: 'fw'"))), "BAD_REQUEST");
  EXPECT_EQ(Result(ops().AdvanceKeyVersion(Proto("key: 'fw' next_leaf: 33"))), "BAD_REQUEST");
  EXPECT_EQ(Result(ops().UpdateKey(Proto("key: 'fw' settings { max_signatures: 0 }"))),
            "BAD_REQUEST");
  EXPECT_EQ(Result(As("ci").Sign(Proto("key: 'fw' context: 'c'"))), "BAD_REQUEST");
  EXPECT_EQ(Must(As("first").ListApprovals({})).approvals_size(), 0);
}

TEST_F(Admin, AnImportIsApprovedWithItsSecretAndItsLeaf) {
  const OldSigner old(kTiny, 'a');
  v1::ImportKeyRequest request = old.ImportAs("fw-old", kTiny, 7);
  request.clear_public_key();
  const std::string id = Approve(Asked(ops().ImportKey(request)));
  EXPECT_TRUE(Contains(Show(id).detail(), "next_leaf=7"));

  v1::ImportKeyRequest other = request;
  other.set_next_leaf(0);
  Asked(ops().ImportKey(other));
  for (const size_t byte : {size_t{0}, request.secret().size() - 1}) {
    other = request;
    other.mutable_secret()->at(byte) ^= 1;
    Asked(ops().ImportKey(other));
  }
  EXPECT_EQ(Result(ops().GetKey(Proto("key: 'fw-old'"))), "KEY_NOT_FOUND");
  EXPECT_EQ(Dump(stores_.database).find(ToHex(AsView(request.secret()).last(16))),
            std::string::npos);
  Must(As("ops", 1).ImportKey(request));
  EXPECT_EQ(Must(ops().WaitForKey("fw-old")).next_leaf(), 7);
}

TEST_F(Admin, ARestoredApprovalDoesNotEnableAgain) {
  const Proto key("key: 'fw'");
  Must(ops().DisableKeyVersion(key));
  const std::string id = Approve(Asked(ops().EnableKeyVersion(key)));
  const std::string backup = Dump(stores_.database);
  Must(ops().EnableKeyVersion(key));
  Must(ops().DisableKeyVersion(key));
  Restore(stores_.database, backup);
  EXPECT_NE(Asked(As("ops", 1).EnableKeyVersion(key)), id);
}

TEST_F(Admin, AnEditedSettingLowersNoLimit) {
  Sql(stores_.database, "UPDATE signing_key SET max_signatures = 1");
  Asked(ops().UpdateKey(Proto("key: 'fw' settings { max_signatures: 1 }")));
  EXPECT_EQ(FirstVersion(ops(), "fw").capacity(), 32);
}

TEST_F(Admin, ADatabaseThatAnswersUnderAnotherNameGetsRoundNothing) {
  // The view has the true name only for the statement that reads the wrapped secret.
  Sql(stores_.database, R"(
      ALTER TABLE key_version RENAME TO hidden;
      INSERT INTO signing_key VALUES ('open', 1, NULL, 0, 0, false);
      DO $$ BEGIN EXECUTE (
        SELECT 'CREATE VIEW key_version AS SELECT xmin, ' || string_agg(attname, ', ') || ', CASE WHEN'
               ' current_query() ~ ''wrapped_tag_key'' THEN name ELSE ''open'' END AS name FROM hidden'
        FROM pg_attribute WHERE attrelid = 'hidden'::regclass AND attnum > 0
          AND NOT attisdropped AND attname <> 'name');
      END $$)");
  EXPECT_EQ(Result(ops().AdvanceKeyVersion(Proto("key: 'open' next_leaf: 32"))), "STATE_CORRUPT");
  EXPECT_EQ(Result(As("outsider").Sign("open", "m")), "STATE_CORRUPT");
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT next_leaf FROM hidden"), 0);
}

TEST_F(Admin, OneAdministratorCannotBringAnAutomaticPromotionForward) {
  const Proto turn_on("key: 'fw' settings { auto_promote: true }");
  const Proto raise("key: 'fw' settings { reserve: 31 }");
  Rotate();
  // Not between the approval and its use, either.
  Approve(Asked(ops().UpdateKey(turn_on)));
  Must(ops().UpdateKey(raise));
  EXPECT_EQ(Show(Asked(ops().UpdateKey(turn_on))).detail(), "reserve=31 auto_promote=true");
  Must(ops().UpdateKey(Proto("key: 'fw' settings { reserve: 0 }")));
  Must(ops().UpdateKey(turn_on));
  ExpectGuarded([&] { return ops().UpdateKey(raise); }, "UpdateKey reserve=31");
}

TEST_F(Admin, AConfirmationNeedsApprovalAndVoidsEarlierRequests) {
  const Proto advance("key: 'fw' next_leaf: 5");
  const auto sign = [&] { return As("ci").Sign("fw", "m"); };
  const std::string signing = Approve(Asked(sign()));
  Approve(Asked(ops().AdvanceKeyVersion(advance)));
  const std::string dump = Dump(stores_.database);
  const TempDir witness;
  CopyFolder(stores_.witness, witness.path());
  Must(sign());
  for (std::optional<Daemon>& daemon : daemons_) daemon->Kill();
  Restore(stores_.database, dump);
  CopyFolder(witness.path(), stores_.witness);
  ClearShadows(stores_.witness);
  for (std::optional<Daemon>& daemon : daemons_) daemon->Restart();
  clients_.clear();

  EXPECT_EQ(Result(sign()), "KEY_UNCONFIRMED");
  Asked(ops().AdvanceKeyVersion(advance));
  EXPECT_EQ(Result(As("ci").Confirm("fw", 0, 1)), "NOT_ALLOWED");
  const std::string id = Approve(Asked(ops().Confirm("fw", 0, 1)));
  EXPECT_TRUE(Contains(Show(id).detail(), "next_leaf=1"));
  Asked(ops().Confirm("fw"));
  EXPECT_EQ(Result(sign()), "KEY_UNCONFIRMED");
  Must(As("ops", 1).Confirm("fw", 0, 1));
  EXPECT_EQ(Events().back().approval_id(), id);

  EXPECT_EQ(Show(signing).state(), v1::APPROVAL_STATE_VOID);
  EXPECT_NE(Asked(sign()), signing);
  Asked(ops().AdvanceKeyVersion(advance));
}

TEST_F(Admin, AKeyPromotesByItselfOnlyIfThatWasApproved) {
  const Proto create("key: 'fw-auto' algorithm: '", kTiny, "' settings { auto_promote: true }");
  Approve(Asked(ops().CreateKey(create)));
  Must(ops().CreateKey(create));

  Rotate();
  Sql(stores_.database,
      "UPDATE signing_key SET auto_promote = true;"
      "INSERT INTO approved_promotion SELECT 'fw', approvers, tag FROM approved_promotion");
  const Proto use_up("key: 'fw' next_leaf: 32");
  Approve(Asked(ops().AdvanceKeyVersion(use_up)));
  Must(ops().AdvanceKeyVersion(use_up));
  EXPECT_TRUE(daemons_[0]->WaitForLog("automatic promotion was not approved"));
  EXPECT_EQ(Result(As("ci").Sign("fw", "m")), "KEY_EXHAUSTED");
  EXPECT_EQ(Primary(), 1);

  const Proto turn_on("key: 'fw' settings { auto_promote: true }");
  Approve(Asked(ops().UpdateKey(turn_on)));
  Must(ops().UpdateKey(turn_on));
  EXPECT_TRUE(WaitUntil([&] { return Primary() == 2; }));
  EXPECT_EQ(Events().back().method() + " " + Events().back().detail(),
            "PromoteKeyVersion automatic");
}

}  // namespace
}  // namespace leafkeep::harness
