// Declares commands and their options. Keeps CLI11, which is slow to compile, in one file.

#ifndef LEAFKEEP_CLI_SHELL_PARSER_H_
#define LEAFKEEP_CLI_SHELL_PARSER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "cli/shell/session.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace leafkeep::cli {

// The program's exit status.
enum class Exit : uint8_t { kDone = 0, kNotValid = 1, kFailed = 2 };

class Parser;

// One thing that a user can ask for. Its members receive the values of its options.
class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Parser& parser) = 0;
  // An error is printed, and ends the program with Exit::kFailed.
  virtual absl::StatusOr<Exit> Run(Session& session) = 0;
};

// Refines an option that was just declared.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& Required();
  // What --help calls the value. FILE, FOLDER, SIGNATURE and CHAIN are paths, and may be any bytes;
  // all other values must be UTF-8.
  Option& Shown(const std::string& placeholder);
  Option& OneAtATime();  // Of a repeatable option, so that a positional argument may follow it.
  Option& NotFromEnvironment();  // For a name that means something else in other commands.
  Option& OneOf(const std::vector<std::string>& choices);  // In any letter case.
  Option& Between(uint64_t least, uint64_t most);

 private:
  CLI::Option* option_;
};

// The program, a group of commands or one command.
class Parser {
 public:
  using Target = std::variant<std::string*, std::vector<std::string>*, uint32_t*, uint64_t*,
                              double*, std::optional<uint32_t>*, std::optional<uint64_t>*>;

  // Parses the arguments, runs the command that they name and returns the exit status.
  static int Main(int argc, char** argv, absl::FunctionRef<void(Parser&)> add_commands);

  Parser AddGroup(const std::string& name, const std::string& summary);
  // Each example is a whole command line.
  void AddCommand(const std::string& name, std::unique_ptr<Command> command,
                  const std::string& summary, const std::vector<std::string>& examples);

  // `names` is like "-o,--output", or "FILE" for a positional argument. An option --some-name also
  // reads LEAFKEEP_SOME_NAME. What the target holds now is the default. Integers are decimal.
  Option Add(const std::string& names, Target target, const std::string& help);
  Option AddFlag(const std::string& names, bool* target, const std::string& help);
  // Also takes --name=false, and leaves the target empty if the flag is absent.
  void AddFlag(const std::string& names, std::optional<bool>* target, const std::string& help);

  // Two declared options that exclude each other. If just one is on the command line, the other's
  // variable in the environment does not count.
  void AddRivals(const std::string& one, const std::string& other);

 private:
  struct Program;
  Parser(Program* program, CLI::App* app) : program_(program), app_(app) {}
  void AddCommonOptions();

  Program* program_;
  CLI::App* app_;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_PARSER_H_
