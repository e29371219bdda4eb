#include "tests/custody/custody_fixture.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <numeric>

namespace leafkeep::harness {

// A program that uses the fixture need not have such tests.
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EitherWitness);
INSTANTIATE_TEST_SUITE_P(Custody, EitherWitness, kEachWitness, NameOfWitness);

std::string NameOfWitness(const testing::TestParamInfo<WitnessKind>& test) {
  return test.param == WitnessKind::kFile ? "File" : "Postgres";
}

Leaves Range(uint64_t first, uint64_t count) {
  Leaves leaves(count);
  std::iota(leaves.begin(), leaves.end(), first);
  return leaves;
}

void CustodyTest::TearDown() {
  EXPECT_EQ(oracle_.tally().invalid, 0) << oracle_.Verdict();
  EXPECT_EQ(oracle_.tally().reused, expected_reuse_) << oracle_.Verdict();
  if (!HasFailure()) return;
  for (const Replica& replica : replicas_) {
    std::cerr << "The log of " << replica.address() << ":\n" << replica.Log().substr(0, 4000);
  }
}

void CustodyTest::Install(const std::string& database, const std::string& witness) {
  const bool on_server = witness.empty() && witness_kind() == WitnessKind::kPostgres;
  stores_ = installed_.emplace(
      database, on_server ? Postgres::Shared(Postgres::kWitness).NewDatabase() : witness);
}

Replica& CustodyTest::Start(const Strings& flags) {
  if (stores_.keks.empty()) Install();
  return StartOn(stores_, flags);
}

Replica& CustodyTest::StartWithKey(std::string_view algorithm, const Strings& flags) {
  Replica& replica = Start(flags);
  Must(replica.CreateAndWait("k", algorithm));
  return replica;
}

Replica& CustodyTest::StartOn(const Stores& stores, const Strings& flags) {
  const bool sweeps = std::ranges::count(flags, kSweepOften) > 0;
  return replicas_.emplace_back(stores, sweeps ? flags : Join(flags, {"--sweep-interval=3600"}),
                                oracle_);
}

Stores CustodyTest::WithDatabase(const std::string& database) const {
  return {database, stores_.witness, stores_.keks};
}

std::string CustodyTest::RefusalToServe(const Stores& stores) {
  Process serve(stores.Command(
      "serve", {"--plaintext", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}));
  (void)WaitUntil([&] { return !serve.Running() || Mentions(serve.err(), "\"serving\""); });
  serve.Kill();
  EXPECT_EQ(serve.Wait().exit_code, 2) << serve.err();
  return serve.err();
}

Leaves CustodyTest::SignNew(Client& client, int count) {
  Leaves leaves;
  for (int i = 0; i < count; ++i) {
    const std::string message = FreshMessage();
    const auto reply = Insist([&] { return client.Sign("k", message, message); });
    EXPECT_TRUE(Ok(reply));
    if (!reply.ok()) break;
    leaves.push_back(reply->leaf());
  }
  return leaves;
}

absl::StatusOr<v1::KeyVersion> CustodyTest::Import(Client& client, std::string_view key,
                                                   std::string_view algorithm, uint64_t next_leaf,
                                                   char fill) {
  const std::string secret(Must(FindAlgorithm(algorithm))->info().secret_size, fill);
  RETURN_IF_ERROR(client
                      .ImportKey(Proto("key: '", key, "' algorithm: '", algorithm, "' secret: '",
                                       secret, "' next_leaf: ", next_leaf))
                      .status());
  return client.WaitForKey(key);
}

v1::KeyVersion CustodyTest::Version(Client& client, int version) {
  const v1::Key key = Must(Insist([&] { return client.GetKey(Proto("key: 'k'")); })).key();
  return version <= key.versions_size() ? key.versions(version - 1) : v1::KeyVersion();
}

v1::CheckLedgerResponse CustodyTest::Audit(Client& client) {
  v1::CheckLedgerResponse sum;
  v1::CheckLedgerRequest request = Proto("key: 'k'");
  do {
    const v1::CheckLedgerResponse page = Must(Insist([&] { return client.CheckLedger(request); }));
    sum.set_entries(sum.entries() + page.entries());
    sum.set_signed_leaves(sum.signed_leaves() + page.signed_leaves());
    sum.set_skipped_leaves(sum.skipped_leaves() + page.skipped_leaves());
    sum.set_pruned_leaves(sum.pruned_leaves() + page.pruned_leaves());
    sum.mutable_problems()->MergeFrom(page.problems());
    sum.mutable_written_off()->MergeFrom(page.written_off());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return sum;
}

void CustodyTest::ExpectSoundLedger(Client& client, const Strings& losses) {
  const v1::CheckLedgerResponse audit = Audit(client);
  Strings problems;
  for (const std::string& problem : audit.problems()) {
    problems.push_back(problem.substr(0, problem.find(" have no record")));
  }
  EXPECT_EQ(problems, losses);
  EXPECT_EQ(audit.signed_leaves() + audit.skipped_leaves() + audit.pruned_leaves(),
            Version(client).next_leaf());
}

std::string CustodyTest::NewWitnessPlace() {
  if (witness_kind() == WitnessKind::kFile) return backups_.emplace_back() / "witness";
  return Postgres::Shared(Postgres::kWitness).NewDatabase();
}

std::string CustodyTest::BackUpWitness() {
  if (witness_kind() == WitnessKind::kPostgres) return Dump(stores_.witness);
  CopyFolder(stores_.witness, backups_.emplace_back().path());
  return backups_.back().path();
}

void CustodyTest::RestoreWitness(const std::string& backup) {
  if (witness_kind() == WitnessKind::kPostgres) return Restore(stores_.witness, backup);
  CopyFolder(backup, stores_.witness);
  ClearShadows(stores_.witness);  // As after a reboot.
}

void CustodyTest::EraseMarks(const std::string& witness) {
  if (witness_kind() == WitnessKind::kPostgres) {
    Sql(witness, "TRUNCATE mark");
    return;
  }
  for (const auto& entry : std::filesystem::directory_iterator(witness)) {
    if (entry.path().extension() == ".mark") std::filesystem::remove(entry.path());
  }
  ClearShadows(witness);
}

std::string CustodyTest::MarkFile() const {
  return absl::StrCat(
      stores_.witness, "/",
      Sql(stores_.database, "SELECT encode(fingerprint, 'hex') FROM key_version")[0][0], ".mark");
}

}  // namespace leafkeep::harness
