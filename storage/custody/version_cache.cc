#include "storage/custody/version_cache.h"

#include "storage/custody/upgrade.h"

namespace leafkeep {

absl::StatusOr<std::shared_ptr<const OpenVersion>> VersionCache::Make(
    const VersionSecrets& secrets) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, find_algorithm_(secrets.algorithm));
  absl::StatusOr<std::shared_ptr<const OpenVersion>> key = OpenVersion::Make(secrets, *algorithm);
  RETURN_IF_ERROR(observer_.Noted({secrets.name, secrets.version}, key.status()));
  return key;
}

absl::StatusOr<std::shared_ptr<const OpenVersion>> VersionCache::Open(const VersionRow& row) {
  if (row.generated()) return OpenAny(row, tables_);
  RETURN_IF_ERROR(OpenAndCheck(row).status());  // It may only look pending.
  return row.CheckGenerated();
}

absl::StatusOr<std::shared_ptr<const OpenVersion>> VersionCache::OpenAndCheck(
    VersionRow row, std::optional<Mark> mark) {
  ASSIGN_OR_RETURN(std::shared_ptr<const OpenVersion> key, OpenAny(row, tables_));
  TagRowOfSchema1(*key, row);
  RETURN_IF_ERROR(observer_.Noted(row.ref, CheckStateTag(*key, row)));
  if (mark.has_value()) RETURN_IF_ERROR(CheckCounterTag(*key, row, *mark));
  return key;
}

absl::StatusOr<std::shared_ptr<const OpenVersion>> VersionCache::OpenAny(const VersionRow& row,
                                                                         Tables& tables) {
  {
    const MutexLock lock(mutex_);
    auto found = by_id_.find(row.id);
    // A restore may bring back the secret of a version that was destroyed when it was opened.
    if (found != by_id_.end() && found->second->signer == nullptr && row.has_secret) {
      by_id_.erase(std::exchange(found, by_id_.end()));
    }
    // A row that an edit gave another name must go to the KEK, which refuses it.
    if (found != by_id_.end() && found->second->ref.key == row.ref.key &&
        found->second->ref.version == row.ref.version) {
      return found->second;
    }
  }
  const absl::StatusOr<VersionSecrets> secrets = tables.ReadSecrets(row.id);
  RETURN_IF_ERROR(observer_.Noted(row.ref, secrets.status()));
  if (secrets->name != row.ref.key) {
    return observer_.Noted(
        row.ref, Error(Reason::kStateCorrupt, "the database gives another key's secret for ",
                       Describe(row.ref), ". Restore it from a backup."));
  }
  if (secrets->pending && row.generated()) {
    return Error(Reason::kKeyNotReady, "the database was just restored. Retry.");
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const OpenVersion> key, Make(*secrets));
  if (secrets->pending) return key;

  const MutexLock lock(mutex_);
  return by_id_.try_emplace(row.id, std::move(key)).first->second;
}

absl::StatusOr<VersionCache::Resolved> VersionCache::Resolve(const VersionRef& ref) {
  const std::pair name(ref.key, ref.version);
  {
    const MutexLock lock(mutex_);
    if (const auto found = by_ref_.find(name); found != by_ref_.end()) return found->second;
  }
  ASSIGN_OR_RETURN(const VersionRow row, tables_.ReadVersion(ref));
  ASSIGN_OR_RETURN(std::shared_ptr<const OpenVersion> key, OpenAndCheck(row));
  RETURN_IF_ERROR(row.CheckEnabled());
  const MutexLock lock(mutex_);
  return by_ref_[name] = {std::move(key), row.own_capacity()};
}

void VersionCache::Forget(const VersionRef& ref) {
  const MutexLock lock(mutex_);
  by_ref_.erase({ref.key, ref.version});
}

bool VersionCache::Holds(int64_t id) {
  const MutexLock lock(mutex_);
  return by_id_.contains(id);
}

void VersionCache::EvictIf(absl::FunctionRef<bool(const OpenVersion&)> unwanted) {
  const MutexLock lock(mutex_);
  std::erase_if(by_id_, [&](const auto& entry) { return unwanted(*entry.second); });
  std::erase_if(by_ref_, [&](const auto& entry) { return unwanted(*entry.second.key); });
}

}  // namespace leafkeep
