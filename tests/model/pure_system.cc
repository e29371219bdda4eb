// The custody state machine on stores that are plain values. Each decision is the product's own
// function; this file only stands in for the SQL and the cryptography around them.

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <memory>
#include <set>

#include "absl/functional/function_ref.h"
#include "proto/approval_id.h"
#include "storage/rules/approval_moves.h"
#include "storage/rules/import_range.h"
#include "storage/rules/mark_moves.h"
#include "storage/rules/pairing.h"
#include "storage/rules/shadow_moves.h"
#include "storage/rules/version_numbers.h"
#include "tests/model/system.h"

namespace leafkeep::model {
namespace {

struct Shape {
  uint64_t capacity;
  uint64_t leaves_per_top_leaf;
};
// In the order of Scheme.
constexpr std::array<Shape, 5> kShapes = {
    {{32, 1}, {1024, 32}, {100, 1}, {1024, 1}, {32768, 1024}}};

struct Row : Standing {
  int secret;
  Scheme scheme;
  int kek;
  std::map<int, uint64_t> leaves;  // By message.

  Digest fingerprint() const { return {1, static_cast<uint8_t>(secret)}; }
  Digest binding() const { return {1, static_cast<uint8_t>(secret), static_cast<uint8_t>(scheme)}; }
};

struct Settings {
  uint32_t primary = 0;
  uint64_t max_signatures = kMaxCapacity;
};

struct Database {
  Pairing pairing;
  int kek = 0;
  std::map<std::string, Settings> keys;
  std::map<VersionRef, Row> rows;
  VersionNumbers lost_numbers;
  MarkTable lost_marks;
  std::map<int64_t, ApprovalRequest> requests;
};

Database Restarted(Database database) {
  for (auto& [ref, row] : database.rows) row.stamped_beside = 0;
  return database;
}

using StampedMarks = std::map<Digest, StampedMark>;
// The shadows in its memory, under each witness that they name.
using Machine = std::map<WitnessId, std::set<std::shared_ptr<StampedMarks>>>;

// Each kind has shadows, but only the copies of a folder share theirs. A server's stand for its
// stamps, and go with each restart, restore or copy.
struct Witness {
  Mark Read(const Digest& fingerprint) {
    const Mark mark = moves::WithShadow(marks[fingerprint], (*shadows)[fingerprint]);
    if (mark.current && mark.next_leaf > marks[fingerprint].mark.next_leaf)
      Write(fingerprint, mark);
    return mark;
  }
  void Write(const Digest& fingerprint, const Mark& mark) {
    static uint64_t stamps = 0;
    if (!mark.intact()) return;
    StampedMark& shadow = (*shadows)[fingerprint];
    if (machine != nullptr && mark.current && shadow.stamp == 0) UnstampRelatives(fingerprint);
    shadow = marks[fingerprint] = moves::ForBoth(mark, marks[fingerprint], shadow, ++stamps);
  }

  void UnstampRelatives(const Digest& fingerprint) {
    WitnessIds lineage = identity.replaces;
    lineage.insert(identity.id);
    for (const WitnessId id : lineage) {
      (*machine)[id].insert(shadows);
      for (const auto& relative : (*machine)[id]) (*relative)[fingerprint].stamp = 0;
    }
  }

