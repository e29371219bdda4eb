// The model's system on real daemons and PostgreSQL, with each kind of witness in turn.

#include <array>
#include <filesystem>
#include <list>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "tests/harness/authority.h"
#include "tests/harness/client.h"
#include "tests/harness/daemon.h"
#include "tests/harness/gates.h"
#include "tests/harness/old_signer.h"
#include "tests/model/system.h"

namespace leafkeep::model {
namespace {

using harness::Must;
using harness::Postgres;
using harness::Proto;
using harness::Sql;
using harness::Stores;

// In the order of Scheme.
constexpr std::array<std::string_view, 5> kAlgorithms = {
    "LMS-SHA256_M32_H5_W2", "HSS-SHA256_M32_H5_W2_L2", "PRUNE-HORST-S", "LMS-SHA256_M32_H10_W2",
    "HSS-SHA256_M32_H5_W2_H10_W2_L2"};

std::string_view NameOf(Scheme scheme) { return kAlgorithms[static_cast<size_t>(scheme)]; }

const harness::OldSigner& OldSignerOf(int secret) {
  static const std::array<harness::OldSigner, kOutsideSecrets> signers = {
      harness::OldSigner(NameOf(SchemeOfSecret(0)), 'a'),
      harness::OldSigner(NameOf(SchemeOfSecret(1)), 'b'),
      harness::OldSigner(NameOf(SchemeOfSecret(2)), 'c')};
  return signers.at(secret);
}

// Generation is held from Attach on.
struct Database {
  void Attach() { gates.emplace(uri).HoldGeneration(true); }

  std::string uri = Postgres::Shared().NewDatabase();
  harness::SqlSession session{uri};
  std::optional<harness::Gates> gates;
};

std::string PolicyFor(const Guard& guard) {
  harness::Strings rules = {harness::Rule("0", "*", {"sign", "admin"})};
  for (const int person : guard.value_or(std::set<int>())) {
    rules.push_back(harness::Rule(absl::StrCat(person), "*", {"approve"}));
  }
  const std::string approvals = absl::StrCat(
      R"({"keys": ["a", "b"], "for": ["sign", "admin"], "count": )", kApprovalsNeeded, "}");
  return absl::StrCat(R"({"rules": [)", absl::StrJoin(rules, ","), R"(], "approvals": [)",
                      guard.has_value() ? approvals : "", "]}");
}

struct Replica {
  Replica(Database& on, Stores with, harness::Access& access)
      : database(on),
        stores(std::move(with)),
        daemon(stores, harness::Join(access.DaemonFlags(), {"--sweep-interval=3600"})),
        client(daemon.address(), access.OptionsOf("0")) {}

  Database& database;
  const Stores stores;
  harness::Daemon daemon;
  harness::Client client;
};

KeyState StateOf(v1::KeyState state) {
  if (state == v1::KEY_STATE_GENERATION_FAILED) return KeyState::kPending;
  return static_cast<KeyState>(state - v1::KEY_STATE_PENDING_GENERATION);
}

// An HSS signature of two levels: 4 bytes, the top tree's signature, the lower tree's key, ...
void ReadTopLeaf(std::string_view bytes, Signature& signature) {
  constexpr size_t kTopSignatureSize = 12 + 32 * (1 + 133 + 5);
  signature.top_leaf = LoadBe(AsView(bytes.substr(4, 4)));
  signature.lower_tree = bytes.substr(4 + kTopSignatureSize, 56);
}

class RealSystem final : public System {
 public:
  explicit RealSystem(bool file_witness) : file_witness_(file_witness) {
    stores_ = {main_.uri, NewWitnessPlace(), {folder_ / "kek0"}};
    harness::MustRun(stores_.Command("init"));
    Start(0, main_, stores_.witness);
    Must(client(0).CreateAndWait("bell", NameOf(Scheme::kLms)));
    main_.Attach();
    Rejoin();
  }

  absl::Status Create(int replica, const std::string& key, Scheme scheme) override {
    v1::CreateKeyRequest request = Proto("key: '", key, "' algorithm: '", NameOf(scheme), "'");
    if (scheme == Scheme::kFewTime) request.mutable_settings()->set_max_signatures(kFewTimeLimit);
    return client(replica).CreateKey(request).status();
  }

  absl::Status ImportKey(int replica, const std::string& key, const Import& import) override {
    const harness::OldSigner& old = OldSignerOf(import.secret);
    v1::ImportKeyRequest request = old.ImportAs(key, NameOf(import.scheme), import.next_leaf);
    if (import.leaf_limit.has_value()) request.set_leaf_limit(*import.leaf_limit);
    if (import.with_last_signature) request.set_last_signature(old.Sign(import.next_leaf - 1));
    return client(replica).ImportKey(request).status();
  }

  absl::Status Rotate(int replica, const std::string& key) override {
    return client(replica).CreateKeyVersion(Proto("key: '", key, "'")).status();
  }

