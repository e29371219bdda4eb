#include "storage/custody/operations.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "storage/custody/operation.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kSilence = absl::Seconds(3);

}  // namespace

Operation Operations::Begin() { return Operation(*this); }

absl::StatusOr<WitnessId> Operations::CheckPairing() {
  return Operation::CheckPairing(tables().ReadPairing(), parts_.witness);
}

absl::StatusOr<WitnessId> Operations::KeepPaired() {
  ASSIGN_OR_RETURN(Pairing pairing, tables().ReadPairing());
  ASSIGN_OR_RETURN(const WitnessId id, Operation::CheckPairing(pairing, parts_.witness));
  if (id == pairing.witness) return id;
  Operation operation = Begin();
  ASSIGN_OR_RETURN(pairing, operation.LockPairing());
  ASSIGN_OR_RETURN(const WitnessIdentity identity, witness().Identity());
  RETURN_IF_ERROR(moves::RecordWitness(pairing, identity));
  operation.rows().SavePairing(pairing);
  RETURN_IF_ERROR(operation.Perform({ApprovalNeed::None()}));
  return id;
}

void Operations::Beat() {
  const absl::StatusOr<uint64_t> own = tables().ReadIncarnation();
  if (own.ok()) witness().Beat(*own).IgnoreError();
}

// It watches for a change, and so needs no two clocks to agree.
absl::Status Operations::CheckNoOtherDatabase() {
  ASSIGN_OR_RETURN(const uint64_t own, tables().ReadIncarnation());
  const auto read_others = [&] {
    absl::StatusOr<Witness::Beats> beats = witness().ReadBeats();
    if (beats.ok()) beats->erase(own);
    return beats;
  };
  ASSIGN_OR_RETURN(const Witness::Beats first, read_others());
  if (first.empty()) return absl::OkStatus();
  for (const Instant end = Instant::Now() + kSilence; Instant::Now() < end;) {
    absl::SleepFor(kBeatInterval / 10);
    ASSIGN_OR_RETURN(const Witness::Beats later, read_others());
    if (later.empty()) return absl::OkStatus();
    if (std::ranges::includes(first, later)) continue;
    return Error(
        Reason::kWitnessShared,
        "a daemon of another database is using this witness, and this step would change its keys "
        "too, for good. Nothing was changed. Stop the daemons of whichever database is the copy. "
        "To try a backup out, use `leafkeepd check`.");
  }
  for (const auto& [silent, beat] : first) RETURN_IF_ERROR(witness().ForgetBeat(silent));
  return absl::OkStatus();
}

uint64_t Operations::Remembered(const Digest& fingerprint) const {
  const MutexLock lock(mutex_);
  const auto found = remembered_.find(fingerprint);
  return found == remembered_.end() ? 0 : found->second;
}

}  // namespace leafkeep
