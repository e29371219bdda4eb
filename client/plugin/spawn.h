// Finds and starts `leafkeep helper`.

#ifndef LEAFKEEP_CLIENT_PLUGIN_SPAWN_H_
#define LEAFKEEP_CLIENT_PLUGIN_SPAWN_H_

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "client/plugin/outcome.h"

namespace leafkeep::plugin {

// What the helper takes over from the host program.
struct Surroundings {
  // The variables and the working folder from when this plug-in was loaded, since a forked worker
  // may drop the one and leave the other. A variable that is set now takes the older one's place.
  static Surroundings Current();

  std::map<std::string, std::string> variables;
  std::string own_folder;  // Of this plug-in's file.
};

// Looks in the plug-in's folder, then in ../bin, then on PATH. `control` becomes its standard
// input.
Outcome<pid_t> SpawnHelper(const Surroundings& surroundings,
                           const std::vector<std::string>& options, int control);

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_SPAWN_H_
