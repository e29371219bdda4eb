#include "storage/custody/version_cache.h"

#include "storage/custody/custody.h"

namespace leafkeep {

absl::StatusOr<std::shared_ptr<const Key>> KeyCache::Open(const VersionRow& row) {
  if (row.generated()) return OpenAny(row);
  RETURN_IF_ERROR(OpenAndCheck(row).status());  // It may only look pending.
  return row.CheckGenerated();
}

absl::StatusOr<std::shared_ptr<const Key>> KeyCache::OpenAndCheck(const VersionRow& row) {
  ASSIGN_OR_RETURN(std::shared_ptr<const Key> key, OpenAny(row));
  RETURN_IF_ERROR(backend_.Noted(row.ref, CheckStateTag(*key, row)));
  return key;
}

absl::StatusOr<std::shared_ptr<const Key>> KeyCache::OpenAny(const VersionRow& row,
                                                             sql::Transaction* transaction) {
  {
    const std::scoped_lock lock(mutex_);
    // A row that an edit gave another name must go to the KEK, which refuses it.
    const auto found = by_id_.find(row.id);
    if (found != by_id_.end() && found->second->ref.key == row.ref.key &&
        found->second->ref.version == row.ref.version) {
      return found->second;
    }
  }
  ASSIGN_OR_RETURN(const sql::Result selected,
                   transaction != nullptr ? transaction->Run(SelectStoredKey(row.id))
                                          : backend_.database.Run(SelectStoredKey(row.id)));
  const absl::StatusOr<StoredKey> stored = UnwrapKey(backend_.keyring, selected);
  RETURN_IF_ERROR(backend_.Noted(row.ref, stored.status()));
  if (stored->pending && row.generated()) {
    return Error(Reason::kKeyNotReady, "the database was just restored. Retry.");
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Key> key, backend_.MakeKey(*stored));
  if (stored->pending) return key;

  const std::scoped_lock lock(mutex_);
  return by_id_.try_emplace(row.id, std::move(key)).first->second;
}

absl::StatusOr<KeyCache::Resolved> KeyCache::Resolve(const VersionRef& ref) {
  const std::pair name(ref.key, ref.version);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = by_ref_.find(name); found != by_ref_.end()) return found->second;
  }
  ASSIGN_OR_RETURN(const VersionRow row, ReadVersion(backend_.database, ref));
  ASSIGN_OR_RETURN(std::shared_ptr<const Key> key, OpenAndCheck(row));
  RETURN_IF_ERROR(row.CheckEnabled());
  const std::scoped_lock lock(mutex_);
  return by_ref_[name] = {std::move(key), row.leaf_limit};
}

void KeyCache::Forget(const VersionRef& ref) {
  const std::scoped_lock lock(mutex_);
  by_ref_.erase({ref.key, ref.version});
}

void KeyCache::EvictIf(absl::FunctionRef<bool(const Key&)> unwanted) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(by_id_, [&](const auto& entry) { return unwanted(*entry.second); });
  std::erase_if(by_ref_, [&](const auto& entry) { return unwanted(*entry.second.key); });
}

}  // namespace leafkeep
