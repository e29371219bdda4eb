#include "base/command/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/armor.h"
#include "base/command/settings_file.h"
#include "base/command/synopsis.h"
#include "base/version.h"
#include "core/bytes.h"

namespace leafkeep {
namespace {

constexpr const char* kCommonGroup = "COMMON OPTIONS";

constexpr double kDayInSeconds = 86400;

// Keeps the layout of the examples, and leaves out what the program's footer says once.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    enable_footer_formatting(false);
    long_option_alignment_ratio(0.17F);
    column_width(36);
    right_column_width(60);
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    std::string text;
    if (option->nonpositional() && option->get_type_size() != 0) {
      text = " " + option->get_type_name();
      if (option->get_required()) text += " (required)";
    }
    if (!option->get_default_str().empty()) text += " [" + option->get_default_str() + "]";
    return text;
  }
};

// CLI11 passes over a variable whose value is wrong, which would put a default in its place.
absl::Status CheckEnvironment(const CLI::App& app) {
  for (const CLI::Option* option : app.get_options()) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is only one thread yet.
    const char* value = std::getenv(option->get_envname().c_str());
    if (value != nullptr && *value != '\0' && option->empty()) {
      return absl::InvalidArgumentError(absl::StrCat(option->get_envname(), "=", value,
                                                     " is not a value that ", option->get_name(),
                                                     " takes."));
    }
  }
  return absl::OkStatus();
}

// The API's strings are UTF-8, and gRPC gives no reason when it refuses one that is not.
absl::Status CheckText(const CLI::App& app) {
  constexpr std::string_view kPaths[] = {"FILE", "FOLDER", "DIR", "CONNINFO", "SIGNATURE", "CHAIN"};
  for (const CLI::Option* option : app.get_options()) {
    const std::string shown =
        option->nonpositional() ? option->get_type_name() : option->get_name();
    if (std::ranges::any_of(kPaths, [&](auto path) { return absl::StrContains(shown, path); }))
      continue;
    for (const std::string& value : option->results()) {
      if (IsUtf8(value)) continue;
      return absl::InvalidArgumentError(
          absl::StrCat(option->get_name(), " must be UTF-8, but is '", absl::CHexEscape(value),
                       "'. Check the encoding of your terminal or script."));
    }
  }
  return absl::OkStatus();
}

// Unlike strtod, it takes no hex, no infinity and no NaN.
std::optional<double> ParseDecimal(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

// Rewrites a number in plain decimal: CLI11 would read 010 as octal.
CLI::Validator WholeNumber(uint64_t least, uint64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    uint64_t value = 0;
    if (!absl::SimpleAtoi(text, &value) || value < least || value > most) {
      return absl::StrCat("'", text, "' is not a whole number from ", least, " to ", most,
                          ", in digits alone.");
    }
    text = absl::StrCat(value);
    return "";
  };
  return {check, ""};
}

template <typename Number>
void Constrain(CLI::Option* option, const Number* target) {
  option->type_name("N");
  if constexpr (std::is_integral_v<Number>) {
    option->transform(WholeNumber(0, std::numeric_limits<Number>::max()));
  } else {
    option->check([](const std::string& text) {
      return ParseDecimal(text).has_value() ? "" : "'" + text + "' is not a decimal number.";
    });
  }
  if (*target != 0) option->capture_default_str();
}
template <typename Number>
void Constrain(CLI::Option* option, const std::optional<Number>* /*target*/) {
  const Number no_default = 0;
  Constrain(option, &no_default);
}
void Constrain(CLI::Option* option, const std::string* /*target*/) {
  option->capture_default_str();
}
void Constrain(CLI::Option* /*option*/, const std::vector<std::string>* /*target*/) {}

// The program, and the group and command that were chosen as far as parsing got.
std::vector<const CLI::App*> PathOf(const CLI::App& program) {
  std::vector<const CLI::App*> path = {&program};
  while (!path.back()->get_subcommands().empty()) path.push_back(path.back()->get_subcommands()[0]);
  return path;
}

