#include "storage/types/catalog.h"

#include <utility>

namespace leafkeep {
namespace {

void RaiseCounters(KeyInfo& key, int64_t version_id, uint64_t next_leaf, uint64_t skipped) {
  const auto version = std::ranges::find(key.versions, version_id, &VersionInfo::id);
  if (version == key.versions.end()) return;
  version->next_leaf = std::max(version->next_leaf, next_leaf);
  version->skipped = std::max(version->skipped, skipped);
}

void KeepCounters(const KeyInfo& seen, KeyInfo& key) {
  for (const VersionInfo& version : seen.versions) {
    RaiseCounters(key, version.id, version.next_leaf, version.skipped);
  }
}

}  // namespace

std::vector<KeyInfo> Catalog::Keys() const {
  const MutexLock lock(mutex_);
  std::vector<KeyInfo> keys;
  keys.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) keys.push_back(entry.key);
  return keys;
}

StoreHealth Catalog::Health() const {
  const MutexLock lock(mutex_);
  StoreHealth health = health_;
  health.database.Update(probed_.database);
  health.witness.Update(probed_.witness);
  health.kek = probed_.kek;
  health.waiting_approvals = waiting_approvals_;
  health.anchor_up = anchor_up_;
  return health;
}

uint64_t Catalog::Ticket() {
  const MutexLock lock(mutex_);
  return ++clock_;
}

void Catalog::ReplaceAll(std::vector<KeyInfo> keys, uint64_t ticket) {
  std::map<std::string, Entry> fresh;
  for (KeyInfo& key : keys) {
    Entry& entry = fresh[key.name];
    entry.key = std::move(key);
  }
  const MutexLock lock(mutex_);
  for (auto& [name, entry] : entries_) {
    if (entry.replaced_at > ticket) {
      fresh[name] = std::move(entry);
    } else if (entry.counted_at > ticket && fresh.contains(name)) {
      KeepCounters(entry.key, fresh[name].key);
    }
  }
  entries_.swap(fresh);
}

void Catalog::Replace(KeyInfo key) {
  const MutexLock lock(mutex_);
  Entry& entry = entries_[key.name];
  KeepCounters(entry.key, key);
  entry.key = std::move(key);
  entry.replaced_at = ++clock_;
}

bool Catalog::NoteCounters(const std::string& key, int64_t version_id, uint64_t next_leaf,
                           uint64_t skipped) {
  const MutexLock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return false;
  Entry& entry = found->second;
  RaiseCounters(entry.key, version_id, next_leaf, skipped);
  entry.counted_at = ++clock_;
  return std::ranges::any_of(entry.key.versions, [&](const VersionInfo& version) {
    return version.id == version_id && version.state != KeyState::kPending;
  });
}

void Catalog::SetHealth(StoreHealth health) {
  const MutexLock lock(mutex_);
  health_ = std::move(health);
}

void Catalog::SetProbed(Probed probed) {
  const MutexLock lock(mutex_);
  probed_ = std::move(probed);
}

void Catalog::SetWaitingApprovals(WaitingApprovals waiting) {
  const MutexLock lock(mutex_);
  waiting_approvals_ = std::move(waiting);
}

void Catalog::SetAnchorUp(bool up) {
  const MutexLock lock(mutex_);
  anchor_up_ = up;
}

}  // namespace leafkeep
