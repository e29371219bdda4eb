#include "storage/witness/anchor.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>

#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "core/mutex.h"
#include "storage/witness/table_indices.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kShortestTimeout = absl::Seconds(2);

uint32_t Today() { return absl::ToUnixSeconds(absl::Now()) / 86400; }

// An abstract socket's name is a lock that lies on no disk, and goes with its last holder.
Descriptor TryLock(std::string_view purpose, uint64_t table) {
  sockaddr_un address{.sun_family = AF_UNIX};
  absl::StrCat("leafkeep-anchor-", purpose, "-", table)
      .copy(address.sun_path + 1, sizeof address.sun_path - 1);
  Descriptor lock(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const bool ours =
      bind(lock.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  return ours ? std::move(lock) : Descriptor();
}

class TpmAnchor final : public Anchor {
 public:
  TpmAnchor(const std::string& tcti, const StoreOptions& options)
      : patience_(std::max(options.stall_timeout, kShortestTimeout)),
        indices_(tcti, patience_),
        writes_per_day_(options.anchor_writes_per_day) {}

  absl::Status Load(bool create) {
    ASSIGN_OR_RETURN(std::optional<AnchorTable> table, indices_.Find());
    if (!table.has_value() && create) {
      table = {.id = static_cast<uint64_t>(RandomId())};
      RETURN_IF_ERROR(indices_.Make(*table));
    }
    if (table.has_value()) {
      id_ = table->id;
      Note(*table);
    }
    return absl::OkStatus();
  }

  absl::Status ClaimForDaemon() override {
    if (id_ == 0) return absl::OkStatus();
    claim_ = TryLock("daemon", id_);
    if (claim_.valid()) return absl::OkStatus();
    return Error(Reason::kBadRequest,
                 "another daemon is using this anchor. A TPM serves one; for replicas, use a "
                 "PostgreSQL witness on another machine.");
  }

  AnchorTable Known() const override {
    const MutexLock lock(mutex_);
    return known_;
  }

  absl::StatusOr<AnchorTable> Read() override {
    if (id_ == 0) return AnchorTable();
    ASSIGN_OR_RETURN(const Descriptor lock, Lock(LockWait::AtMost(patience_)));
    return ReadLocked();
  }

  absl::Status Probe() override {
    if (id_ == 0) return absl::OkStatus();
    const absl::StatusOr<Descriptor> lock = Lock(patience_, /*probing=*/true);
    absl::Status status = lock.ok() ? ReadLocked().status() : lock.status();
    const MutexLock guard(mutex_);
    failure_ = status;
    return status;
  }

  absl::Status Update(absl::FunctionRef<absl::Status(AnchorTable&)> change) override {
    if (id_ == 0) {
      return Error(
          Reason::kBadRequest,
          "the TPM has no table yet. Run `leafkeepd init` with --anchor, and restart the daemon.");
    }
    ASSIGN_OR_RETURN(const Descriptor lock, Lock(patience_));  // It may follow a grant.
    ASSIGN_OR_RETURN(const AnchorTable before, ReadLocked());
    AnchorTable table = before;
    RETURN_IF_ERROR(change(table));
    if (table.entries == before.entries) return absl::OkStatus();
    if (table.entries.size() > AnchorTable::kMostEntries) {
      return Error(Reason::kBadRequest, "the anchor holds its limit of ", AnchorTable::kMostEntries,
                   " key versions, destroyed ones included. Make this one without it.");
    }
    ++table.writes;
    table.writes_on_day =
        std::exchange(table.day, Today()) == Today() ? table.writes_on_day + 1 : 1;
    RETURN_IF_ERROR(Noted(indices_.Write(table, lock)));
    Note(table);
    return absl::OkStatus();
  }

  absl::Status failure() const override {
    const MutexLock lock(mutex_);
    return failure_;
  }

  absl::Status CheckWear(const AnchorTable& table) const override {
    if (table.day != Today() || table.writes_on_day < writes_per_day_) return absl::OkStatus();
    return Error(Reason::kQuotaExceeded, "the anchor has been written ", writes_per_day_,
                 " times today, and a TPM wears out. Wait for 00:00 UTC, or have "
                 "--anchor-writes-per-day raised. Nothing was spent.");
  }

 private:
  // While the TPM is known to fail, only the probe waits for it.
  absl::StatusOr<Descriptor> Lock(absl::Duration wait, bool probing = false) const {
    for (const Instant start = Instant::Now(); start.Elapsed() < wait;) {
      if (!probing) RETURN_IF_ERROR(failure());
      if (Descriptor lock = TryLock("table", id_); lock.valid()) return lock;
      absl::SleepFor(absl::Milliseconds(1));
    }
    absl::Status locked = Error(Reason::kWitnessUnavailable,
                                "the anchor stays locked. Look for a stalled leafkeepd or TPM.");
    return wait < patience_ ? Held(locked) : locked;
  }

  absl::StatusOr<AnchorTable> ReadLocked() {
    const absl::StatusOr<std::optional<AnchorTable>> read = indices_.Read();
    RETURN_IF_ERROR(Noted(read.status()));
    const std::optional<AnchorTable>& table = *read;
    if (!table.has_value() || table->id != id_) {
      return Error(Reason::kWitnessUnavailable,
                   "the TPM's table was damaged or replaced. Restart the daemon.");
    }
    Note(*table);
    return *table;
  }

  // Only a daemon probes, so only there would a failure be forgotten again.
  absl::Status Noted(absl::Status status) {
    const MutexLock lock(mutex_);
    if (!status.ok() && claim_.valid()) failure_ = status;
    return status;
  }

  void Note(const AnchorTable& table) {
    const MutexLock lock(mutex_);
    known_ = table;
  }

  const absl::Duration patience_;
  TableIndices indices_;
  const uint32_t writes_per_day_;
  uint64_t id_ = 0;  // Of the table, or 0 if there is none.
  Descriptor claim_;
  mutable Mutex mutex_;
  AnchorTable known_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<Anchor>> Anchor::Open(const StoreOptions& options, bool create) {
  if (options.anchor.empty()) return nullptr;
  std::string_view tcti = options.anchor;
  // Without a name, tpm2-tools would take whichever TPM they found.
  if (!absl::ConsumePrefix(&tcti, "tpm:") || tcti.empty() || tcti.starts_with(':')) {
    return Error(Reason::kBadRequest, "--anchor takes tpm:TCTI, such as tpm:device:/dev/tpmrm0.");
  }
  auto anchor = std::make_unique<TpmAnchor>(std::string(tcti), options);
  RETURN_IF_ERROR(anchor->Load(create));
  return anchor;
}

}  // namespace leafkeep