  bool Generate(int replica) override {
    if (!IsPaired(replica)) return false;
    auto& [uri, session, gates] = replicas_[replica]->database;
    gates->HoldGeneration(false);
    const bool done = harness::WaitUntil([&] {
      return Must(
                 session.Run("SELECT FROM key_version WHERE state = 0 AND generation_failure = ''"))
          .empty();
    });
    if (!done) harness::Fail("generation does not end:\n" + replicas_[replica]->daemon.Log());
    gates->HoldGeneration(true);
    return true;
  }

  absl::Status Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf) override {
    return client(0).Confirm(ref.key, ref.version, next_leaf).status();
  }

  absl::Status Apply(int replica, Change change, const VersionRef& ref, uint64_t number) override {
    const std::string version = absl::StrCat("key: '", ref.key, "' version: ", ref.version);
    switch (change) {
#define LK_CASE(name, ...) \
  case Change::k##name:    \
    return client(replica).name##KeyVersion(Proto(version)).status();
      LK_VERSION_CALLS(LK_CASE)
      case Change::kAdvance:
        return client(replica).AdvanceKeyVersion(Proto(version, " next_leaf: ", number)).status();
      default:
        return client(replica)
            .UpdateKey(Proto("key: '", ref.key, "' settings { max_signatures: ", number, " }"))
            .status();
    }
  }

  absl::StatusOr<Signature> Sign(int replica, const VersionRef& ref, int message,
                                 bool lose_commit) override {
    const v1::SignRequest request = Proto("key: '", ref.key, "' version: ", ref.version,
                                          " message: '", message, "' request_id: '", message, "'");
    harness::Gates& gates = *replicas_[replica]->database.gates;
    if (lose_commit) gates.FailSignedRows(true);
    absl::StatusOr<v1::SignResponse> reply;
    (void)harness::WaitUntil([&] {  // The breaker may have paused the key.
      reply = client(replica).Sign(request);
      return lose_commit || !absl::IsUnavailable(reply.status());
    });
    if (lose_commit) gates.FailSignedRows(false);
    RETURN_IF_ERROR(reply.status());

    const Algorithm& algorithm = *Must(harness::FindAlgorithm(reply->algorithm()));
    Signature signature{reply->version(), Must(PublicKey(replica, {ref.key, reply->version()})),
                        algorithm.LeafOf(AsView(reply->signature()))};
    if (!algorithm.Verify(AsView(signature.public_key), AsView(request.message()),
                          AsView(reply->signature()))) {
      harness::Fail("a signature does not verify");
    }
    if (reply->algorithm().starts_with("HSS")) ReadTopLeaf(reply->signature(), signature);
    return signature;
  }

  void SetGuard(const Guard& guard) override {
    access_.SetPolicy(PolicyFor(guard), {&replicas_[0]->daemon, &replicas_[1]->daemon});
  }

  absl::Status Decide(int replica, const std::string& request, int person, bool approve) override {
    harness::Client approver(replicas_[replica]->daemon.address(),
                             access_.OptionsOf(absl::StrCat(person)));
    const Proto id("id: '", request, "'");
    return approve ? approver.GrantApproval(id).status() : approver.DenyApproval(id).status();
  }

  std::set<std::string> UsedRequests(int replica) override {
    std::set<std::string> ids;
    for (const harness::Strings& row : Must(replicas_[replica]->database.session.Run(
             "SELECT lpad(to_hex(id), 16, '0') FROM approval WHERE stage = 1"))) {
      ids.insert(row[0]);
    }
    return ids;
  }

  std::vector<Version> Show(int replica, const std::string& key) override {
    const auto reply = client(replica).GetKey(Proto("key: '", key, "'"));
    if (absl::IsNotFound(reply.status())) return {};
    Must(reply.status());
    std::vector<Version> versions;
    for (const v1::KeyVersion& version : reply->key().versions()) {
      const auto& created = version.create_time();
      versions.push_back({version.version(), created.seconds() * 1'000'000'000 + created.nanos(),
                          StateOf(version.state()), !version.failure().empty(), version.primary(),
                          version.next_leaf(), version.capacity(), version.unconfirmed()});
    }
    return versions;
  }

  absl::StatusOr<std::string> PublicKey(int replica, const VersionRef& ref) override {
    ASSIGN_OR_RETURN(const auto reply, client(replica).GetPublicKey(
                                           Proto("key: '", ref.key, "' version: ", ref.version)));
    return reply.public_key();
  }
  std::string PublicKeyOfSecret(int secret) override { return OldSignerOf(secret).public_key(); }

  // The first sweep to end may have begun before the last step, but not the second.
  bool Sweep(int number, bool expected) override {
    for (int i = 0; i < 2; ++i) {
      const absl::Time start = absl::Now();
      const auto counted = [&] {
        const absl::Duration waited = absl::Now() - start;
        const auto age = replicas_[number]->daemon.Metric("leafkeep_last_sweep_age_seconds");
        return absl::Seconds(age.value()) < waited;
      };
      if (!IsPaired(number)) return false;
      if (!harness::WaitUntil(counted, expected ? harness::kPatience : absl::Seconds(2)))
        return false;
    }
    return true;
  }

