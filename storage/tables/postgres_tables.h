// Those tables in PostgreSQL. The SQL is in the files that end in _rows.cc.

#ifndef LEAFKEEP_STORAGE_TABLES_POSTGRES_TABLES_H_
#define LEAFKEEP_STORAGE_TABLES_POSTGRES_TABLES_H_

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/kek/kek_ring.h"
#include "storage/postgres/pool.h"
#include "storage/tables/tables.h"

namespace leafkeep {

absl::Status NotInitialised();

// The start of an UPDATE of key_version that leaves the row as current as it was. Any other takes
// its stamp away.
inline constexpr const char* kUpdateVersionSet =
    "UPDATE key_version SET stamp = kept_stamp(stamp, xmin), ";

// Without a transaction it is thread-safe, and only reads.
class PostgresTables final : public LockingTables {
 public:
  PostgresTables(sql::Session session, const KekRing& keks) : session_(session), keks_(keks) {}

  absl::StatusOr<Pairing> ReadPairing() override;
  absl::StatusOr<Pairing> LockPairing() override;
  void SavePairing(const Pairing& pairing) override;
  absl::Status LockCreation() override;
  absl::StatusOr<uint64_t> ReadIncarnation() override;
  absl::StatusOr<Secret> ReadSiteKey() override;
  absl::Status SaveSiteKey(Secret key) override;
  absl::Status RewrapInstallation() override;
  absl::Status MigrateRestored() override;

  absl::StatusOr<std::vector<VersionRow>> ReadVersions(const WhichVersions& which) override;
  absl::StatusOr<std::vector<VersionRow>> LockVersions(const WhichVersions& which) override;
  absl::StatusOr<int64_t> CountVersions() override;
  absl::Status InsertPending(const VersionSecrets& secrets, const OpenVersion& key,
                             const Standing& row) override;
  void SaveVersion(const OpenVersion& key, const VersionRow& row,
                   std::span<const LedgerEntry> gaps) override;
  absl::Status DeleteFailed(const std::string& name, View fingerprint) override;
  absl::StatusOr<VersionSecrets> ReadSecrets(int64_t id) override;
  absl::Status SaveSecrets(const VersionSecrets& secrets) override;
  void LockKey(const std::string& name) override;
  void SaveSettings(const std::string& name, const KeySettings& settings) override;
  void MakePrimary(const VersionRef& ref) override;

  absl::StatusOr<BatchStart> LockBatch(const OpenVersion& key, std::span<const View> retry_keys,
                                       const std::set<std::string_view>& limited) override;
  void RecordBatch(const OpenVersion& key, const Standing& after,
                   std::span<const LedgerEntry> entries, const Quotas& quotas) override;
  absl::Status RedateQuotas() override;
  absl::StatusOr<std::vector<LedgerEntry>> ReadEntries(const OpenVersion& key,
                                                       const WhichEntries& which) override;
  absl::StatusOr<uint64_t> ReadLedgerEnd(const OpenVersion& key, uint64_t leaf) override;
  absl::StatusOr<Glimpses> GlimpseEntries(std::span<const LedgerPlace> places) override;
  absl::StatusOr<uint64_t> ReadLedgerBytes() override;
  void ReplaceEntries(const OpenVersion& key, const LedgerEntry& entry) override;

  absl::StatusOr<RangesByVersion> ReadRanges(std::span<const int64_t> ids,
                                             const OpenVersion* key) override;
  void InsertRange(const OpenVersion& key, const LeafRange& range) override;
  absl::StatusOr<VersionNumbers> ReadLostNumbers(const std::string& key) override;
  absl::StatusOr<MarkTable> ReadLostMarks(std::optional<Digest> fingerprint) override;
  void SaveLost(const VersionNumbers& numbers, const MarkTable& marks) override;

  // The rest is for an auditor's searches.

  using Entries = absl::StatusOr<std::vector<LedgerEntry>>;
  Entries ReadByRetryKey(const OpenVersion& key, std::span<const View> retry_keys);
  // Up to `count` of those that stand for leaves which may have signed: the lost and the pruned.
  Entries ReadUnrecorded(const OpenVersion& key, size_t count);
  // Up to `count` entries in order, of those that start from `from` and below `end`. It has all
  // that meet `filter`, bar its request id, and may have others: the labels are only searched as
  // bytes.
  Entries Search(const OpenVersion& key, uint64_t from, uint64_t end, size_t count,
                 const LedgerFilter& filter);
  // Where the first entry from `from` on starts.
  absl::StatusOr<std::optional<uint64_t>> ReadFirstLeafFrom(const OpenVersion& key, uint64_t from);

 private:
  static VersionRow NextVersion(sql::Row& row);
  absl::StatusOr<std::vector<VersionRow>> SelectVersions(const WhichVersions& which,
                                                         std::string_view lock);
  void InsertEntries(const OpenVersion& key, std::span<const LedgerEntry> entries);

  const sql::Session session_;
  const KekRing& keks_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_POSTGRES_TABLES_H_
