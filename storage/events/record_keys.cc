#include "storage/events/record_keys.h"

namespace leafkeep {
namespace {

OwnKey NewRecordKey() {
  OwnKey key{RandomId(), Secret(sizeof(Digest))};
  FillRandom(key.secret.out());
  return key;
}

Tagger TaggerOf(const OwnKey& key) { return {key.id, Digest{}, key.secret.view()}; }

}  // namespace

RecordKeys::RecordKeys(const KekRing& keks) : keks_(keks), stranger_(TaggerOf(NewRecordKey())) {}

absl::StatusOr<const Tagger*> RecordKeys::Open(const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  if (selected->empty()) return &stranger_;
  {
    const MutexLock lock(mutex_);
    const auto found = by_id_.find((*selected)[0].Next<int64_t>());
    if (found != by_id_.end()) return &found->second;
  }
  ASSIGN_OR_RETURN(const OwnKey key, kRecordKey.Unwrap(keks_, (*selected)[0]));
  const MutexLock lock(mutex_);
  return &by_id_.try_emplace(key.id, TaggerOf(key)).first->second;
}

absl::Status RecordKeys::Make(const sql::Session& session) const {
  return kRecordKey.Save(session, keks_, NewRecordKey());
}

}  // namespace leafkeep