  void Crash(int number) override {
    Start(number, replicas_[number]->database, replicas_[number]->stores.witness);
  }

  absl::Status Prune() override { return Command("prune", {"--keep-days=0", "--yes"}); }

  absl::Status Rewrap() override {
    const std::string name = absl::StrCat("kek", stores_.keks.size());
    std::string kek = name;
    kek.resize(32, '\x80');
    stores_.keks.insert(stores_.keks.begin(), harness::WriteFile(folder_ / name, kek));
    RETURN_IF_ERROR(Command("rewrap"));
    for (std::optional<Replica>& replica : replicas_) {
      Stores stores{main_.uri, replica->stores.witness, {stores_.keks.front()}};
      replica.emplace(main_, std::move(stores), access_);
    }
    return absl::OkStatus();
  }

  void BackUp() override {
    std::string witness = file_witness_ ? NewWitnessPlace() : harness::Dump(stores_.witness);
    if (file_witness_) harness::CopyFolder(stores_.witness, witness);
    backups_.emplace_back(harness::Dump(main_.uri), std::move(witness));
  }

  void Restore(int backup) override { harness::Restore(main_.uri, backups_[backup].first); }

  void Fork(int backup) override {
    Database& fork = forks_.emplace_back();
    harness::Restore(fork.uri, backups_[backup].first);
    fork.Attach();
    Start(1, fork, stores_.witness);
  }

  void Clone(int backup) override {
    Database& fork = forks_.emplace_back();
    harness::Restore(fork.uri, backups_[backup].first);
    fork.Attach();
    const std::string witness = NewWitnessPlace();
    PutWitness(backups_[backup].second, witness);
    Start(1, fork, witness);
  }

  // The servers are shared, so a dump stands in for a restart. stamps_test restarts real ones.
  void Restart(Store store) override {
    if (store == Store::kWitness && file_witness_) return harness::ClearShadows(stores_.witness);
    const std::string& uri = store == Store::kWitness ? stores_.witness : main_.uri;
    harness::Restore(uri, harness::Dump(uri));
  }

  void Rejoin() override { Start(1, main_, stores_.witness); }

  void LoseWitness(WitnessLoss how) override {
    const bool whole = how == WitnessLoss::kReplaced;
    if (!file_witness_) {
      Sql(stores_.witness, absl::StrCat("DELETE FROM mark; DELETE FROM version_number;",
                                        "DELETE FROM closed_approval; DELETE FROM last_event;",
                                        whole ? "DELETE FROM identity" : ""));
    } else {
      for (const auto& entry : std::filesystem::directory_iterator(stores_.witness)) {
        if (whole || entry.path().filename() != "leafkeep-witness")
          std::filesystem::remove_all(entry.path());
      }
    }
    if (whole) Must(Command("init"));
  }

  void RollBackWitness(int backup) override {
    PutWitness(backups_[backup].second, stores_.witness);
  }

  absl::Status Reseed(bool move) override {
    if (move) stores_.witness = NewWitnessPlace();
    RETURN_IF_ERROR(Command("reseed", {"--yes"}));
    if (move) Start(0, main_, stores_.witness);
    return absl::OkStatus();
  }

 private:
  harness::Client& client(int replica) { return replicas_[replica]->client; }

  // An update of any key also asks for a sweep.
  bool IsPaired(int replica) {
    const v1::Key bell = Must(client(replica).UpdateKey(Proto("key: 'bell'"))).key();
    return !absl::StrContains(bell.versions(0).failure(), "so nothing signs");
  }

  void PutWitness(const std::string& backup, const std::string& place) const {
    file_witness_ ? harness::CopyFolder(backup, place) : harness::Restore(place, backup);
  }

  std::string NewWitnessPlace() {
    return file_witness_ ? folder_ / absl::StrCat("witness", ++witnesses_)
                         : Postgres::Shared(Postgres::kWitness).NewDatabase();
  }

  void Start(int number, Database& database, const std::string& witness) {
    Stores stores{database.uri, witness, stores_.keks};
    replicas_[number].emplace(database, std::move(stores), access_);
  }

  absl::Status Command(const std::string& name, const harness::Strings& flags = {}) const {
    const harness::Outcome outcome = stores_.Run(name, flags);
    return outcome.exit_code == 0 ? absl::OkStatus() : absl::InternalError(outcome.err);
  }

  const bool file_witness_;
  harness::TempDir folder_;
  harness::Access access_{PolicyFor(std::nullopt)};
  int witnesses_ = 0;
  Database main_;
  std::list<Database> forks_;
  Stores stores_;  // The main database, the present witness, and every KEK from the newest on.
  std::vector<std::pair<std::string, std::string>> backups_;
  std::array<std::optional<Replica>, 2> replicas_;
};

}  // namespace

std::unique_ptr<System> NewSystem(uint64_t variant) {
  return std::make_unique<RealSystem>(variant % 2 == 0);
}

}  // namespace leafkeep::model
