// Finds and starts `leafkeep helper`.

#ifndef LEAFKEEP_CLIENT_PLUGIN_SPAWN_H_
#define LEAFKEEP_CLIENT_PLUGIN_SPAWN_H_

#include <sys/types.h>

#include <string>
#include <vector>

#include "client/plugin/outcome.h"

namespace leafkeep::plugin {

// The folder of this plug-in's own file. Ask before the program can change its working folder.
std::string OwnFolder();

// Looks in `folder`, then in `folder`/../bin, then on PATH. `control` becomes its standard input.
Outcome<pid_t> SpawnHelper(const std::string& folder, const std::vector<std::string>& options,
                           int control);

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_SPAWN_H_
