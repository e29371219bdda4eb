#include "storage/custody/other_databases.h"

#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/thread.h"
#include "storage/tables/installation_row.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kBeat = absl::Seconds(1);
constexpr absl::Duration kSilence = absl::Seconds(3);

absl::StatusOr<uint64_t> OwnId(Custody& custody) {
  ASSIGN_OR_RETURN(const sql::Result found, custody.database.Run(SelectIncarnation()));
  const Digest hash = Sha256Of({found[0].NextBytes()});
  return LoadBe(View(hash).first(8));
}

}  // namespace

void Beat(Custody& custody) {
  const absl::StatusOr<uint64_t> own = OwnId(custody);
  if (own.ok()) custody.witness->Beat(*own).IgnoreError();
}

void KeepBeating(Custody& custody) {
  SetThreadName("lk-beat");
  while (Wakeup().Sleep(custody.stop.get_token(), kBeat)) Beat(custody);
}

// It watches for a change, and so needs no two clocks to agree.
absl::Status CheckNoOtherDatabase(Custody& custody) {
  ASSIGN_OR_RETURN(const uint64_t own, OwnId(custody));
  const auto read_others = [&] {
    absl::StatusOr<Witness::Beats> beats = custody.witness->ReadBeats();
    if (beats.ok()) beats->erase(own);
    return beats;
  };
  ASSIGN_OR_RETURN(const Witness::Beats first, read_others());
  if (first.empty()) return absl::OkStatus();
  for (const Instant end = Instant::Now() + kSilence; Instant::Now() < end;) {
    absl::SleepFor(kBeat / 10);
    ASSIGN_OR_RETURN(const Witness::Beats later, read_others());
    if (later.empty()) return absl::OkStatus();
    if (std::ranges::includes(first, later)) continue;
    return Error(Reason::kWitnessShared,
                 "a daemon of another database is using this witness, and this could not be undone "
                 "there. Nothing was changed. Stop the daemons of whichever database is the copy. "
                 "To try a backup out, use `leafkeepd check`.");
  }
  for (const auto& [silent, beat] : first) RETURN_IF_ERROR(custody.witness->ForgetBeat(silent));
  return absl::OkStatus();
}

}  // namespace leafkeep
