// No way of signing gets a signature that was not approved.

#include <future>
#include <set>

#include "absl/time/clock.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "tests/approvals/fixture.h"
#include "tests/harness/gates.h"

namespace leafkeep::harness {
namespace {

using Signing = TwoReplicas;
using SigningOnEachWitness = OnEachWitness;
INSTANTIATE_TEST_SUITE_P(Approvals, SigningOnEachWitness, testing::Bool());

TEST_F(Signing, TheSameCallGoesThroughOnceOthersHaveApprovedIt) {
  const v1::SignRequest request =
      Proto("key: 'fw' message: 'abc' request_id: 'r' labels { key: 'release' value: '4.2.0' }");
  const absl::Status refusal = As("ci").Sign(request).status();
  const std::string id = ApprovalIdOf(refusal);
  EXPECT_TRUE(absl::IsFailedPrecondition(refusal));
  EXPECT_TRUE(
      Contains(refusal.message(), "APPROVAL_REQUIRED: approval request " + id + " has 0 of the 2"));
  google::rpc::Status details;
  google::rpc::ErrorInfo info;
  ASSERT_TRUE(details.ParseFromString(Client::DetailsOf(refusal)) &&
              details.details(0).UnpackTo(&info));
  EXPECT_EQ(info.metadata().at("approval_id"), id);
  EXPECT_EQ(Asked(As("ci", 1).Sign(request)), id);

  const v1::Approval shown = Show(id);
  EXPECT_EQ(absl::StrCat(shown.key(), shown.version(), shown.method(), shown.caller()),
            "fw1Signci");
  EXPECT_EQ(shown.digest(), Sha256Of("abc"));
  EXPECT_EQ(shown.content(), "abc");
  EXPECT_EQ(shown.labels().at("release"), "4.2.0");
  EXPECT_EQ(shown.expire_time().seconds() - shown.create_time().seconds(), 86400);
  EXPECT_EQ(Spent(), 0);

  Approve(id);
  const v1::SignResponse signature = Must(As("ci", 1).Sign(request));
  EXPECT_EQ(signature.leaf(), 0);
  EXPECT_EQ(Show(id).state(), v1::APPROVAL_STATE_USED);
  EXPECT_FALSE(Show(id).has_content());
  EXPECT_EQ(ListOf(Ledger().at(0).approvers()), (Strings{"first", "second"}));
  EXPECT_TRUE(Ledger().at(0).tag_valid());

  EXPECT_EQ(Must(As("ci").Sign(request)).signature(), signature.signature());  // A replay.
  v1::SignRequest again = request;
  again.set_request_id("another");
  EXPECT_NE(Asked(As("ci").Sign(again)), id);
  EXPECT_EQ(Spent(), 1);

  Must(As("ops").CreateAndWait("open", kTiny));
  EXPECT_EQ(Result(As("ci").Sign("open", "abc")), "OK");
}

TEST_F(Signing, OneApproverTwiceAndTheRequesterDoNotMakeTwo) {
  const std::string id = Asked(As("ci").Sign("fw", "m"));
  EXPECT_EQ(Grant("first", id, 0), "OK");
  EXPECT_EQ(Grant("first", id, 1), "OK");
  EXPECT_EQ(Grant("ci", id), "NOT_ALLOWED");
  EXPECT_EQ(Grant("auditor", id), "NOT_ALLOWED");
  EXPECT_EQ(Grant("outsider", id), "APPROVAL_NOT_FOUND");
  EXPECT_EQ(Result(As("second").GrantApproval(Proto("id: '", id, "' digest: 'other'"))),
            "CHECKSUM_MISMATCH");
  EXPECT_EQ(Asked(As("ci").Sign("fw", "m")), id);
  EXPECT_EQ(ListOf(Show(id).approvers()), Strings{"first"});
  EXPECT_EQ(Spent(), 0);
}

TEST_F(Signing, ThePolicyAtTheTimeOfUseDecides) {
  const std::string id = Approve(Asked(As("ci").Sign("fw", "m")));
  SetPolicy(PolicyWith({"first", "third"}));
  for (const int replica : {0, 1}) EXPECT_EQ(Asked(As("ci", replica).Sign("fw", "m")), id);
  EXPECT_EQ(Grant("third", id), "OK");
  SetPolicy(PolicyWith({"first", "third"}, R"("keys": ["fw"], "count": 3)"));
  EXPECT_EQ(Asked(As("ci").Sign("fw", "m")), id);
  SetPolicy(PolicyWith({"first", "third"}));
  EXPECT_EQ(Result(As("ci").Sign("fw", "m")), "OK");
  EXPECT_EQ(ListOf(Ledger().at(0).approvers()), (Strings{"first", "third"}));
}

TEST_F(Signing, AnApprovalServesNoOtherMessageVersionKeyCallerOrLabels) {
  Must(As("ops").CreateKeyVersion(Proto("key: 'fw'")));
  Must(As("ops").WaitForKey("fw"));
  Must(As("ops").CreateAndWait("fw-other", kTiny));
  Must(As("ops").CreateAndWait("fw-stateless", kStateless));
  std::set<std::string> ids = {Approve(Asked(As("ci").Sign("fw", "m"))),
                               Approve(Asked(As("ci").Sign("fw-stateless", "m")))};
  for (const char* request :
       {"key: 'fw' message: 'other'", "key: 'fw' message: 'm' version: 2",
        "key: 'fw-other' message: 'm'", "key: 'fw' message: 'm' labels { key: 'a' }",
        "key: 'fw-stateless' message: 'm' context: 'c'"}) {
    EXPECT_TRUE(ids.insert(Asked(As("ci", 1).Sign(Proto(request)))).second) << request;
  }
  EXPECT_TRUE(ids.insert(Asked(As("ci-2").Sign("fw", "m"))).second);
  EXPECT_EQ(Result(As("ci").Sign("fw", "m")), "OK");
  EXPECT_EQ(Result(As("ci").Sign("fw-stateless", "m")), "OK");
}

TEST_F(Signing, ADeniedOrExpiredRequestIsOver) {
  const std::string denied = Approve(Asked(As("ci").Sign("fw", "m")));
  EXPECT_EQ(Must(As("third").DenyApproval(Id(denied))).approval().denied_by(), "third");
  EXPECT_EQ(Grant("ops", denied), "APPROVAL_CLOSED");
  const std::string expired = Approve(Asked(As("ci", 1).Sign("fw", "m")));
  EXPECT_NE(expired, denied);

  SetPolicy(
      PolicyWith({"first", "second"}, R"("keys": ["fw"], "count": 2, "expires_after_seconds": 1)"));
  ASSERT_TRUE(WaitUntil([&] { return Show(expired).state() == v1::APPROVAL_STATE_EXPIRED; }));
  EXPECT_EQ(Grant("ops", expired), "APPROVAL_CLOSED");
  EXPECT_NE(Asked(As("ci").Sign("fw", "m")), expired);
  EXPECT_EQ(Spent(), 0);
}

TEST_F(Signing, AnEditedRowApprovesNothing) {
  Asked(As("ci").Sign("fw", "unapproved"));
  Sql(stores_.database, "CREATE TABLE unapproved AS TABLE approval; DELETE FROM approval");
  Approve(Asked(As("ci").Sign("fw", "approved")));
  Sql(stores_.database, "CREATE TABLE approved AS TABLE approval");
  const auto graft = [&](const std::string& base, const std::string& columns,
                         const std::string& donor) {
    Sql(stores_.database, absl::StrCat("DELETE FROM approval; INSERT INTO approval TABLE ", base,
                                       "; UPDATE approval SET (", columns, ") = (SELECT ", columns,
                                       " FROM ", donor, ")"));
    return Result(As("ci", 1).Sign("fw", "unapproved"));
  };
  EXPECT_EQ(graft("unapproved", "approvers", "approved"), "APPROVAL_REQUIRED");
  EXPECT_EQ(graft("unapproved", "approvers, tag, id", "approved"), "APPROVAL_REQUIRED");
  EXPECT_EQ(graft("approved", "binding", "unapproved"), "APPROVAL_REQUIRED");
  EXPECT_EQ(graft("approved", "binding, digest", "unapproved"), "APPROVAL_REQUIRED");
  EXPECT_GT(daemons_[1]->Metric("leafkeep_state_corruptions_total"), 0);
  EXPECT_EQ(Spent(), 0);

  // Nor can an edit show approvers one thing and have them approve another.
  for (const char* edit : {"content = 'harmless'", "content = NULL", "labels = '\\x000161000162'",
                           "requester = '\\xff'", "expires = 'infinity'"}) {
    const std::string id = Asked(As("ci").Sign("fw", edit));
    Sql(stores_.database,
        absl::StrCat("UPDATE approval SET ", edit, " WHERE id = x'", id, "'::bigint"));
    EXPECT_EQ(Show(id).state(), v1::APPROVAL_STATE_DAMAGED) << edit;
    EXPECT_FALSE(Show(id).has_content());
    EXPECT_EQ(Grant("first", id), "STATE_CORRUPT") << edit;
    EXPECT_NE(Asked(As("ci").Sign("fw", edit)), id) << edit;
  }
}

TEST_P(SigningOnEachWitness, ARestoreBringsBackNoRequestThatWasUsedOrDenied) {
  const std::string used = Approve(Asked(As("ci").Sign("fw", "used")));
  const std::string denied = Approve(Asked(As("ci").Sign("fw", "denied")));
  Approve(Asked(As("ci").Sign("fw", "kept")));
  const std::string backup = Dump(stores_.database);
  Must(As("ci").Sign("fw", "used"));
  Must(As("third").DenyApproval(Id(denied)));

  Restore(stores_.database, backup);
  for (std::optional<Daemon>& daemon : daemons_) daemon->Restart();
  clients_.clear();
  EXPECT_NE(Asked(As("ci", 0).Sign("fw", "used")), used);
  EXPECT_NE(Asked(As("ci", 1).Sign("fw", "denied")), denied);
  EXPECT_EQ(Show(used).state(), v1::APPROVAL_STATE_VOID);
  EXPECT_EQ(Must(As("ci").Sign("fw", "kept")).leaf(), 1);
}

TEST_F(Signing, ANewWitnessKnowsNoEarlierRequest) {
  const std::string id = Approve(Asked(As("ci").Sign("fw", "m")));
  Sql(stores_.database, "CREATE TABLE saved AS TABLE approval");
  Must(As("ci").Sign("fw", "m"));
  Sql(stores_.database, "DELETE FROM approval; INSERT INTO approval TABLE saved");
  EXPECT_EQ(Show(id).state(), v1::APPROVAL_STATE_VOID);

  stores_.witness += "-new";
  MustRun(stores_.Command("reseed", {"--yes"}));
  for (std::optional<Daemon>& daemon : daemons_) daemon.emplace(stores_, access_.DaemonFlags());
  EXPECT_EQ(Show(id).state(), v1::APPROVAL_STATE_VOID);
  Approve(Asked(As("ops").Confirm("fw")));
  Must(As("ops").Confirm("fw"));
  EXPECT_NE(Asked(As("ci").Sign("fw", "m")), id);
  EXPECT_EQ(Spent(), 1);
}

TEST_F(Signing, ACommitThatFailsReleasesNothingAndVoidsTheApproval) {
  const std::string id = Approve(Asked(As("ci").Sign("fw", "m", "r")));
  Gates gates(stores_.database);
  gates.FailSignedRows(true);
  EXPECT_EQ(Result(As("ci").Sign("fw", "m", "r")), "DATABASE_UNAVAILABLE");
  gates.FailSignedRows(false);
  EXPECT_NE(Approve(Asked(As("ci", 1).Sign("fw", "m", "r"))), id);
  EXPECT_EQ(Must(As("ci", 1).Sign("fw", "m", "r")).leaf(), 1);
}

TEST_F(Signing, ARefusalForAnotherReasonKeepsTheApproval) {
  Approve(Asked(As("ci").Sign("fw", "m")));
  Must(As("ops").UpdateKey(Proto("key: 'fw' settings { reserve: 31 }")));
  Approve(Asked(As("ci").Sign("fw", "first")));
  Must(As("ci").Sign("fw", "first"));
  EXPECT_EQ(Result(As("ci").Sign("fw", "m")), "KEY_EXHAUSTED");
  Must(As("ops").UpdateKey(Proto("key: 'fw' settings { reserve: 0 }")));
  EXPECT_EQ(Result(As("ci").Sign("fw", "m")), "OK");
}

TEST_F(Signing, EachItemOfABatchNeedsItsOwn) {
  Must(As("ops").CreateAndWait("fw-wide", kXmss));  // Its batches have several leaves.
  const v1::BatchSignRequest request = Proto(
      "key: 'fw-wide' request_id: 'r' items { message: 'a' } items { message: 'a' } "
      "items { message: 'b' }");
  const auto first = Must(As("ci").BatchSign(request)).results();
  EXPECT_EQ(first[0].error().reason(), "APPROVAL_REQUIRED");
  EXPECT_EQ(first[0].error().approval_id(), first[1].error().approval_id());
  Approve(first[0].error().approval_id());

  const auto second = Must(As("ci", 1).BatchSign(request)).results();
  EXPECT_TRUE(second[0].has_response());
  EXPECT_EQ(second[1].error().reason(), "APPROVAL_REQUIRED");
  EXPECT_NE(second[1].error().approval_id(), first[0].error().approval_id());
  EXPECT_EQ(second[2].error().approval_id(), first[2].error().approval_id());
  EXPECT_EQ(Spent("fw-wide"), 1);
}

TEST_F(Signing, AStreamIsApprovedByItsDigestAndHeldToIt) {
  const auto header = HeaderFor("fw", "approved", "r");
  const std::string id = Asked(As("ci").SignStream(header, {"approved"}));
  EXPECT_FALSE(Show(id).has_content());
  EXPECT_EQ(Spent(), 0);
  Approve(id);
  EXPECT_EQ(Result(As("ci", 1).SignStream(header, {"another"})), "CHECKSUM_MISMATCH");
  Asked(As("ci").SignStream(HeaderFor("fw", "another"), {"another"}));
  EXPECT_EQ(Must(As("ci").SignStream(header, {"approved"})).leaf(), 0);
  EXPECT_EQ(Spent(), 1);
}

TEST_F(Signing, AFewTimeKeyIsGuardedToo) {
  Must(As("ops").CreateAndWait("fw-few", kFewTime));
  Approve(Asked(As("ci").Sign("fw-few", "m")));
  EXPECT_FALSE(Must(As("ci").Sign("fw-few", "m")).replayed());
  EXPECT_TRUE(Must(As("ci", 1).Sign("fw-few", "m")).replayed());
  Asked(As("ci").Sign("fw-few", "other"));
}

TEST_P(SigningOnEachWitness, ReplicasThatRaceOpenOneRequestAndSpendOneLeaf) {
  const std::array<Client*, 2> clients = {&As("ci", 0), &As("ci", 1)};
  const auto race = [&](const std::string& message) {
    std::vector<std::future<absl::StatusOr<v1::SignResponse>>> calls(8);
    for (size_t i = 0; i < calls.size(); ++i) {
      calls[i] =
          std::async(std::launch::async, [&, i] { return clients.at(i % 2)->Sign("fw", message); });
    }
    std::multiset<std::string> ids;  // An empty one for each signature.
    for (auto& call : calls) {
      const auto reply = call.get();
      ids.insert(reply.ok() ? "" : Asked(reply));
    }
    return ids;
  };
  for (int round = 0; round < 10; ++round) {
    const std::multiset<std::string> asked = race(absl::StrCat(round));
    ASSERT_EQ(asked.count(*asked.begin()), asked.size());
    Approve(*asked.begin());
    EXPECT_EQ(race(absl::StrCat(round)).count(""), 1);
    EXPECT_EQ(Spent(), round + 1);
  }
}

TEST_P(SigningOnEachWitness, TwoCopiesOfTheDatabaseShareOneApproval) {
  Approve(Asked(As("ci").Sign("fw", "m")));
  Stores fork = stores_;
  fork.database = Postgres::Shared().NewDatabase();
  Restore(fork.database, Dump(stores_.database));
  daemons_[1].emplace(fork, access_.DaemonFlags());
  EXPECT_EQ(Result(As("ci", 1).Sign("fw", "m")), "OK");
  Asked(As("ci", 0).Sign("fw", "m"));
}

TEST_F(Signing, OpenRequestsAreBoundedForEachCallerAndCounted) {
  Must(As("ops").CreateAndWait("fw-large", "HSS-SHA256_M32_H5_W8_L4"));
  v1::BatchSignRequest batch = BatchOf("fw-large", 256);
  const auto results = Must(As("ci").BatchSign(batch)).results();
  for (int more = 1; more <= 4; ++more) {
    (*batch.mutable_labels())["more"] = absl::StrCat(more);
    const auto reply = As("ci").BatchSign(batch);
    EXPECT_EQ(reply.ok() ? reply->results(255).error().reason() : Result(reply),
              more < 4 ? "APPROVAL_REQUIRED" : "QUOTA_EXCEEDED");
  }
  EXPECT_EQ(Result(As("ci", 1).Sign("fw", "more")), "QUOTA_EXCEEDED");
  EXPECT_EQ(Asked(As("ci", 1).Sign("fw-large", "item 3")), results[3].error().approval_id());
  Asked(As("ci-2").Sign("fw", "more"));
  Must(As("first").DenyApproval(Id(results[0].error().approval_id())));
  Asked(As("ci", 1).Sign("fw", "more"));

  Approve(results[1].error().approval_id());
  for (const std::optional<Daemon>& daemon : daemons_) {
    EXPECT_TRUE(WaitUntil([&] { return daemon->Metric("leafkeep_approvals_waiting") == 1024; }));
    EXPECT_TRUE(Contains(daemon->Get("/").body, "waiting for approval: 1,024"));
  }

  const auto count = [&](v1::ListApprovalsRequest request) {
    std::set<std::string> listed;
    do {
      const auto page = Must(As("first").ListApprovals(request));
      for (const v1::Approval& it : page.approvals()) EXPECT_TRUE(listed.insert(it.id()).second);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return listed.size();
  };
  EXPECT_EQ(count(Proto("page_size: 100")), 1025);
  EXPECT_EQ(count(Proto("include_closed: true")), 1026);
}

TEST_F(Signing, OpenRequestsAreBoundedInAll) {
  Must(As("ops").CreateAndWait("fw-large", "HSS-SHA256_M32_H5_W8_L4"));  // It takes whole batches.
  std::string last;
  for (int caller = 0; caller < 64; ++caller) {
    const auto batch = Must(As(absl::StrCat("ci-", caller)).BatchSign(BatchOf("fw-large", 64)));
    last = batch.results(63).error().approval_id();
    ASSERT_NE(last, "");
  }
  EXPECT_TRUE(Contains(As("ci", 1).Sign("fw", "m").status().message(), "together have 4096"));
  EXPECT_EQ(Asked(As("ci-63").Sign("fw-large", "item 63")), last);
  Must(As("first").DenyApproval(Id(last)));
  Asked(As("ci", 1).Sign("fw", "m"));

  // An edited row counts for nothing, so it takes no room either.
  EXPECT_EQ(Result(As("ci").Sign("fw", "more")), "QUOTA_EXCEEDED");
  Sql(stores_.database, "UPDATE approval SET detail = 'edited' WHERE name = 'fw'");
  Asked(As("ci").Sign("fw", "more"));
}

TEST_F(Signing, ListingsAndSweepsLeaveTheMessagesUnread) {
  const std::string id = Asked(As("ci").Sign("fw", "m"));
  // From here on, whoever reads a message fails.
  Sql(stores_.database,
      "CREATE FUNCTION trap(bytea) RETURNS bytea STABLE LANGUAGE plpgsql AS 'BEGIN RAISE ''read''; "
      "END';"
      "ALTER TABLE approval RENAME TO hidden; ALTER TABLE hidden RENAME content TO kept;"
      "CREATE VIEW approval AS SELECT *, trap(kept) AS content FROM hidden");
  EXPECT_FALSE(As("first").GetApproval(Id(id)).ok());
  EXPECT_EQ(Must(As("first").ListApprovals({})).approvals(0).id(), id);
  daemons_[1]->Restart();
  EXPECT_EQ(daemons_[1]->Metric("leafkeep_approvals_waiting"), 1);
}

TEST_F(Signing, ARequestIsSeenOnlyByThoseWhomItConcerns) {
  const std::string id = Asked(As("ci").Sign("fw", "m"));
  EXPECT_FALSE(Must(As("auditor").GetApproval(Id(id))).approval().has_content());
  EXPECT_EQ(Result(As("outsider").GetApproval(Id(id))), "APPROVAL_NOT_FOUND");
  EXPECT_EQ(Result(As("outsider").DenyApproval(Id(id))), "APPROVAL_NOT_FOUND");
  EXPECT_EQ(Must(As("outsider").ListApprovals({})).approvals_size(), 0);
  EXPECT_EQ(Result(As("first").GetApproval(Id(id.substr(1)))), "BAD_REQUEST");
  EXPECT_EQ(Result(As("first").ListApprovals(Proto("page_token: 'x'"))), "BAD_REQUEST");
  EXPECT_FALSE(Show(Asked(As("ci").Sign("fw", std::string((256 << 10) + 1, 'm')))).has_content());
}

}  // namespace
}  // namespace leafkeep::harness
