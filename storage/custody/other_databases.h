// Notices another database on this witness, such as a restored dump beside production. The two may
// both sign, but neither may do there what the other could not undo.

#ifndef LEAFKEEP_STORAGE_CUSTODY_OTHER_DATABASES_H_
#define LEAFKEEP_STORAGE_CUSTODY_OTHER_DATABASES_H_

#include "storage/custody/custody.h"

namespace leafkeep {

// Tells the witness that this database's daemons are using it. A failure is for the probe to find.
void Beat(Custody& custody);
// Does so every second, until a stop is requested.
void KeepBeating(Custody& custody);

// WITNESS_SHARED if another database's daemons are using the witness. Once after a restart, restore
// or failover, it takes three seconds to see that they are not. So call it before taking a lock.
absl::Status CheckNoOtherDatabase(Custody& custody);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_OTHER_DATABASES_H_
