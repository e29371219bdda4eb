// The tables of keys and their leaves, as the rest of storage sees them. Wrapping, and every tag
// but that of a version's row, stay behind this. The model-based test has them in memory.

#ifndef LEAFKEEP_STORAGE_TABLES_TABLES_H_
#define LEAFKEEP_STORAGE_TABLES_TABLES_H_

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/rules/mark_moves.h"
#include "storage/rules/pairing.h"
#include "storage/rules/version_numbers.h"
#include "storage/tables/version_row.h"
#include "storage/types/ledger_entry.h"
#include "storage/types/ledger_walk.h"

namespace leafkeep {

// The versions that meet all that is given, by name and number.
struct WhichVersions {
  std::string key;
  std::optional<uint32_t> version;  // 0: the primary one.
  std::optional<int64_t> id;
  std::optional<Digest> fingerprint;
  bool under_older_kek = false;
  View made_by;  // The start of VersionSecrets::made_by.
  // Of up to this many keys whose names follow `after`.
  std::optional<size_t> keys;
  std::string after;
};

// Up to `count` entries of a ledger, of those that start at `from` or later.
struct WhichEntries {
  uint64_t from = 0;
  size_t count = kMaxCapacity;
  std::optional<EntryKind> kind;
  bool from_the_end = false;
};

using RangesByVersion = std::map<int64_t, std::vector<LeafRange>>;

// What anyone may do, with or without a transaction.
class Tables {
 public:
  virtual ~Tables() = default;

  // It refuses a database that a later release has migrated. Under a version's lock, call it after
  // taking the lock: a reseed changes the pairing first, and then waits for each lock.
  virtual absl::StatusOr<Pairing> ReadPairing() = 0;
  // Names this database for as long as its server stays up, and no copy of it.
  virtual absl::StatusOr<uint64_t> ReadIncarnation() = 0;
  // Other sites seal to it what they hand over. Empty if there is none yet.
  virtual absl::StatusOr<Secret> ReadSiteKey() = 0;

  virtual absl::StatusOr<std::vector<VersionRow>> ReadVersions(const WhichVersions& which) = 0;
  virtual absl::StatusOr<int64_t> CountVersions() = 0;
  // A wrong bit is STATE_CORRUPT.
  virtual absl::StatusOr<VersionSecrets> ReadSecrets(int64_t id) = 0;
  // By their first leaves. Only `key` gets its ranges' tags checked, so showing needs no KEK.
  virtual absl::StatusOr<RangesByVersion> ReadRanges(std::span<const int64_t> ids,
                                                     const OpenVersion* key) = 0;

  virtual absl::StatusOr<std::vector<LedgerEntry>> ReadEntries(const OpenVersion& key,
                                                               const WhichEntries& which) = 0;
  // Where the last entry that starts below `leaf` ends, or 0.
  virtual absl::StatusOr<uint64_t> ReadLedgerEnd(const OpenVersion& key, uint64_t leaf) = 0;
  // For each place, the last entry that starts there or below.
  using Glimpses = std::vector<std::optional<EntryGlimpse>>;
  virtual absl::StatusOr<Glimpses> GlimpseEntries(std::span<const LedgerPlace> places) = 0;
  // On disk, with its indices and notes.
  virtual absl::StatusOr<uint64_t> ReadLedgerBytes() = 0;

  // What the witness knew of versions that have no generated row here. It carries no tag, so
  // nothing signs on its word. Without a key or a fingerprint, they give all.
  virtual absl::StatusOr<VersionNumbers> ReadLostNumbers(const std::string& key) = 0;
  virtual absl::StatusOr<MarkTable> ReadLostMarks(std::optional<Digest> fingerprint) = 0;

  // For the sweep: brings a restored backup to this schema, and has each quota that a wrong clock
  // dated far ahead end tonight.
  virtual absl::Status MigrateRestored() = 0;
  virtual absl::Status RedateQuotas() = 0;

