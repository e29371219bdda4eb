// Tells whether a daemon's TPM answers, and keeps what the daemon knows of its table fresh.

#ifndef LEAFKEEP_STORAGE_WITNESS_ANCHOR_WATCH_H_
#define LEAFKEEP_STORAGE_WITNESS_ANCHOR_WATCH_H_

#include <stop_token>

#include "storage/types/catalog.h"
#include "storage/types/observer.h"
#include "storage/witness/anchor.h"

namespace leafkeep {

// Until `stop`. It needs a thread of its own, since the TPM may hang.
void WatchAnchor(Anchor& anchor, Catalog& catalog, Observer& observer, const std::stop_token& stop);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_ANCHOR_WATCH_H_
