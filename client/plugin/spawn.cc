#include "client/plugin/spawn.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace leafkeep::plugin {
namespace {

namespace fs = std::filesystem;

// A set-user-id program must not take a server, or a program, from whoever runs it.
bool TrustsEnvironment() { return getauxval(AT_SECURE) == 0; }

// What steers the host's loader or its OpenSSL is not meant for the helper, which has its own.
std::vector<char*> HelperEnvironment() {
  std::vector<char*> kept;
  for (char** entry = environ; TrustsEnvironment() && entry != nullptr && *entry != nullptr;
       ++entry) {
    const std::string_view text = *entry;
    if (!text.starts_with("LD_") && !text.starts_with("OPENSSL_")) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

std::string FindHelper(const std::string& folder) {
  for (const char* place : {"/leafkeep", "/../bin/leafkeep"}) {
    std::error_code ignored;
    if (!folder.empty() && fs::is_regular_file(folder + place, ignored)) return folder + place;
  }
  return TrustsEnvironment() ? "leafkeep" : "/usr/bin/leafkeep";
}

}  // namespace

std::string OwnFolder() {
  Dl_info info = {};
  dladdr(reinterpret_cast<void*>(&OwnFolder), &info);
  std::error_code ignored;
  return fs::canonical(info.dli_fname != nullptr ? info.dli_fname : "", ignored).parent_path();
}

Outcome<pid_t> SpawnHelper(const std::string& folder, const std::vector<std::string>& options,
                           int control) {
  std::vector<std::string> words = {FindHelper(folder), "helper"};
  words.insert(words.end(), options.begin(), options.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, control, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  // In a session of its own, it outlives a Ctrl-C that the host handles.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, arguments[0], &files, &attributes, arguments.data(),
                                 HelperEnvironment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return pid;
  return Failure{"UNAVAILABLE",
                 "cannot start `leafkeep helper`: " + std::generic_category().message(error) +
                     ". Put the program leafkeep on PATH, or in " + folder + "."};
}

}  // namespace leafkeep::plugin