  // These check the name, and explain a key or version that does not exist.
  absl::StatusOr<VersionRow> ReadVersion(const VersionRef& ref);
  absl::StatusOr<std::vector<VersionRow>> ReadVersionsOf(const std::string& name);
  absl::StatusOr<std::vector<LeafRange>> ReadRangesOf(const OpenVersion& key);
};

// What an operation may write besides. Later reads see it, and it lasts if the operation commits.
class WritableTables : public Tables {
 public:
  virtual void SavePairing(const Pairing& pairing) = 0;
  virtual absl::Status SaveSiteKey(Secret key) = 0;
  // Moves the installation's own keys to the first KEK, and has the database name that.
  virtual absl::Status RewrapInstallation() = 0;

  virtual void SaveSettings(const std::string& name, const KeySettings& settings) = 0;
  virtual void MakePrimary(const VersionRef& ref) = 0;
  // Wraps them under the first KEK, and writes them with the version's number and public key.
  virtual absl::Status SaveSecrets(const VersionSecrets& secrets) = 0;
  // Deletes versions whose generation failed, if they have this name or fingerprint, so that a
  // second attempt can take their place. Their secrets are erased already, and their marks stay.
  virtual absl::Status DeleteFailed(const std::string& name, View fingerprint) = 0;

  // A tagged row of a range that was handed over is a licence to seal its package, so make one only
  // once the witness has given the leaves up. It leaves a row that is there already.
  virtual void InsertRange(const OpenVersion& key, const LeafRange& range) = 0;
  // Puts `entry` in the place of those that cover its leaves.
  virtual void ReplaceEntries(const OpenVersion& key, const LedgerEntry& entry) = 0;
  // Keeps the stricter of each mark and what was noted before. A missing mark notes only the
  // secret.
  virtual void SaveLost(const VersionNumbers& numbers, const MarkTable& marks) = 0;
};

using Quotas = std::map<std::string, uint64_t>;  // The leaves spent today, by counter.

// What a batch reads once it holds its version's lock.
struct BatchStart {
  std::optional<VersionRow> row;
  WitnessId witness = 0;
  std::vector<LedgerEntry> earlier;  // Those with its retry keys.
  Quotas quotas;
};

// What Operation alone may do: take the locks, and write a version's row.
class LockingTables : public WritableTables {
 public:
  // Both lock the installation. The second also refuses a daemon that lacks the database's KEK.
  virtual absl::StatusOr<Pairing> LockPairing() = 0;
  virtual absl::Status LockCreation() = 0;
  // The key's own row, and not its versions'.
  virtual void LockKey(const std::string& name) = 0;
  virtual absl::StatusOr<std::vector<VersionRow>> LockVersions(const WhichVersions& which) = 0;
  // One round trip, unless some request is a retry. `limited` are the quotas' counters.
  virtual absl::StatusOr<BatchStart> LockBatch(const OpenVersion& key,
                                               std::span<const View> retry_keys,
                                               const std::set<std::string_view>& limited) = 0;

  // The key's own row must exist. Its first version becomes the primary one.
  virtual absl::Status InsertPending(const VersionSecrets& secrets, const OpenVersion& key,
                                     const Standing& row) = 0;
  // Writes the row with its tag and stamp, and an entry for each of its `gaps`. A version that is
  // destroyed or has failed loses its secret and its trees.
  virtual void SaveVersion(const OpenVersion& key, const VersionRow& row,
                           std::span<const LedgerEntry> gaps) = 0;
  // A tagged `signed` entry is a licence to sign, in any copy of the database, so make one only for
  // leaves that the witness has granted.
  virtual void RecordBatch(const OpenVersion& key, const Standing& after,
                           std::span<const LedgerEntry> entries, const Quotas& quotas) = 0;

  absl::StatusOr<VersionRow> LockVersion(const VersionRef& ref);
};

absl::Status VersionIsGone();

// A caller's name as it is recorded: printable ASCII, which every database encoding accepts.
std::string RecordedCaller(std::string_view caller);
std::vector<std::string> RecordedCallers(std::span<const std::string> callers);

// `caller` is recorded only for leaves that were given up, and `package` for those handed over.
LedgerEntry EntryFor(const Gap& gap, std::string_view caller, View package = {});

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_TABLES_H_
