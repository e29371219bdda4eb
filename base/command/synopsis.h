// What a program's commands take, and the files that tell a shell and `man` of it.

#ifndef LEAFKEEP_BASE_COMMAND_SYNOPSIS_H_
#define LEAFKEEP_BASE_COMMAND_SYNOPSIS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leafkeep {

// Of a program, a group of commands or one command.
struct Synopsis {
  struct Option {
    std::vector<std::string> names;  // Such as "-o" and "--output". None for a positional argument.
    std::string value;               // What stands for it, such as "FILE". Empty for a flag.
    std::string help;
  };

  std::string path;  // Such as "leafkeep key create".
  std::string summary;
  std::string footer;
  std::vector<Option> options;
  std::vector<std::string> commands;
};

// Both take the program first, and then all that is under it. Its own options hold everywhere.

// `shell` is bash, zsh or fish.
std::string CompletionFor(std::string_view shell, std::span<const Synopsis> all);
// In roff, for section 1.
std::string ManualOf(std::span<const Synopsis> all);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_COMMAND_SYNOPSIS_H_
