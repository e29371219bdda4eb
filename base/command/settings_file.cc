#include "base/command/settings_file.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/armor.h"
#include "base/file.h"

namespace leafkeep {
namespace {

constexpr size_t kMostSettings = 1000;  // Each one searches the whole environment.
constexpr std::string_view kSpecialInQuotes = "\"\\$`";

bool IsName(std::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name.front()) &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

std::optional<std::string> Unquote(std::string_view text) {
  const char quote = text.empty() ? '\0' : text.front();
  if (quote != '"' && quote != '\'') {
    if (text.find_first_of("\"'\\$`") != std::string_view::npos || absl::StrContains(text, " #"))
      return std::nullopt;
    return std::string(text);
  }
  std::string value;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == quote) return i + 1 == text.size() ? std::optional(value) : std::nullopt;
    if (quote == '"' && (text[i] == '$' || text[i] == '`')) break;
    const bool escape = quote == '"' && text[i] == '\\' && i + 1 < text.size() &&
                        absl::StrContains(kSpecialInQuotes, text[i + 1]);
    value += text[escape ? ++i : i];
  }
  return std::nullopt;
}

std::string PathIn(std::span<char* const> arguments) {
  const char* variable = std::getenv("LEAFKEEP_CONFIG");  // NOLINT(concurrency-mt-unsafe)
  std::string_view path = variable != nullptr ? variable : "";
  for (size_t i = 1; i < arguments.size() && std::string_view(arguments[i]) != "--"; ++i) {
    std::string_view argument = arguments[i];
    if (argument == "--config" && i + 1 < arguments.size()) path = arguments[++i];
    if (absl::ConsumePrefix(&argument, "--config=")) path = argument;
  }
  return std::string(path);
}

}  // namespace

absl::StatusOr<Settings> ParseSettings(View file, const std::string& path) {
  ASSIGN_OR_RETURN(const Secret text, DecodeText(file, "the settings file " + path));
  Settings settings;
  int number = 0;
  for (std::string_view line : absl::StrSplit(AsText(text.view()), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#')) continue;
    const size_t equals = line.find('=');
    const std::string_view name =
        absl::StripAsciiWhitespace(absl::StripPrefix(line.substr(0, equals), "export "));
    const auto refuse = [&](const auto&... why) {
      return absl::InvalidArgumentError(absl::StrCat("line ", number, " of ", path, why...));
    };
    if (equals == std::string_view::npos || !IsName(name)) {
      return refuse(" is not like LEAFKEEP_SERVER=host:7450.");
    }
    std::optional<std::string> value = Unquote(absl::StripAsciiWhitespace(line.substr(equals + 1)));
    if (!value) {
      return refuse(" has a variable, a comment or a stray quote in the value of ", name,
                    ". Write the value out, in 'single quotes' and alone on its line.");
    }
    if (settings.size() == kMostSettings) return refuse(" is past the limit of 1,000 settings.");
    settings.emplace_back(name, *std::move(value));
  }
  if (settings.empty()) return absl::InvalidArgumentError(absl::StrCat(path, " has no settings."));
  return settings;
}

std::string SettingLine(std::string_view name, std::string_view value) {
  std::string line = absl::StrCat(name, "=\"");
  for (const char c : value) {
    if (absl::StrContains(kSpecialInQuotes, c)) line += '\\';
    line += c;
  }
  return line + "\"\n";
}

absl::StatusOr<std::vector<std::string>> ApplySettingsFile(std::span<char* const> arguments) {
  const std::string path = PathIn(arguments);
  std::vector<std::string> overridden;
  if (path.empty()) return overridden;
  ASSIGN_OR_RETURN(const Bytes file, ReadWholeFile(path));
  ASSIGN_OR_RETURN(const Settings settings, ParseSettings(file, path));
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
  for (const auto& [name, value] :
       std::map(settings.rbegin(), settings.rend())) {  // The last counts.
    if (const char* before = std::getenv(name.c_str()); before != nullptr && before != value) {
      overridden.push_back(absl::StrCat(path, " overrides ", name,
                                        " of the environment. Only an option overrides the file."));
    }
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  }
  // NOLINTEND(concurrency-mt-unsafe)
  return overridden;
}

}  // namespace leafkeep
