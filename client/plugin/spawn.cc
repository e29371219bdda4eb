#include "client/plugin/spawn.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <ranges>
#include <string_view>
#include <system_error>

namespace leafkeep::plugin {
namespace {

namespace fs = std::filesystem;

// A set-user-id program must not take a server, or a program, from whoever runs it.
bool TrustsEnvironment() { return getauxval(AT_SECURE) == 0; }

// What steers the host's loader or its OpenSSL is not meant for the helper, which has its own.
void AddVariables(std::map<std::string, std::string>& variables) {
  for (char** entry = environ; TrustsEnvironment() && entry != nullptr && *entry != nullptr;
       ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos || text.starts_with("LD_") ||
        text.starts_with("OPENSSL_") || text.starts_with("PWD=")) {
      continue;
    }
    variables[std::string(text.substr(0, equals))] = text.substr(equals + 1);
  }
}

// Never destroyed, since threads may still call at exit.
const Surroundings& AtLoading() {
  static const Surroundings* const kept = [] {
    auto* surroundings = new Surroundings;
    AddVariables(surroundings->variables);
    Dl_info info = {};
    dladdr(reinterpret_cast<void*>(&AddVariables), &info);
    std::error_code ignored;
    surroundings->own_folder =
        fs::canonical(info.dli_fname != nullptr ? info.dli_fname : "", ignored).parent_path();
    surroundings->variables["PWD"] = fs::current_path(ignored);  // The helper goes there.
    return surroundings;
  }();
  return *kept;
}

__attribute__((constructor)) void OnLoading() { AtLoading(); }

std::string FindHelper(const Surroundings& surroundings) {
  const fs::path folder = surroundings.own_folder;
  std::vector<fs::path> places;
  if (!folder.empty()) places = {folder, folder / "../bin"};
  if (const auto path = surroundings.variables.find("PATH"); path != surroundings.variables.end()) {
    for (const auto& place : std::views::split(path->second, ':')) {
      places.push_back(fs::path(surroundings.variables.at("PWD")) /
                       std::string_view(place.begin(), place.end()));
    }
  }
  for (const fs::path& place : places) {
    std::error_code ignored;
    if (fs::is_regular_file(place / "leafkeep", ignored)) return place / "leafkeep";
  }
  return "/usr/bin/leafkeep";
}

// They point into `words`.
std::vector<char*> PointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Surroundings Surroundings::Current() {
  Surroundings current = AtLoading();
  AddVariables(current.variables);
  return current;
}

Outcome<pid_t> SpawnHelper(const Surroundings& surroundings,
                           const std::vector<std::string>& options, int control) {
  std::vector<std::string> words = {FindHelper(surroundings), "helper"};
  words.insert(words.end(), options.begin(), options.end());
  std::vector<std::string> environment;
  environment.reserve(surroundings.variables.size());
  for (const auto& [name, value] : surroundings.variables)
    environment.push_back(std::string(name).append("=").append(value));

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
  const int error = posix_spawn(&pid, words[0].c_str(), &files, &attributes,
                                PointersTo(words).data(), PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return pid;
  return Failure{"UNAVAILABLE",
                 "cannot start `leafkeep helper`: " + std::generic_category().message(error) +
                     ". Put the program leafkeep on PATH, or in " + surroundings.own_folder + "."};
}

}  // namespace leafkeep::plugin