std::vector<Synopsis> SynopsesOf(const CLI::App& program) {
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

void AddUsageCommands(CLI::App& program) {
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
bool RunUsageCommand(const CLI::App& program) {
  if (const CLI::App* completion = program.get_subcommand("completion"); completion->parsed()) {
    std::cout << CompletionFor(completion->get_option("SHELL")->as<std::string>(),
                               SynopsesOf(program));
    return true;
  }
  if (!program.got_subcommand("manual")) return false;
  std::cout << ManualOf(SynopsesOf(program));
  return true;
}

int Fail(const CLI::App& program, std::string_view message) {
  std::cerr << absl::StrCat(program.get_name(), ": ", message, "\n");
  return static_cast<int>(Exit::kFailed);
}

int FailToParse(const CLI::App& program, const CLI::ParseError& error) {
  const std::vector<const CLI::App*> path = PathOf(program);
  const std::vector<std::string> unknown = program.remaining(/*recurse=*/true);
  if (unknown.empty() && path.back()->get_require_subcommand_min() > 0) {
    std::cerr << program.help();
    return static_cast<int>(Exit::kFailed);
  }
  const auto by_name = [](std::string* out, const CLI::App* app) { *out += app->get_name(); };
  return Fail(program, absl::StrCat(unknown.empty()
                                        ? error.what()
                                        : absl::StrCat("'", unknown[0], "' is not expected here."),
                                    "\nSee `", absl::StrJoin(path, " ", by_name), " --help`."));
}

}  // namespace

Option& Option::Required() {
  option_->required();
  return *this;
}

Option& Option::Shown(const std::string& placeholder) {
  option_->type_name(placeholder);
  return *this;
}

Option& Option::OneAtATime() {
  option_->allow_extra_args(false);
  return *this;
}

Option& Option::NotFromEnvironment() {
  option_->envname("");
  return *this;
}

Option& Option::OneOf(const std::vector<std::string>& choices) {
  const std::string list = absl::StrJoin(choices, ", ");
  const auto check = [=](std::string& text) -> std::string {
    absl::AsciiStrToLower(&text);
    if (std::ranges::find(choices, text) != choices.end()) return "";
    return absl::StrCat("'", text, "' is not one of ", list, ".");
  };
  option_->transform(CLI::Validator(check, ""));
  option_->description(absl::StrCat(option_->get_description(), ": ", list));
  return *this;
}

Option& Option::Between(uint64_t least, uint64_t most) {
  option_->transform(WholeNumber(least, most));
  return *this;
}

Option& Option::Needs(const Option& other) {
  option_->needs(other.option_);
  return *this;
}

Option& Option::Excludes(const Option& other) {
  option_->excludes(other.option_);
  return *this;
}

struct Parser::State {
  const Program& program;
  std::map<const CLI::App*, std::function<absl::StatusOr<Exit>()>> commands;
  std::map<const CLI::Option*, std::function<void()>> resets;  // Each to its default.
  std::vector<std::function<void()>> after_parsing;
};

Option& Option::NoteTyped(bool* typed) {
  parser_.state_->after_parsing.emplace_back([typed, app = parser_.app_, option = option_] {
    *typed = std::ranges::count(app->parse_order(), option) > 0 && option->as<bool>();
  });
  return *this;
}

int Parser::Main(const Program& program, int argc, char** argv,
                 absl::FunctionRef<void(Parser&)> declare) {
  CLI::App app(program.summary, program.name);
  const auto overridden = ApplySettingsFile(std::span(argv, argc));
  if (!overridden.ok()) return Fail(app, overridden.status().message());
  std::ranges::for_each(*overridden, program.note_override);
  app.formatter(std::make_shared<HelpFormatter>())->fallthrough()->require_subcommand(1);
  State state{program};
  Parser parser(&state, &app);
  declare(parser);
  AddUsageCommands(app);
  app.set_version_flag("--version", absl::StrCat(program.name, " ", kVersion));
  app.footer(program.footer);

  // CLI11 has no other way to report.
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    if (app.get_subcommands().empty()) return app.exit(version);
    return Fail(app, "--version is the program's. For a version of a key, use --key-version.");
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return FailToParse(app, error);
  }
  if (RunUsageCommand(app)) return static_cast<int>(Exit::kDone);
  const std::vector<const CLI::App*> path = PathOf(app);
  for (const CLI::App* step : path) {
    absl::Status status = CheckEnvironment(*step);
    status.Update(CheckText(*step));
    if (!status.ok()) return Fail(app, status.message());
  }
  for (const std::function<void()>& settle : state.after_parsing) settle();

  const absl::StatusOr<Exit> exit = state.commands.at(path.back())();
  if (!exit.ok()) return Fail(app, program.explain(exit.status()));
  if (!std::cout.flush()) return Fail(app, "cannot write standard output.");
  return static_cast<int>(*exit);
}

