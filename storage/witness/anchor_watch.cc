#include "storage/witness/anchor_watch.h"

#include "base/thread.h"
#include "base/wakeup.h"

namespace leafkeep {

void WatchAnchor(Anchor& anchor, Catalog& catalog, Observer& observer,
                 const std::stop_token& stop) {
  // A chip is slow, and anchored keys wait while it is read.
  constexpr absl::Duration kHealthyInterval = absl::Seconds(5);
  constexpr absl::Duration kFailingInterval = absl::Milliseconds(500);
  SetThreadName("lk-anchor");
  bool up = true;
  for (Instant probed = Instant::Now(); Wakeup().Sleep(stop, kFailingInterval);) {
    absl::Status status = anchor.failure();
    if (!up || (status.ok() && probed.Elapsed() >= kHealthyInterval)) {
      status = anchor.Probe();
      probed = Instant::Now();
    }
    if (std::exchange(up, status.ok()) == status.ok()) continue;
    catalog.SetAnchorUp(up);
    observer.Report(up ? Event::kAnchorBack : Event::kAnchorDown, {}, status.message());
  }
}

}  // namespace leafkeep
