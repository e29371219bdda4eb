// A plug-in's one lock.

#ifndef LEAFKEEP_CLIENT_PLUGIN_FORK_LOCK_H_
#define LEAFKEEP_CLIENT_PLUGIN_FORK_LOCK_H_

#include "core/mutex.h"

namespace leafkeep::plugin {

// fork waits for it, so a child never finds it held, or finds half a change. Nothing waits for a
// daemon while it holds this.
extern Mutex fork_lock;

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_FORK_LOCK_H_