void Parser::BeginCommonOptions() { app_->option_defaults()->group(kCommonGroup)->take_last(); }

CLI::Option* Parser::ReadingEnvironment(CLI::Option* option) const {
  if (!reads_variables_ || option->get_lnames().empty()) return option;
  const std::string name = absl::AsciiStrToUpper(option->get_lnames().front());
  return option->envname("LEAFKEEP_" + absl::StrReplaceAll(name, {{"-", "_"}}));
}

Parser Parser::AddGroup(const std::string& name, const std::string& summary) {
  return {state_, app_->add_subcommand(name, summary)->require_subcommand(1)};
}

Parser Parser::AddCommand(const std::string& name, const std::string& summary,
                          const std::vector<std::string>& examples,
                          std::function<absl::StatusOr<Exit>()> run) {
  const Program& program = state_->program;
  CLI::App* app = app_->add_subcommand(name, summary);
  app->footer(absl::StrCat(program.examples_heading, "\n  ", absl::StrJoin(examples, "\n  "),
                           "\n\n", program.command_footer));
  state_->commands[app] = std::move(run);
  return {state_, app};
}

Option Parser::Add(const std::string& names, Target target, const std::string& help) {
  const auto add = [&](auto* value) {
    CLI::Option* option = ReadingEnvironment(app_->add_option(names, *value, help));
    Constrain(option, value);
    if (std::holds_alternative<std::string*>(target) && !state_->program.takes_empty_values) {
      option->check(
          [](const std::string& text) { return text.empty() ? "the value is empty." : ""; });
    }
    state_->resets[option] = [value, initial = *value] { *value = initial; };
    return Option(*this, option);
  };
  return std::visit(add, target);
}

void Parser::AddSeconds(const std::string& name, absl::Duration* target, double least,
                        const std::string& help) {
  const auto check = [least](const std::string& text) {
    const double seconds = ParseDecimal(text).value_or(-1);
    return seconds >= least && seconds <= kDayInSeconds
               ? ""
               : absl::StrCat("give ", least, " to 86400 seconds.");
  };
  const auto set = [target](const std::string& text) {
    *target = absl::Seconds(*ParseDecimal(text));
  };
  ReadingEnvironment(app_->add_option_function<std::string>(name, set, help))
      ->check(check)
      ->type_name("SECONDS")
      ->default_str(absl::StrCat(absl::ToDoubleSeconds(*target)));
}

Option Parser::AddFlag(const std::string& names, bool* target, const std::string& help) {
  CLI::Option* option = ReadingEnvironment(app_->add_flag(names, *target, help));
  state_->resets[option] = [target, initial = *target] { *target = initial; };
  return Option(*this, option);
}

void Parser::AddFlag(const std::string& names, std::optional<bool>* target,
                     const std::string& help) {
  ReadingEnvironment(app_->add_flag(names, *target, help));
}

void Parser::AddRivals(const std::string& one, const std::string& other) {
  const CLI::Option* a = app_->get_option(one);
  const CLI::Option* b = app_->get_option(other);
  state_->after_parsing.emplace_back([a, b, app = app_, state = state_] {
    const auto given = [app](const CLI::Option* option) {
      return std::ranges::count(app->parse_order(), option) > 0;
    };
    for (const auto& [typed, rival] : {std::pair(a, b), std::pair(b, a)}) {
      // A flag that is given as false excludes nothing.
      if (given(typed) && !given(rival) && (typed->get_expected_min() > 0 || typed->as<bool>())) {
        state->resets.at(rival)();
      }
    }
  });
}

}  // namespace leafkeep
