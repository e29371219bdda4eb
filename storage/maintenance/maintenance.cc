// Opens the stores for each command.

#include "storage/maintenance/maintenance.h"

#include "absl/time/clock.h"
#include "storage/custody/custody.h"
#include "storage/maintenance/steps.h"

namespace leafkeep {
namespace {

// A daemon on the old witness must retire it before the operator's next step, which may be a
// restore that makes the database forget.
auto OnNewWitness(Custody& custody, const auto& reseed) -> decltype(reseed()) {
  RETURN_IF_ERROR(custody.witness->Prepare());
  auto outcome = reseed();
  absl::SleepFor(2 * kPairingPoll);
  return outcome;
}

}  // namespace

absl::Status Initialize(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer, Purpose::kInitialize));
  return ChooseWitness(custody->operations);
}

absl::StatusOr<int64_t> Reseed(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer, Purpose::kReseed));
  return OnNewWitness(*custody, [&] { return Reseed(custody->operations); });
}

absl::StatusOr<uint64_t> ReseedAt(const StoreOptions& options, Observer& observer,
                                  const VersionRef& ref, uint64_t next_leaf,
                                  ConfirmRecovery confirm) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer, Purpose::kReseed));
  ASSIGN_OR_RETURN(const Recovery recovery,
                   PlanRecovery(custody->operations, custody->versions, ref, next_leaf));
  RETURN_IF_ERROR(confirm(recovery));
  return OnNewWitness(*custody,
                      [&] { return ReseedAt(custody->operations, recovery.ref, next_leaf); });
}

absl::StatusOr<int64_t> Rewrap(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  return Rewrap(custody->operations);
}

absl::StatusOr<int64_t> WriteOff(const StoreOptions& options, Observer& observer,
                                 const std::string& key) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  return WriteOff(custody->operations, custody->versions, key);
}

absl::StatusOr<int64_t> Prune(const StoreOptions& options, Observer& observer,
                              const std::string& key, absl::Time before, PruneStopped stopped) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  return Prune(custody->operations, custody->versions, key, before, stopped);
}

}  // namespace leafkeep
