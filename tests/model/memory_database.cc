// Each method does to plain values what its SQL does to the tables. Processes take turns, so there
// are no locks.

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/model/memory_stores.h"

namespace leafkeep::model {
namespace {

using Contents = DatabaseContents;

Bytes NewWriting() { return PackIds({static_cast<uint64_t>(RandomId())}); }

absl::Status WrongKek() { return Error(Reason::kWrongKek, "this process lacks the KEK"); }

bool HasVersions(const Contents& contents, const std::string& name) {
  return std::ranges::any_of(contents.versions,
                             [&](const auto& entry) { return entry.second.row.ref.key == name; });
}

class MemoryTransaction final : public Transaction,
                                public LockingTables,
                                public ApprovalTable,
                                public EventTable {
 public:
  MemoryTransaction(Contents& stored, Fate& fate) : stored_(stored), fate_(fate) {}

  LockingTables& rows() override { return *this; }
  ApprovalTable& approvals() override { return *this; }
  EventTable& events() override { return *this; }
  absl::Status CheckAlive() override { return absl::OkStatus(); }

  absl::Status Commit() override {
    if (writes_.empty() && !draft_.has_value()) return absl::OkStatus();
    RETURN_IF_ERROR(fate_.BeforeWrite());
    if (has_batch_ && fate_.loses_batches) return Error(Reason::kDatabaseUnavailable, "no commit");
    if (draft_.has_value()) stored_ = *std::exchange(draft_, std::nullopt);
    for (const auto& write : std::exchange(writes_, {})) write(stored_);
    return absl::OkStatus();
  }

  absl::StatusOr<Pairing> ReadPairing() override { return Seen().pairing; }
  absl::StatusOr<Pairing> LockPairing() override { return ReadPairing(); }
  void SavePairing(const Pairing& pairing) override {
    Write([=](Contents& to) { to.pairing = pairing; });
  }
  absl::Status LockCreation() override {
    return Seen().kek < fate_.oldest_kek ? WrongKek() : absl::OkStatus();
  }
  absl::Status RewrapInstallation() override {
    Write([kek = fate_.newest_kek](Contents& to) { to.kek = kek; });
    return absl::OkStatus();
  }
  absl::StatusOr<uint64_t> ReadIncarnation() override { return 0; }
  absl::StatusOr<Secret> ReadSiteKey() override { return absl::UnimplementedError("no sealing"); }
  absl::Status SaveSiteKey(Secret /*key*/) override {
    return absl::UnimplementedError("no sealing");
  }
  absl::Status MigrateRestored() override { return absl::OkStatus(); }
  absl::Status RedateQuotas() override { return absl::OkStatus(); }

  absl::StatusOr<std::vector<VersionRow>> ReadVersions(const WhichVersions& which) override {
    const Contents& seen = Seen();
    std::vector<VersionRow> rows;
    for (const auto& [id, version] : seen.versions) {
      const VersionRef& ref = version.row.ref;
      if (which.id.value_or(id) != id || (!which.key.empty() && which.key != ref.key) ||
          (which.fingerprint && which.fingerprint != version.row.fingerprint) ||
          !AsText(version.made_by).starts_with(AsText(which.made_by)) ||
          (which.under_older_kek && version.kek == fate_.newest_kek)) {
        continue;
      }
      const Contents::Key& key = seen.keys.at(ref.key);
      if (which.version && ref.version != (which.version == 0 ? key.primary : *which.version))
        continue;
      VersionRow& row = rows.emplace_back(version.row);
      row.has_secret = !version.secret.empty();
      row.primary_version = key.primary;
      row.settings = key.settings;
      row.settings.exportable = version.exportable;
    }
    std::ranges::sort(rows, {}, &Standing::ref);
    return rows;
  }
  absl::StatusOr<std::vector<VersionRow>> LockVersions(const WhichVersions& which) override {
    return ReadVersions(which);
  }
  absl::StatusOr<int64_t> CountVersions() override { return Seen().versions.size(); }

  void LockKey(const std::string& /*name*/) override {}
  void SaveSettings(const std::string& name, const KeySettings& settings) override {
    Write([=](Contents& to) { to.keys[name].settings = settings; });
  }
  void MakePrimary(const VersionRef& ref) override {
    Write([=](Contents& to) { to.keys.at(ref.key).primary = ref.version; });
  }

  absl::Status InsertPending(const VersionSecrets& secrets, const OpenVersion& key,
                             const Standing& standing) override {
    VersionRow row{standing, StateTag(key, standing), secrets.fingerprint, secrets.algorithm};
    row.id = secrets.id;
    row.ref = key.ref;
    Write([row, made_by = secrets.made_by](Contents& to) {
      if (!HasVersions(to, row.ref.key)) to.keys.at(row.ref.key).primary = row.ref.version;
      to.versions[row.id].row = row;
      to.versions[row.id].made_by = made_by;
    });
    return SaveSecrets(secrets);
  }

  void SaveVersion(const OpenVersion& key, const VersionRow& row,
                   std::span<const LedgerEntry> gaps) override {
    Insert(row.id, gaps);
    Write([row, tag = StateTag(key, row)](Contents& to) {
      Contents::Version& version = to.versions.at(row.id);
      const VersionRef ref = version.row.ref;  // Only SaveSecrets writes the number.
      version.row = row;
      version.row.ref = ref;
      version.row.state_tag = tag;
      version.row.writing = NewWriting();
      if (row.erased()) version.secret.clear();
    });
  }

  absl::Status DeleteFailed(const std::string& name, View fingerprint) override {
    for (const auto& [id, version] : Seen().versions) {
      const VersionRow& row = version.row;
      if (!row.failed() || !(row.ref.key == name || Equal(row.fingerprint, fingerprint))) continue;
      Write([row](Contents& to) {
        to.versions.erase(row.id);
        if (!HasVersions(to, row.ref.key)) to.keys.erase(row.ref.key);
      });
    }
    return absl::OkStatus();
  }

  absl::StatusOr<VersionSecrets> ReadSecrets(int64_t id) override {
    const auto found = Seen().versions.find(id);
    if (found == Seen().versions.end()) return VersionIsGone();
    const Contents::Version& it = found->second;
    if (it.kek < fate_.oldest_kek) return WrongKek();
    return VersionSecrets{id,
                          it.row.ref.key,
                          it.row.ref.version,
                          it.row.fingerprint,
                          it.row.algorithm,
                          !it.row.generated(),
                          it.public_key,
                          it.last_signature,
                          it.exportable,
                          Secret(it.secret),
                          Derivation::kCurrent,
                          Secret(it.tag_key)};
  }

  absl::Status SaveSecrets(const VersionSecrets& secrets) override {
    const Contents::Version saved{{},
                                  fate_.newest_kek,
                                  ToBytes(secrets.secret.view()),
                                  ToBytes(secrets.tag_key.view()),
                                  secrets.public_key,
                                  secrets.last_signature,
                                  /*made_by=*/{},
                                  secrets.exportable};
    Write([saved, id = secrets.id, number = secrets.version](Contents& to) {
      const Contents::Version old = std::exchange(to.versions.at(id), saved);
      Contents::Version& version = to.versions.at(id);
      std::tie(version.row, version.ledger, version.ranges, version.made_by) =
          std::tie(old.row, old.ledger, old.ranges, old.made_by);
      version.row.ref.version = number;
      version.row.writing = NewWriting();
    });
    return absl::OkStatus();
  }

  absl::StatusOr<BatchStart> LockBatch(const OpenVersion& key, std::span<const View> retry_keys,
                                       const std::set<std::string_view>& /*limited*/) override {
    ASSIGN_OR_RETURN(std::vector<VersionRow> rows, ReadVersions({.id = key.id}));
    if (rows.empty()) return BatchStart();
    BatchStart start{std::move(rows.front()), Seen().pairing.witness};
    for (const auto& [leaf, entry] : Seen().versions.at(key.id).ledger) {
      const auto is_its_key = [its = View(entry.retry_key)](View key) { return Equal(key, its); };
      if (std::ranges::any_of(retry_keys, is_its_key)) start.earlier.push_back(entry);
    }
    return start;
  }

  void RecordBatch(const OpenVersion& key, const Standing& after,
                   std::span<const LedgerEntry> entries, const Quotas& /*quotas*/) override {
    has_batch_ = true;
    Insert(key.id, entries);
    Write([id = key.id, next_leaf = after.next_leaf, tag = StateTag(key, after)](Contents& to) {
      VersionRow& row = to.versions.at(id).row;
      std::tie(row.next_leaf, row.state_tag, row.writing) =
          std::tuple(next_leaf, tag, NewWriting());
    });
  }

  absl::StatusOr<std::vector<LedgerEntry>> ReadEntries(const OpenVersion& key,
                                                       const WhichEntries& which) override {
    std::vector<LedgerEntry> entries;
    for (const auto& [leaf, entry] : Seen().versions.at(key.id).ledger) {
      if (leaf >= which.from && which.kind.value_or(entry.kind) == entry.kind)
        entries.push_back(entry);
    }
    if (which.from_the_end) std::ranges::reverse(entries);
    entries.resize(std::min(entries.size(), which.count));
    return entries;
  }
  absl::StatusOr<uint64_t> ReadLedgerEnd(const OpenVersion& /*key*/, uint64_t /*leaf*/) override {
    return absl::UnimplementedError("no audit");
  }
  void ReplaceEntries(const OpenVersion& key, const LedgerEntry& entry) override {
    Write([id = key.id, entry](Contents& to) {
      auto& ledger = to.versions.at(id).ledger;
      ledger.erase(ledger.lower_bound(entry.leaf), ledger.lower_bound(entry.leaf + entry.span));
    });
    Insert(key.id, {&entry, 1});
  }

  absl::StatusOr<RangesByVersion> ReadRanges(std::span<const int64_t> ids,
                                             const OpenVersion* /*key*/) override {
    RangesByVersion ranges;
    for (const int64_t id : ids) ranges[id] = Seen().versions.at(id).ranges;
    return ranges;
  }
  void InsertRange(const OpenVersion& key, const LeafRange& range) override {
    Write([id = key.id, range](Contents& to) {
      to.versions.at(id).ranges.emplace_back(range).tag_valid = true;
    });
  }

  absl::StatusOr<VersionNumbers> ReadLostNumbers(const std::string& key) override {
    VersionNumbers numbers = Seen().lost_numbers;
    std::erase_if(numbers,
                  [&](const auto& entry) { return !key.empty() && entry.first.key != key; });
    return numbers;
  }
  absl::StatusOr<MarkTable> ReadLostMarks(std::optional<Digest> fingerprint) override {
    MarkTable marks = Seen().lost_marks;
    std::erase_if(
        marks, [&](const auto& entry) { return fingerprint.value_or(entry.first) != entry.first; });
    for (const auto& [id, version] : Seen().versions) {
      if (version.row.generated()) marks.erase(version.row.fingerprint);
    }
    return marks;
  }
  void SaveLost(const VersionNumbers& numbers, const MarkTable& marks) override {
    Write([=](Contents& to) {
      to.lost_numbers.insert(numbers.begin(), numbers.end());
      for (const auto& [fingerprint, mark] : marks) {
        Mark& noted = to.lost_marks[fingerprint];
        noted = {.condition = Mark::kIntact,
                 .binding = std::max(noted.binding, mark.binding),
                 .next_leaf = std::max(noted.next_leaf, mark.next_leaf),
                 .leaf_limit = std::min(noted.leaf_limit, mark.leaf_limit),
                 .state = std::max(noted.state, mark.state),
                 .range_end = std::max(noted.range_end, mark.range_end)};
      }
    });
  }

  // Only gauges rest on these two.
  absl::StatusOr<Glimpses> GlimpseEntries(std::span<const LedgerPlace> places) override {
    return Glimpses(places.size());
  }
  absl::StatusOr<uint64_t> ReadLedgerBytes() override { return 0; }

  absl::StatusOr<std::vector<ApprovalRequest>> Read(const WhichRequests& which) override {
    std::vector<ApprovalRequest> requests;
    for (const auto& [id, request] : Seen().requests) {
      if (which.id.value_or(id) != id || (which.open && request.stage != ApprovalStage::kOpen))
        continue;
      if (which.bindings.empty() ||
          std::ranges::count(which.bindings, request.subject.Binding()) > 0)
        requests.push_back(request);
    }
    return requests;
  }
  absl::StatusOr<OpenCounts> CountOpen() override {
    OpenCounts counts;
    for (const auto& [id, request] : Seen().requests) {
      if (request.stage == ApprovalStage::kOpen) ++counts[request.subject.requester];
    }
    return counts;
  }
  absl::Status Insert(std::span<const ApprovalRequest> requests) override {
    for (const ApprovalRequest& request : requests) RETURN_IF_ERROR(Update(request));
    return absl::OkStatus();
  }
  absl::Status Update(const ApprovalRequest& request) override {
    Write([request](Contents& to) { to.requests[request.id] = request; });
    return absl::OkStatus();
  }
  absl::StatusOr<Approvers> ReadPromotionApprovers(const std::string& key) override {
    return Seen().promotion_approvers.contains(key) ? Seen().promotion_approvers.at(key)
                                                    : Approvers();
  }
  absl::Status SavePromotionApprovers(const std::string& key, const Approvers& approvers) override {
    Write([=](Contents& to) { to.promotion_approvers[key] = approvers; });
    return absl::OkStatus();
  }

  // Only the events' numbers are kept.
  absl::StatusOr<std::vector<AuditEvent>> Read(const WhichEvents& /*which*/) override {
    return std::vector<AuditEvent>();
  }
  absl::StatusOr<uint64_t> Lock() override { return stored_.last_event; }
  absl::StatusOr<std::optional<PolicySummary>> ReadLastPolicy() override { return std::nullopt; }
  void SaveLastPolicy(const PolicySummary& /*policy*/) override {}
  void Insert(const AuditEvent& event) override {
    Write([number = event.number](Contents& to) {
      LK_CHECK(std::exchange(to.last_event, number) < number);
    });
  }

 private:
  void Write(std::function<void(Contents&)> write) { writes_.push_back(std::move(write)); }

  // Only a transaction that reads after it has written needs a copy.
  const Contents& Seen() {
    if (!writes_.empty() && !draft_.has_value()) draft_ = stored_;
    for (const auto& write : std::exchange(writes_, {})) write(*draft_);
    return draft_.has_value() ? *draft_ : stored_;
  }

  void Insert(int64_t id, std::span<const LedgerEntry> entries) {
    for (const LedgerEntry& entry : entries) {
      Write([=](Contents& to) {
        const auto [stored, is_new] = to.versions.at(id).ledger.emplace(entry.leaf, entry);
        LK_CHECK(is_new);
        stored->second.tag_valid = true;
      });
    }
  }

  Contents& stored_;
  Fate& fate_;
  std::vector<std::function<void(Contents&)>> writes_;
  std::optional<Contents> draft_;
  bool has_batch_ = false;
};

class MemoryDatabase final : public Database {
 public:
  MemoryDatabase(Contents& contents, Fate& fate) : contents_(contents), fate_(fate) {}

  std::unique_ptr<Transaction> Begin() override {
    return std::make_unique<MemoryTransaction>(contents_, fate_);
  }
  Tables& tables() override { return reader_; }
  EventTable& events() override { return reader_; }

 private:
  Contents& contents_;
  Fate& fate_;
  MemoryTransaction reader_{contents_, fate_};
};

}  // namespace

DatabaseContents DatabaseContents::WithoutStamps() const {
  DatabaseContents copy = *this;
  for (auto& [id, version] : copy.versions) {
    version.row.stamped_beside = 0;
    version.row.writing = NewWriting();
  }
  return copy;
}

std::unique_ptr<Database> NewMemoryDatabase(DatabaseContents& contents, Fate& fate) {
  return std::make_unique<MemoryDatabase>(contents, fate);
}

}  // namespace leafkeep::model
