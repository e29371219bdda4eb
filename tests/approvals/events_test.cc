// The record of acts, and that an audit finds what was done to it.

#include <future>

#include "tests/approvals/fixture.h"

namespace leafkeep::harness {
namespace {

class Recorded : public OnEachWitness {
 protected:
  Strings Story(const std::string& caller = "auditor") {
    Strings lines;
    for (const v1::Event& event : Events(caller)) {
      EXPECT_TRUE(event.tag_valid());
      lines.push_back(absl::StrCat(event.method(), "/", event.caller(), "/", event.key()));
    }
    return lines;
  }
  Strings Problems() { return ListOf(Must(As("auditor", 1).CheckEvents({})).problems()); }
  void Act() { Must(As("ops").UpdateKey(Proto("key: 'fw' settings { reserve: 1 }"))); }
};
INSTANTIATE_TEST_SUITE_P(Events, Recorded, testing::Bool());

TEST_P(Recorded, EachActApprovalAndCommandIsOneEvent) {
  Must(As("ops").CreateKey(Proto("key: 'open' algorithm: '", kTiny, "' validate_only: true")));
  EXPECT_EQ(Result(As("ops").DestroyKeyVersion(Proto("key: 'fw'"))), "BAD_REQUEST");
  const std::string id = Approve(Asked(As("ci").Sign("fw", "m")));
  Approve(id);
  Must(As("ci").Sign("fw", "m"));
  Must(As("third").DenyApproval(Id(Asked(As("ci").Sign("fw", "m")))));
  Must(As("ops", 1).DisableKeyVersion(Proto("key: 'fw'")));

  const TempDir folder;
  stores_.keks.insert(stores_.keks.begin(), WriteFile(folder / "kek", std::string(32, '\x80')));
  MustRun(stores_.Command("init"));  // It changes nothing.
  MustRun(stores_.Command("prune", {"--keep-days=0", "--yes"}));
  MustRun(stores_.Command("reseed", {"--yes"}));
  MustRun(stores_.Command("write-off", {"--yes"}));
  MustRun(stores_.Command("rewrap"));
  stores_.keks.pop_back();
  for (std::optional<Daemon>& daemon : daemons_) daemon.emplace(stores_, access_.DaemonFlags());

  EXPECT_EQ(Story(),
            (Strings{"init//", "PolicyChanged//", "CreateKey/ops/fw", "RequestApproval/ci/fw",
                     "GrantApproval/first/fw", "GrantApproval/second/fw", "RequestApproval/ci/fw",
                     "DenyApproval/third/fw", "DisableKeyVersion/ops/fw", "prune//fw", "reseed//",
                     "write-off//", "rewrap//fw", "rewrap//"}));
  EXPECT_EQ(Events().back().number(), 14);
  EXPECT_EQ(Events().at(4).detail(),
            "Sign digest=" + ToHex(AsView(Sha256Of("m"))) + " checked=false");
  EXPECT_EQ(Story("outsider"),
            (Strings{"init//", "PolicyChanged//", "reseed//", "write-off//", "rewrap//"}));
  EXPECT_EQ(Problems(), Strings{});
}

TEST_P(Recorded, AnActWhoseEventCannotBeWrittenIsNotDone) {
  Sql(stores_.database, "ALTER TABLE event ADD CONSTRAINT no_more CHECK (false) NOT VALID");
  EXPECT_FALSE(As("ops").UpdateKey(Proto("key: 'fw' settings { reserve: 1 }")).ok());
  EXPECT_FALSE(As("ops").CreateKey(Proto("key: 'new' algorithm: '", kTiny, "'")).ok());
  EXPECT_EQ(Must(As("ops").GetKey(Proto("key: 'fw'"))).key().settings().reserve(), 0);
  EXPECT_EQ(Result(As("ops").GetKey(Proto("key: 'new'"))), "KEY_NOT_FOUND");
  Sql(stores_.database, "ALTER TABLE event DROP CONSTRAINT no_more");
  Act();
  EXPECT_EQ(Events().back().number(), 4);
}

TEST_P(Recorded, ReplicasThatActAtOnceLeaveNoGap) {
  std::vector<std::future<void>> runs;
  for (const int replica : {0, 1}) {
    runs.push_back(std::async(std::launch::async, [replica, &client = As("ops", replica)] {
      Must(client.CreateAndWait(absl::StrCat("own-", replica), kTiny));
      for (int i = 0; i < 20; ++i) Must(client.UpdateKey(Proto("key: 'own-", replica, "'")));
    }));
  }
  runs.clear();
  EXPECT_EQ(Events().size(), 45);
  EXPECT_EQ(Events().back().number(), 45);
  EXPECT_EQ(Problems(), Strings{});
}

TEST_P(Recorded, TheCheckFindsAnEditAGapAndACutEnd) {
  for (int i = 0; i < 5; ++i) Act();
  Sql(stores_.database, "CREATE TABLE saved AS TABLE event");
  const auto after = [&](const std::string& edit) {
    Sql(stores_.database, "DELETE FROM event; INSERT INTO event TABLE saved; " + edit);
    return absl::StrJoin(Problems(), "; ");
  };
  for (const char* edit : {"caller = 'other'", "method = 'other'", "name = 'other'", "version = 7",
                           "detail = ''", "at = at + '1 s'", "approval_id = 1",
                           "approvers = '\\x000178'", "labels = '\\x000178000179'", "span = 2"}) {
    EXPECT_EQ(after(absl::StrCat("UPDATE event SET ", edit, " WHERE number = 4")),
              "event 4 has a bad tag")
        << edit;
  }
  EXPECT_EQ(after("DELETE FROM event WHERE number IN (1, 4, 5)"),
            "event 1 is missing; events 4 to 5 are missing");
  EXPECT_TRUE(Contains(after("DELETE FROM event WHERE number = 8"), "event 8 is lost"));
  EXPECT_TRUE(
      Contains(after("DELETE FROM event; DELETE FROM record_key"), "events 1 to 8 are lost"));
  Act();
  EXPECT_TRUE(Contains(Problems().at(0), "events 1 to 8 are lost"));
}

TEST_P(Recorded, NumbersThatARestoreTookAreAProblemUntilWrittenOffAndNeverReturn) {
  const std::string backup = Dump(stores_.database);
  Act();
  Act();
  Restore(stores_.database, backup);
  EXPECT_TRUE(Contains(Problems().at(0), "events 4 to 5 are lost"));
  const v1::Finding lost = Must(As("auditor", 1).CheckEvents({})).findings(0);
  EXPECT_EQ(std::tuple(lost.kind(), lost.first(), lost.count()),
            std::tuple(v1::FINDING_KIND_LOST, 4, 2));
  Act();
  EXPECT_EQ(Story(), (Strings{"init//", "PolicyChanged//", "CreateKey/ops/fw", "EventsLost//",
                              "UpdateKey/ops/fw"}));
  EXPECT_EQ(Events().back().number(), 6);
  EXPECT_EQ(Problems().size(), 1);
  MustRun(stores_.Command("write-off", {"--yes"}));
  EXPECT_EQ(Problems(), Strings{});
}

}  // namespace
}  // namespace leafkeep::harness