  WitnessIdentity identity;
  Machine* machine = nullptr;  // Of a folder.
  StampedMarks marks;
  VersionNumbers numbers;
  std::set<int64_t> closed;
  std::shared_ptr<StampedMarks> shadows = std::make_shared<StampedMarks>();
};

struct Replica {
  Database* database;
  Witness* witness;
  int oldest_kek = 0;
  std::set<int64_t> unwrapped = {};
  std::map<Digest, uint64_t> remembered = {};
};

using Move = absl::FunctionRef<absl::Status(VersionState&)>;

absl::Status KeepPaired(Replica& replica) {
  moves::RetireIfReplaced(replica.database->pairing, replica.witness->identity);
  return moves::RecordWitness(replica.database->pairing, replica.witness->identity);
}

absl::Status Unwrap(Replica& replica, const Row& row) {
  if (row.kek < replica.oldest_kek && !replica.unwrapped.contains(row.id)) {
    return Error(Reason::kWrongKek, "no");
  }
  if (row.generated()) replica.unwrapped.insert(row.id);
  return absl::OkStatus();
}

VersionState StateOf(Replica& replica, const Row& row) {
  return {.row = row,
          .mark = replica.witness->Read(row.fingerprint()),
          .binding = row.binding(),
          .remembered = replica.remembered[row.fingerprint()],
          .witness = replica.witness->identity.id};
}

absl::Status Make(Replica& replica, Row& row, Move move) {
  RETURN_IF_ERROR(Unwrap(replica, row));
  RETURN_IF_ERROR(KeepPaired(replica));
  VersionState version = StateOf(replica, row);
  RETURN_IF_ERROR(move(version));
  replica.witness->Write(row.fingerprint(), version.mark);
  static_cast<Standing&>(row) = version.row;
  return absl::OkStatus();
}

// As in the product, a mark that would stay as it is gets no write.
absl::Status Reconcile(Replica& replica, Row& row) {
  RETURN_IF_ERROR(Unwrap(replica, row));
  RETURN_IF_ERROR(KeepPaired(replica));
  VersionState version = StateOf(replica, row);
  const Mark seen = version.mark;
  moves::Reconcile(version);
  if (version.mark != seen) replica.witness->Write(row.fingerprint(), version.mark);
  static_cast<Standing&>(row) = version.row;
  return absl::OkStatus();
}

absl::StatusOr<Row*> Find(Database& database, VersionRef ref) {
  if (const auto key = database.keys.find(ref.key);
      key != database.keys.end() && ref.version == 0) {
    ref.version = key->second.primary;
  }
  const auto found = database.rows.find(ref);
  if (found == database.rows.end()) return Error(Reason::kKeyNotFound, "no");
  return &found->second;
}

std::vector<Row*> RowsOf(Database& database, const std::string& key) {
  std::vector<Row*> rows;
  for (auto& [ref, row] : database.rows) {
    if (ref.key == key) rows.push_back(&row);
  }
  return rows;
}

uint32_t ChooseNumber(Replica& replica, Database& database, const std::string& key,
                      const Digest& fingerprint) {
  VersionNumbers numbers = replica.witness->numbers;
  numbers.insert(database.lost_numbers.begin(), database.lost_numbers.end());
  const std::vector<Row*> rows = RowsOf(database, key);
  return moves::NumberFor(numbers, key, fingerprint, rows.empty() ? 0 : rows.back()->ref.version);
}

Subject SubjectOf(const Row& row, std::string method, uint64_t argument) {
  return {.ref = row.ref,
          .fingerprint = row.fingerprint(),
          .method = std::move(method),
          .detail = absl::StrCat(argument),
          .requester = "0"};
}

class PureSystem final : public System {
 public:
  explicit PureSystem(bool folder) : folder_(folder) {
    LK_CHECK(moves::ChooseWitness(main_.pairing, witness().identity).ok());
  }

  absl::Status Create(int replica, const std::string& key, Scheme scheme) override {
    return AddKey(replica, key, {++secrets_, scheme});
  }

  absl::Status ImportKey(int replica, const std::string& key, const Import& import) override {
    Row row{{.ref = {key}}, import.secret};
    const std::string method = absl::StrCat("import as ", static_cast<int>(import.scheme));
    ASSIGN_OR_RETURN(const auto used,
                     Pass(replicas_[replica], SubjectOf(row, method, import.next_leaf)));
    RETURN_IF_ERROR(AddKey(replica, key, import));
    return Close(replicas_[replica], used);
  }

  absl::Status AddKey(int replica, const std::string& key, const Import& import) {
    Database draft = *replicas_[replica].database;
    if (!std::ranges::all_of(RowsOf(draft, key), &Row::failed)) {
      return Error(Reason::kKeyExists, "no");
    }
    draft.keys[key] = {0, import.scheme == Scheme::kFewTime ? kFewTimeLimit : kMaxCapacity};
    return Add(replicas_[replica], std::move(draft), key, import);
  }

  absl::Status Rotate(int replica, const std::string& key) override {
    Database& database = *replicas_[replica].database;
    const Row& oldest = *RowsOf(database, key).front();
    RETURN_IF_ERROR(oldest.CheckGenerated());
    return Add(replicas_[replica], database, key, {++secrets_, oldest.scheme});
  }

  bool Generate(int number) override {
    Replica& replica = replicas_[number];
    if (!KeepPaired(replica).ok()) return false;
    std::vector<VersionRef> pending;
    for (const auto& [ref, row] : replica.database->rows) {
      if (!row.generated() && !row.failed()) pending.push_back(ref);
    }
    for (const VersionRef& ref : pending) GenerateOne(replica, replica.database->rows[ref]);
    return true;
  }

