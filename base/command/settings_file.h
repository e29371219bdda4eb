// A file of NAME=value lines, as systemd's EnvironmentFile and a shell's `.` both read it.

#ifndef LEAFKEEP_BASE_COMMAND_SETTINGS_FILE_H_
#define LEAFKEEP_BASE_COMMAND_SETTINGS_FILE_H_

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bytes.h"

namespace leafkeep {

using Settings = std::vector<std::pair<std::string, std::string>>;

// A value may be in quotes, and a line may start with "export". It expands nothing, and refuses
// what those two would read differently. No error quotes a value.
absl::StatusOr<Settings> ParseSettings(View file, const std::string& path);

// One line of such a file, with its end. `value` has no line end.
std::string SettingLine(std::string_view name, std::string_view value);

// Puts the settings in the file of --config, or else of LEAFKEEP_CONFIG, into the environment. Call
// it before there is a second thread. Returns a sentence for each variable that had another value.
absl::StatusOr<std::vector<std::string>> ApplySettingsFile(std::span<char* const> arguments);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_COMMAND_SETTINGS_FILE_H_
