// The fixture of the fault tests: one installation, its daemons, and one oracle over them all.

#ifndef LEAFKEEP_TESTS_CUSTODY_CUSTODY_FIXTURE_H_
#define LEAFKEEP_TESTS_CUSTODY_CUSTODY_FIXTURE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/custody/expectations.h"
#include "tests/custody/load.h"
#include "tests/harness/client.h"
#include "tests/harness/daemon.h"

namespace leafkeep::harness {

// A daemon and a client of it.
class Replica : public Daemon, public Client {
 public:
  Replica(const Stores& stores, const Strings& flags, Oracle& oracle)
      : Daemon(stores, flags), Client(address(), {.oracle = &oracle}) {}

  // Returns once the client has found the new daemon.
  void Relaunch() {
    Restart();
    if (!WaitForConnection()) Fail("a restarted daemon does not answer");
  }
};

// Without this flag a daemon sweeps only at start-up, so that signing alone must meet each fault.
inline const std::string kSweepOften = "--sweep-interval=0.1";
inline const std::string kImpatient = "--stall-timeout=0.5";

using Leaves = std::vector<uint64_t>;
Leaves Range(uint64_t first, uint64_t count);

// Repeats a call for as long as it is UNAVAILABLE.
template <typename Call>
auto Insist(Call call) {
  decltype(call()) result;
  (void)WaitUntil([&] { return !absl::IsUnavailable((result = call()).status()); });
  return result;
}

enum class WitnessKind : uint8_t { kFile, kPostgres };
inline const auto kEachWitness = testing::Values(WitnessKind::kFile, WitnessKind::kPostgres);
std::string NameOfWitness(const testing::TestParamInfo<WitnessKind>& test);

// The key under test is called "k". Each test ends with the oracle's verdict.
class CustodyTest : public testing::Test {
 protected:
  void TearDown() override;
  virtual WitnessKind witness_kind() const { return WitnessKind::kFile; }

  // Runs `init`. By default on a new database of the shared server, and a new witness.
  void Install(const std::string& database = "", const std::string& witness = "");
  // A server or a standby that lives as long as the daemons.
  template <typename... Arguments>
  Postgres& NewServer(const Arguments&... arguments) {
    return servers_.emplace_back(arguments...);
  }

  // These install first, if the test has not.
  Replica& Start(const Strings& flags = {});
  Replica& StartWithKey(std::string_view algorithm, const Strings& flags = {});
  Replica& StartOn(const Stores& stores, const Strings& flags = {});
  Stores WithDatabase(const std::string& database) const;

  // What `serve` says as it exits with status 2.
  static std::string RefusalToServe(const Stores& stores);

  // Signs new messages one by one, and returns their leaves. Each message is its own request id.
  static Leaves SignNew(Client& client, int count);
  static absl::StatusOr<v1::SignResponse> TrySign(Client& client) {
    return client.Sign("k", FreshMessage());
  }
  // Imports a secret made of `fill`, and waits for its generation.
  static absl::StatusOr<v1::KeyVersion> Import(Client& client, std::string_view key,
                                               std::string_view algorithm, uint64_t next_leaf = 0,
                                               char fill = 's');
  static v1::KeyVersion Version(Client& client, int version = 1);
  // All pages of CheckLedger, added up.
  static v1::CheckLedgerResponse Audit(Client& client);
  // Its only problems are these losses, such as "leaves 5 to 9".
  static void ExpectSoundLedger(Client& client, const Strings& losses = {});

  // Where there is no witness yet.
  std::string NewWitnessPlace();

  // What an operator must never do.
  std::string BackUpWitness();
  void RestoreWitness(const std::string& backup);
  void EraseMarks(const std::string& witness);
  std::string MarkFile() const;

  Oracle oracle_;
  Stores stores_;
  uint64_t expected_reuse_ = 0;

 private:
  std::list<Postgres> servers_;
  std::optional<FreshStores> installed_;
  std::list<TempDir> backups_;
  std::list<Replica> replicas_;
};

// Runs with each kind of witness.
class EitherWitness : public CustodyTest, public testing::WithParamInterface<WitnessKind> {
 protected:
  WitnessKind witness_kind() const override { return GetParam(); }
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_CUSTODY_CUSTODY_FIXTURE_H_
