// KeyManager: changing a key.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/custody/key_reports.h"
#include "storage/custody/operation.h"
#include "storage/keys/key_manager.h"
#include "storage/witness/anchor.h"

namespace leafkeep {

absl::StatusOr<VersionInfo> KeyManager::Move(const VersionRef& ref, Description what) {
  Operation operation = operations_.Begin();
  ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Lock(ref));
  what.event->ref = locked->row().ref;
  RETURN_IF_ERROR(operation.Perform(std::move(what)));
  return reports_.RefreshVersion(locked->row().ref);
}

absl::StatusOr<VersionInfo> KeyManager::Disable(const VersionRef& ref, std::string_view caller) {
  return Move(ref, {ApprovalNeed::None(), EventOf("DisableKeyVersion", caller), moves::Disable});
}

absl::StatusOr<VersionInfo> KeyManager::Enable(const VersionRef& ref, std::string_view caller) {
  return Move(ref, {ApprovalNeed::ByEffect(), EventOf("EnableKeyVersion", caller), moves::Enable});
}

absl::StatusOr<VersionInfo> KeyManager::Destroy(const VersionRef& ref, std::string_view caller) {
  RETURN_IF_ERROR(operations_.CheckNoOtherDatabase());
  return Move(ref,
              {ApprovalNeed::ByEffect(), EventOf("DestroyKeyVersion", caller), moves::Destroy});
}

absl::StatusOr<VersionInfo> KeyManager::Advance(const VersionRef& ref, uint64_t next_leaf,
                                                std::string_view caller) {
  RETURN_IF_ERROR(operations_.CheckNoOtherDatabase());
  const auto advance = [=](VersionState& version) { return moves::Advance(version, next_leaf); };
  const AuditEvent event =
      EventOf("AdvanceKeyVersion", caller, {}, absl::StrCat("next_leaf=", next_leaf));
  ASSIGN_OR_RETURN(VersionInfo version, Move(ref, {ApprovalNeed::ByEffect(), event, advance}));
  operations_.sweep_now.Ring();  // A successor may now be due.
  return version;
}

absl::StatusOr<VersionInfo> KeyManager::Promote(const VersionRef& ref, std::string_view caller) {
  Operation operation = operations_.Begin();
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operation.LockKey(ref.key));
  const VersionRef& chosen = ref.version == 0 ? rows.back().ref : ref;
  ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Lock(chosen));
  RETURN_IF_ERROR(locked->row().CheckEnabled());
  operation.rows().MakePrimary(chosen);
  const std::string detail = "public_key_sha256=" + ToHex(Sha256Of({locked->key().public_key}));
  RETURN_IF_ERROR(operation.Perform({ApprovalNeed::ByEffect({.promotes = !locked->row().primary()}),
                                     EventOf("PromoteKeyVersion", caller, chosen, detail)}));
  return reports_.RefreshVersion(chosen);
}

absl::StatusOr<KeyInfo> KeyManager::Update(const std::string& name, const KeySettings& changes,
                                           std::string_view caller) {
  const bool anchors = changes.anchored == true;
  const bool moves_versions = changes.max_signatures.has_value() || anchors;
  const uint64_t limit = changes.max_signatures.value_or(kMaxCapacity);
  if (moves_versions) RETURN_IF_ERROR(operations_.CheckNoOtherDatabase());
  Operation operation = operations_.Begin();
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operation.LockKey(name));
  const VersionRow& oldest = rows.front();
  ASSIGN_OR_RETURN(const Algorithm* algorithm,
                   operations_.options().find_algorithm(oldest.algorithm));
  Effect effect{.before = oldest.settings};
  ASSIGN_OR_RETURN(effect.after,
                   moves::ChangeSettings(oldest.settings, changes, algorithm->info()));
  if (anchors && !operations_.witness().HasAnchor()) return NoAnchor();
  for (const VersionRow& row : rows) {
    if (!moves_versions || row.state == KeyState::kDestroyed) continue;
    ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Lock(row.ref));
    RETURN_IF_ERROR(moves::CheckLimitFits(locked->row(), locked->row().skipped,
                                          locked->row().elsewhere, limit));
  }

  KeySettings agreed = changes;
  if (changes.auto_promote == true) {
    ASSIGN_OR_RETURN(const bool approved, operation.MayPromoteItself(name));
    effect.starts_promoting = !approved || !*oldest.settings.auto_promote;
    // The reserve says when a promotion is due, so those who turn that on agree to it too.
    if (effect.starts_promoting && effect.after.reserve > 0) agreed.reserve = effect.after.reserve;
  }
  const Subject subject{.ref = {name},
                        .fingerprint = oldest.fingerprint,
                        .algorithm = algorithm->info().name,
                        .detail = Describe(agreed)};
  Description what{ApprovalNeed::ByEffect(effect, subject),
                   EventOf("UpdateKey", caller, {name}, Describe(changes)),
                   [=](VersionState& version) {
                     moves::LowerLimit(version, limit);
                     return anchors ? moves::Anchor(version) : absl::OkStatus();
                   }};
  if (effect.starts_promoting || changes.auto_promote == false)
    what.auto_promotes = changes.auto_promote;
  operation.rows().SaveSettings(name, effect.after);
  RETURN_IF_ERROR(operation.Perform(std::move(what)));
  operations_.sweep_now.Ring();  // A successor may now be due.
  return Get(name);
}

}  // namespace leafkeep
