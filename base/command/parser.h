// Declares commands and their options, for both programs. Keeps CLI11, which is slow to compile, in
// one file.

#ifndef LEAFKEEP_BASE_COMMAND_PARSER_H_
#define LEAFKEEP_BASE_COMMAND_PARSER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace leafkeep {

// The program's exit status.
enum class Exit : uint8_t { kDone = 0, kNotValid = 1, kFailed = 2 };

template <typename... Pieces>
absl::Status Invalid(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

// What the parser must know of a program besides its commands.
struct Program {
  std::string name;
  std::string summary;
  std::string footer;
  std::string examples_heading;
  std::string command_footer;  // It follows each command's examples.
  // Whether an empty word undoes a variable. If not, it is refused: an unset shell variable must
  // not pass for an option that was left out.
  bool takes_empty_values = false;
  // It is given a sentence for each variable that --config has overridden.
  std::function<void(const std::string&)> note_override;
  std::function<std::string(const absl::Status&)> explain = [](const absl::Status& error) {
    return std::string(error.message());
  };
};

class Parser;

// Refines an option that was just declared.
class Option {
 public:
  Option(Parser& parser, CLI::Option* option) : parser_(parser), option_(option) {}

  Option& Required();
  // What --help calls the value. One with FILE, FOLDER, DIR, CONNINFO, SIGNATURE or CHAIN in it may
  // be a path, and so any bytes. All others must be UTF-8.
  Option& Shown(const std::string& placeholder);
  Option& OneAtATime();  // Of a repeatable option, so that a positional argument may follow it.
  Option& NotFromEnvironment();  // For a name that means something else in other commands.
  Option& OneOf(const std::vector<std::string>& choices);  // In any letter case.
  Option& Between(uint64_t least, uint64_t most);
  Option& Needs(const Option& other);
  Option& Excludes(const Option& other);
  // Of a flag: notes whether it was set on the command line.
  Option& NoteTyped(bool* typed);

 private:
  Parser& parser_;
  CLI::Option* option_;
};

// The program, a group of commands or one command.
class Parser {
 public:
  using Target = std::variant<std::string*, std::vector<std::string>*, uint32_t*, uint64_t*,
                              double*, std::optional<uint32_t>*, std::optional<uint64_t>*>;

  // Parses the arguments, runs the command that they name and returns the exit status.
  static int Main(const Program& program, int argc, char** argv,
                  absl::FunctionRef<void(Parser&)> declare);

  // Options that are declared from now on hold for every command, before or after its name.
  void BeginCommonOptions();
  // Those that are declared from now on must be typed.
  void ReadNoMoreVariables() { reads_variables_ = false; }

  // `names` is like "-o,--output", or "FILE" for a positional argument. An option --some-name also
  // reads LEAFKEEP_SOME_NAME. What the target holds now is the default. Integers are decimal.
  Option Add(const std::string& names, Target target, const std::string& help);
  // Of up to a day, and perhaps a fraction.
  void AddSeconds(const std::string& name, absl::Duration* target, double least,
                  const std::string& help);
  Option AddFlag(const std::string& names, bool* target, const std::string& help);
  // Also takes --name=false, and leaves the target empty if the flag is absent.
  void AddFlag(const std::string& names, std::optional<bool>* target, const std::string& help);

  // Two declared options that exclude each other. If just one is on the command line, the other's
  // variable in the environment does not count.
  void AddRivals(const std::string& one, const std::string& other);

 private:
  friend class Option;
  template <typename Context>
  friend class Group;
  struct State;

  Parser(State* state, CLI::App* app) : state_(state), app_(app) {}
  Parser AddGroup(const std::string& name, const std::string& summary);
  Parser AddCommand(const std::string& name, const std::string& summary,
                    const std::vector<std::string>& examples,
                    std::function<absl::StatusOr<Exit>()> run);
  CLI::Option* ReadingEnvironment(CLI::Option* option) const;

  State* state_;
  CLI::App* app_;
  bool reads_variables_ = true;
};

// One thing that a user can ask for. Its members receive the values of its options. `Context` is
// what all the commands of a program share.
template <typename Context>
class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Parser& parser) = 0;
  // An error is printed, and ends the program with Exit::kFailed.
  virtual absl::StatusOr<Exit> Run(Context& context) = 0;
};

// A program, or a group of its commands.
template <typename Context>
class Group {
 public:
  Group(Parser parser, Context& context) : parser_(parser), context_(context) {}

  Group AddGroup(const std::string& name, const std::string& summary) {
    return {parser_.AddGroup(name, summary), context_};
  }
  // Each example is a line of the help.
  void AddCommand(const std::string& name, const std::shared_ptr<Command<Context>>& command,
                  const std::string& summary, const std::vector<std::string>& examples) {
    Parser own = parser_.AddCommand(
        name, summary, examples, [command, &context = context_] { return command->Run(context); });
    command->Declare(own);
  }

 private:
  Parser parser_;
  Context& context_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_COMMAND_PARSER_H_