  // Unlike the product, it wants approval even for a call that would change nothing.
  absl::Status Apply(int number, Change change, const VersionRef& ref, uint64_t amount) override {
    Replica& replica = replicas_[number];
    if (change == Change::kDisable) return Perform(replica, change, ref, amount);
    ASSIGN_OR_RETURN(const Row* row, Find(*replica.database, ref));
    ASSIGN_OR_RETURN(
        const auto used,
        Pass(replica, SubjectOf(*row, absl::StrCat(static_cast<int>(change)), amount)));
    RETURN_IF_ERROR(Perform(replica, change, ref, amount));
    return Close(replica, used);
  }

  absl::Status Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf) override {
    Replica& replica = replicas_[0];
    ASSIGN_OR_RETURN(Row* const row, Find(main_, ref));
    const auto confirm = [&](VersionState& version) { return moves::Confirm(version, next_leaf); };
    VersionState trial = StateOf(replica, *row);
    RETURN_IF_ERROR(confirm(trial));
    ASSIGN_OR_RETURN(const auto used,
                     Pass(replica, SubjectOf(*row, "Confirm", trial.row.next_leaf)));
    RETURN_IF_ERROR(Make(replica, *row, confirm));
    return Close(replica, used);
  }

  static absl::Status Perform(Replica& replica, Change change, const VersionRef& ref,
                              uint64_t amount) {
    ASSIGN_OR_RETURN(Row* const row, Find(*replica.database, ref));
    Settings& settings = replica.database->keys[ref.key];
    switch (change) {
      case Change::kPromote:
        RETURN_IF_ERROR(Reconcile(replica, *row));
        RETURN_IF_ERROR(row->CheckEnabled());
        settings.primary = ref.version;
        return absl::OkStatus();
      case Change::kDisable:
        return Make(replica, *row, moves::Disable);
      case Change::kEnable:
        return Make(replica, *row, moves::Enable);
      case Change::kDestroy:
        return Make(replica, *row, moves::Destroy);
      case Change::kAdvance:
        return Make(replica, *row, [&](auto& version) { return moves::Advance(version, amount); });
      case Change::kLowerLimit:
        if (amount > settings.max_signatures) return Error(Reason::kBadRequest, "no");
        for (Row* each : RowsOf(*replica.database, ref.key)) {
          RETURN_IF_ERROR(Make(replica, *each, [&](VersionState& version) {
            moves::LowerLimit(version, amount);
            return absl::OkStatus();
          }));
        }
        settings.max_signatures = amount;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Signature> Sign(int number, const VersionRef& ref, int message,
                                 bool lose_commit) override {
    Replica& replica = replicas_[number];
    ASSIGN_OR_RETURN(Row* const row, Find(*replica.database, ref));
    RETURN_IF_ERROR(Unwrap(replica, *row));
    uint64_t& remembered = replica.remembered[row->fingerprint()];
    for (int attempt = 0; attempt < 3; ++attempt) {
      RETURN_IF_ERROR(row->CheckEnabled());
      const bool fresh = !row->leaves.contains(message) && row->next_leaf < row->end();
      const WitnessIdentity& identity = replica.witness->identity;
      const absl::StatusOr<std::optional<ApprovalRequest>> used =
          fresh ? Pass(replica, SubjectOf(*row, "Sign", message))
                : std::optional<ApprovalRequest>();
      RETURN_IF_ERROR(used.status());
      Mark mark = replica.witness->Read(row->fingerprint());
      if (fresh && moves::MayAskForGrant(*row, replica.database->pairing.witness, remembered) &&
          identity.id == replica.database->pairing.witness && !identity.retired &&
          moves::Grant(mark, row->binding(), row->next_leaf, 1)) {
        replica.witness->Write(row->fingerprint(), mark);
        RETURN_IF_ERROR(Close(replica, *used, lose_commit));
        row->leaves[message] = row->next_leaf;
        remembered = ++row->next_leaf;
        return SignatureOf(*row, message);
      }
      const Standing before = *row;
      RETURN_IF_ERROR(Reconcile(replica, *row));
      if (before != *row) continue;
      RETURN_IF_ERROR(moves::CheckMark(StateOf(replica, *row)));
      if (row->leaves.contains(message)) return SignatureOf(*row, message);
      if (!fresh) break;
    }
    return Error(Reason::kKeyExhausted, "no");
  }

  void SetGuard(const Guard& guard) override {
    quorum_ = {.count = guard.has_value() ? kApprovalsNeeded : 0,
               .may_approve = [guard](std::string_view person) {
                 return guard.has_value() && guard->contains(person[0] - '0');
               }};
  }

  absl::Status Decide(int number, const std::string& id, int person, bool approve) override {
    Replica& replica = replicas_[number];
    RETURN_IF_ERROR(KeepPaired(replica));
    const auto stored = replica.database->requests.find(*ParseApprovalId(id));
    if (stored == replica.database->requests.end()) return Error(Reason::kApprovalNotFound, "no");
    ApprovalCase it = CaseOf(replica, stored->second);
    RETURN_IF_ERROR((approve ? moves::Approve : moves::Deny)(it, absl::StrCat(person)));
    stored->second = it.request;
    if (!approve) replica.witness->closed.insert(it.request.id);
    return absl::OkStatus();
  }

  std::set<std::string> UsedRequests(int number) override {
    std::set<std::string> ids;
    for (const auto& [id, request] : replicas_[number].database->requests) {
      if (request.stage == ApprovalStage::kUsed) ids.insert(ApprovalIdText(id));
    }
    return ids;
  }

  std::vector<Version> Show(int number, const std::string& key) override {
    Replica& replica = replicas_[number];
    const bool paired = KeepPaired(replica).ok();
    std::vector<Version> versions;
    for (const Row* row : RowsOf(*replica.database, key)) {
      VersionState shown = StateOf(replica, *row);
      bool failure = row->failed();
      bool unconfirmed = false;
      if (row->generated() && row->state != KeyState::kDestroyed) {
        if (paired) moves::Reconcile(shown);
        const absl::Status checked = moves::CheckMark(shown);
        failure = !paired || !checked.ok();
        unconfirmed = paired && ReasonOf(checked) == Reason::kKeyUnconfirmed;
      }
      versions.push_back({row->ref.version, row->id, shown.row.state, failure,
                          row->ref.version == replica.database->keys[key].primary,
                          shown.row.next_leaf, shown.row.leaf_limit, unconfirmed});
    }
    return versions;
  }

  absl::StatusOr<std::string> PublicKey(int replica, const VersionRef& ref) override {
    ASSIGN_OR_RETURN(const Row* row, Find(*replicas_[replica].database, ref));
    return PublicKeyOfSecret(row->secret);
  }
  std::string PublicKeyOfSecret(int secret) override { return absl::StrCat(secret); }

  bool Sweep(int number, bool /*expected*/) override {
    Replica& replica = replicas_[number];
    if (!KeepPaired(replica).ok()) return false;
    Witness& witness = *replica.witness;
    bool counts = true;
    VersionNumbers unheld = witness.numbers;
    std::set<Digest> held;
    for (auto& [ref, row] : replica.database->rows) {
      if (row.generated()) unheld.erase(ref);
      if (row.generated()) held.insert(row.fingerprint());
      const bool lacks_number = row.generated() && !witness.numbers.contains(ref);
      if ((lacks_number || !moves::InStep(StateOf(replica, row))) &&
          !Reconcile(replica, row).ok()) {
        counts = false;
        continue;
      }
      if (lacks_number) witness.numbers[ref] = row.fingerprint();
      VersionState seen = StateOf(replica, row);
      if (seen.mark.last_grant == 0 || !moves::CheckMark(seen).ok()) continue;
      moves::NoteCommitted(seen.mark, row.next_leaf);
      witness.Write(row.fingerprint(), seen.mark);
    }
    replica.database->lost_numbers.merge(unheld);
    for (const auto& [fingerprint, stored] : witness.marks) {
      const Mark mark = witness.Read(fingerprint);
      if (!mark.generated() || held.contains(fingerprint)) continue;
      moves::Recall(replica.database->lost_marks[fingerprint], mark);
    }
    return counts;
  }

  void Crash(int number) override {
    Start(number, *replicas_[number].database, *replicas_[number].witness);
  }

  absl::Status Prune() override {
    for (auto& [ref, row] : main_.rows) {
      if (row.scheme != Scheme::kFewTime) row.leaves.clear();
    }
    return absl::OkStatus();
  }

  absl::Status Rewrap() override {
    main_.kek = ++newest_kek_;
    for (auto& [ref, row] : main_.rows) row.kek = newest_kek_;
    for (int number = 0; number < 2; ++number) {
      Crash(number);
      replicas_[number].oldest_kek = newest_kek_;
    }
    return absl::OkStatus();
  }

  void BackUp() override { backups_.emplace_back(main_, witness()); }
  void Restore(int backup) override { main_ = Restarted(backups_[backup].first); }
  void Fork(int backup) override { Start(1, fork_ = Restarted(backups_[backup].first), witness()); }
  void Clone(int backup) override {
    Start(1, fork_ = Restarted(backups_[backup].first), clone_ = CopyOfWitness(backup));
  }
  void Rejoin() override { Start(1, main_, witness()); }
  void Restart(Store store) override {
    if (store == Store::kDatabase) main_ = Restarted(main_);
    if (store == Store::kWitness) witness().shadows->clear();
  }

  void LoseWitness(WitnessLoss how) override {
    Witness empty = NewWitness();
    if (how == WitnessLoss::kEmptied) empty.identity = witness().identity;
    if (how == WitnessLoss::kEmptied && folder_) empty.shadows = witness().shadows;
    witness() = empty;
    if (how == WitnessLoss::kEmptied) return;
    LK_CHECK(moves::ChooseWitness(main_.pairing, witness().identity).ok());
  }
  void RollBackWitness(int backup) override { witness() = CopyOfWitness(backup); }

  absl::Status Reseed(bool move) override {
    if (move && folder_) {
      for (auto& [fingerprint, shadow] : *witness().shadows) shadow.stamp = 0;
    }
    if (move) witnesses_.push_back(NewWitness());
    moves::RenewWitness(main_.pairing, witness().identity, ++ids_);
    Replica command{&main_, &witness()};
    RETURN_IF_ERROR(KeepPaired(command));
    witness().numbers.insert(main_.lost_numbers.begin(), main_.lost_numbers.end());
    for (const auto& lost : main_.lost_marks) {
      const Digest& fingerprint = lost.first;
      const auto holds = [&](const auto& entry) {
        return entry.second.generated() && entry.second.fingerprint() == fingerprint;
      };
      if (std::ranges::any_of(main_.rows, holds)) continue;
      Mark mark = witness().Read(fingerprint);
      moves::Recall(mark, lost.second);
      witness().Write(fingerprint, mark);
    }
    for (auto& [ref, row] : main_.rows) {
      RETURN_IF_ERROR(Make(command, row, moves::Reseed));
      if (row.generated()) witness().numbers.emplace(ref, row.fingerprint());
    }
    for (int number = 0; number < 2; ++number) Sweep(number, false);  // Each sees the new id.
    if (move) Start(0, main_, witness());
    return absl::OkStatus();
  }

 private:
  Witness& witness() { return witnesses_.back(); }

  Witness NewWitness() { return {{++ids_}, folder_ ? &machine_ : nullptr}; }

  Witness CopyOfWitness(int backup) const {
    Witness copy = backups_[backup].second;
    if (!folder_) copy.shadows = std::make_shared<StampedMarks>();
    return copy;
  }

  ApprovalCase CaseOf(const Replica& replica, ApprovalRequest request) const {
    request.closed = replica.witness->closed.contains(request.id);
    return {std::move(request), quorum_, replica.witness->identity.id, absl::UnixEpoch()};
  }

  // The request that lets a call through, not yet stored as used, or else the error that names one.
  absl::StatusOr<std::optional<ApprovalRequest>> Pass(Replica& replica, const Subject& subject) {
    if (quorum_.count == 0) return std::nullopt;
    RETURN_IF_ERROR(KeepPaired(replica));
    const Digest binding = subject.Binding();
    int64_t open = 0;
    for (const auto& [id, request] : replica.database->requests) {
      ApprovalCase it = CaseOf(replica, request);
      if (moves::Use(it, binding)) return it.request;
      if (IsOpen(moves::StateOf(it)) && request.subject.Binding() == binding) open = id;
    }
    if (open == 0) {
      open = static_cast<int64_t>(++ids_);
      replica.database->requests[open] =
          moves::Open(open, subject, quorum_, replica.witness->identity.id, absl::UnixEpoch())
              .request;
    }
    return WithApprovalId(Error(Reason::kApprovalRequired, "no"), ApprovalIdText(open));
  }

  static absl::Status Close(Replica& replica, const std::optional<ApprovalRequest>& used,
                            bool lose_commit = false) {
    if (used.has_value()) replica.witness->closed.insert(used->id);
    if (lose_commit) return Error(Reason::kDatabaseUnavailable, "no");
    if (used.has_value()) replica.database->requests[used->id] = *used;
    return absl::OkStatus();
  }

  void Start(int number, Database& database, Witness& with) {
    replicas_[number] = {&database, &with};
    Sweep(number, false);
  }

  // `draft` becomes the database if all goes well.
  absl::Status Add(Replica& replica, Database draft, const std::string& key, const Import& import) {
    if (draft.kek < replica.oldest_kek) return Error(Reason::kWrongKek, "no");
    std::erase_if(draft.rows, [&](const auto& entry) {
      return entry.second.failed() &&
             (entry.first.key == key || entry.second.secret == import.secret);
    });
    for (const auto& [ref, row] : draft.rows) {
      if (row.secret == import.secret) return Error(Reason::kSecretAlreadyHeld, "no");
    }
    const Shape shape = kShapes[static_cast<size_t>(import.scheme)];
    ASSIGN_OR_RETURN(const ImportRange range,
                     moves::SafeRange({.next_leaf = import.next_leaf,
                                       .leaf_limit = import.leaf_limit.value_or(kMaxCapacity),
                                       .capacity = shape.capacity,
                                       .layers = shape.leaves_per_top_leaf > 1 ? 2 : 1,
                                       .leaves_per_top_leaf = shape.leaves_per_top_leaf,
                                       .has_last_signature = import.with_last_signature}));
    Settings& settings = draft.keys[key];
    Row row{{.id = static_cast<int64_t>(++ids_),
             .leaf_limit = std::min(range.leaf_limit, settings.max_signatures),
             .advance_step = range.advance_step},
            import.secret,
            import.scheme,
            newest_kek_};
    row.ref = {key, ChooseNumber(replica, draft, key, row.fingerprint())};
    RETURN_IF_ERROR(Make(replica, row, [&](VersionState& version) {
      const auto noted = draft.lost_marks.find(row.fingerprint());
      if (noted != draft.lost_marks.end()) moves::Recall(version.mark, noted->second);
      return moves::Admit(version, range.first_leaf);
    }));
    if (settings.primary == 0) settings.primary = row.ref.version;
    draft.rows.emplace(row.ref, row);
    draft.pairing = replica.database->pairing;
    *replica.database = std::move(draft);
    return absl::OkStatus();
  }

  static void GenerateOne(Replica& replica, Row& row) {
    const auto generate = [&](VersionState& version) {
      if (row.scheme == Scheme::kTallerLms) moves::Fail(version, "another public key");
      moves::Bind(version);
      moves::Finish(version);
      return absl::OkStatus();
    };
    if (!Make(replica, row, generate).ok() || row.failed()) return;
    Database& database = *replica.database;
    Row numbered = row;
    while (replica.witness->numbers.try_emplace(numbered.ref, row.fingerprint()).first->second !=
           row.fingerprint()) {
      numbered.ref.version = ChooseNumber(replica, database, row.ref.key, row.fingerprint());
    }
    uint32_t& primary = database.keys[row.ref.key].primary;
    if (primary == row.ref.version) primary = numbered.ref.version;
    database.rows.erase(VersionRef(row.ref));
    database.rows.emplace(numbered.ref, numbered);
  }

  Signature SignatureOf(const Row& row, int message) {
    Signature signature{row.ref.version, PublicKeyOfSecret(row.secret)};
    if (row.scheme == Scheme::kFewTime) return signature;
    signature.leaf = row.leaves.at(message);
    if (const uint64_t under = kShapes[static_cast<size_t>(row.scheme)].leaves_per_top_leaf;
        under > 1) {
      signature.top_leaf = *signature.leaf / under;
      signature.lower_tree = absl::StrCat(under);
    }
    return signature;
  }

  const bool folder_;
  uint64_t ids_ = 1;
  int secrets_ = kOutsideSecrets;
  int newest_kek_ = 0;
  Quorum quorum_;
  Database main_;
  Database fork_;
  Machine machine_;
  Witness clone_;
  std::deque<Witness> witnesses_ = {NewWitness()};
  std::array<Replica, 2> replicas_ = {{{&main_, &witness()}, {&main_, &witness()}}};
  std::vector<std::pair<Database, Witness>> backups_;
};

}  // namespace

std::unique_ptr<System> NewSystem(uint64_t variant) {
  return std::make_unique<PureSystem>(variant % 2 == 0);
}

}  // namespace leafkeep::model
