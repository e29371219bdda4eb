// The commands `completion` and `manual`, for a program that CLI11 parses.

#ifndef LEAFKEEP_BASE_USAGE_USAGE_COMMANDS_H_
#define LEAFKEEP_BASE_USAGE_USAGE_COMMANDS_H_

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "base/usage/synopsis.h"

namespace leafkeep {

inline std::vector<Synopsis> SynopsesOf(const CLI::App& program) {
  std::vector<Synopsis> all;
  const std::vector<const CLI::Option*> common = program.get_options();
  std::vector<std::pair<const CLI::App*, std::string>> unread = {{&program, program.get_name()}};
  while (!unread.empty()) {
    const auto [app, path] = unread.back();
    unread.pop_back();
    Synopsis& synopsis = all.emplace_back(path, app->get_description(), app->get_footer());
    for (const CLI::Option* option : app->get_options()) {
      // CLI11 lists the program's options under each command too.
      const bool inherited =
          std::ranges::count(common, option) > 0 || option == app->get_help_ptr();
      if (app != &program && inherited) continue;
      Synopsis::Option& entry = synopsis.options.emplace_back();
      for (const std::string& name : option->get_snames()) entry.names.push_back("-" + name);
      for (const std::string& name : option->get_lnames()) entry.names.push_back("--" + name);
      if (option->get_expected_min() > 0) entry.value = option->get_type_name();
      if (entry.names.empty()) entry.value = option->get_name();
      entry.help = option->get_description();
      if (!option->get_default_str().empty()) entry.help += " [" + option->get_default_str() + "]";
    }
    const auto place = std::ssize(unread);
    for (const CLI::App* command : app->get_subcommands([](const CLI::App*) { return true; })) {
      if (command->get_group().empty()) continue;  // It is hidden.
      synopsis.commands.push_back(command->get_name());
      unread.emplace(unread.begin() + place, command, path + " " + command->get_name());
    }
  }
  return all;
}

inline void AddUsageCommands(CLI::App& program) {
  CLI::App* completion =
      program.add_subcommand("completion", "Print a script that completes commands in a shell");
  completion->add_option("SHELL", "bash, zsh or fish")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  completion->footer("EXAMPLES:\n  source <(" + program.get_name() + " completion bash)");
  program.add_subcommand("manual", "Print the man page")
      ->footer("EXAMPLES:\n  " + program.get_name() + " manual | man -l -");
}

// After parsing: runs one of the two if it was chosen, and says whether it was.
inline bool RunUsageCommand(const CLI::App& program) {
  if (const CLI::App* completion = program.get_subcommand("completion"); completion->parsed()) {
    std::cout << CompletionFor(completion->get_option("SHELL")->as<std::string>(),
                               SynopsesOf(program));
    return true;
  }
  if (!program.got_subcommand("manual")) return false;
  std::cout << ManualOf(SynopsesOf(program));
  return true;
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_USAGE_USAGE_COMMANDS_H_
