#include "storage/tables/settings_row.h"

namespace leafkeep {

absl::StatusOr<KeySettings> ChangeSettings(const KeySettings& current, const KeySettings& changes,
                                           const AlgorithmInfo& algorithm) {
  const uint64_t ceiling = current.max_signatures.value_or(algorithm.capacity);
  const uint64_t capacity = changes.max_signatures.value_or(ceiling);
  if (capacity == 0 || capacity > ceiling) {
    return Error(Reason::kBadRequest, "max_signatures must be from 1 to ", ceiling,
                 current.max_signatures ? ": a limit can only fall."
                                        : ", the capacity of " + algorithm.name + ".");
  }
  const KeySettings settings{
      .max_signatures = changes.max_signatures ? changes.max_signatures : current.max_signatures,
      .reserve = changes.reserve.value_or(current.reserve.value_or(0)),
      .successor_at = changes.successor_at.value_or(current.successor_at.value_or(0)),
      .auto_promote = changes.auto_promote.value_or(current.auto_promote.value_or(false)),
      .exportable = changes.exportable.value_or(current.exportable.value_or(false)),
      .anchored = changes.anchored.value_or(current.anchored.value_or(false))};
  if (current.exportable.has_value() && settings.exportable != current.exportable) {
    return Error(Reason::kBadRequest,
                 "whether a key is exportable is fixed when it is made. Make a new key.");
  }
  if (current.anchored == true && settings.anchored == false) {
    return Error(
        Reason::kBadRequest,
        "a key stays anchored. To leave a TPM, follow \"Unconfirmed keys\" in the runbook.");
  }
  if (*settings.reserve >= capacity) {
    return Error(Reason::kBadRequest, "a reserve of ", *settings.reserve, " would leave none of ",
                 capacity, " signatures for ordinary use. Choose a smaller one.");
  }
  if (*settings.successor_at > 100) {
    return Error(Reason::kBadRequest, "successor_at is a percentage: 1 to 100, or 0 for never.");
  }
  return settings;
}

sql::Statement SaveSettings(const std::string& name, const KeySettings& settings) {
  return {
      "INSERT INTO signing_key (name, max_signatures, reserve, successor_at, auto_promote, "
      "anchored)"
      " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (name) DO UPDATE"
      " SET max_signatures = $2, reserve = $3, successor_at = $4, auto_promote = $5, anchored = $6",
      {name, settings.max_signatures, settings.reserve, settings.successor_at,
       settings.auto_promote, settings.anchored}};
}

sql::Statement MakePrimary(const VersionRef& ref) {
  return {"UPDATE signing_key SET primary_version = $2 WHERE name = $1", {ref.key, ref.version}};
}

sql::Statement LockSettings(const std::string& name) {
  return {"SELECT FROM signing_key WHERE name = $1 FOR NO KEY UPDATE", {name}};
}

sql::Statement MakeFirstPrimary(const VersionRef& ref) {
  return {
      "UPDATE signing_key SET primary_version = $2 WHERE name = $1"
      " AND NOT EXISTS (SELECT FROM key_version WHERE name = $1)",
      {ref.key, ref.version}};
}

sql::Statement DeleteEmptyKey(const std::string& name) {
  return {
      "DELETE FROM signing_key WHERE name = $1"
      " AND NOT EXISTS (SELECT FROM key_version WHERE name = $1)",
      {name}};
}

}  // namespace leafkeep
