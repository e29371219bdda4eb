#include "cli/shell/parser.h"

#include <openssl/asn1.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/decimal.h"
#include "base/settings_file.h"
#include "base/usage/usage_commands.h"
#include "base/version.h"
#include "cli/shell/console.h"

namespace leafkeep::cli {
namespace {

constexpr const char* kCommonGroup = "COMMON OPTIONS";

constexpr const char* kProgramFooter = R"(EXAMPLES:
  export LEAFKEEP_PLAINTEXT=1    # for `leafkeepd serve --dev`
  leafkeep key create firmware --algorithm XMSS-SHA2_10_256
  leafkeep sign --key firmware image.bin
  leafkeep verify --key firmware --signature image.bin.sig image.bin

An option --some-name also reads LEAFKEEP_SOME_NAME. A FILE may be -.
Exit status: 0 done or valid, 1 signature not valid, 2 anything else.)";

constexpr const char* kCommandFooter =
    "\n\nFor --server, --plaintext, --json, --yes and the like, see `leafkeep --help`.";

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

CLI::Option* ReadingEnvironment(CLI::Option* option) {
  if (option->get_lnames().empty()) return option;
  const std::string name = absl::AsciiStrToUpper(option->get_lnames().front());
  return option->envname("LEAFKEEP_" + absl::StrReplaceAll(name, {{"-", "_"}}));
}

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

bool IsUtf8(const std::string& text) {
  return ASN1_mbstring_copy(nullptr, AsView(text).data(), static_cast<int>(text.size()),
                            MBSTRING_UTF8, B_ASN1_UTF8STRING) > 0;
}

// The API's strings are UTF-8, and gRPC gives no reason when it refuses one that is not.
absl::Status CheckText(const CLI::App& app) {
  constexpr std::string_view kPaths[] = {"FILE", "FOLDER", "SIGNATURE", "CHAIN"};
  for (const CLI::Option* option : app.get_options()) {
    const std::string shown =
        option->nonpositional() ? option->get_type_name() : option->get_name();
    if (std::ranges::count(kPaths, shown) > 0) continue;
    for (const std::string& value : option->results()) {
      if (IsUtf8(value)) continue;
      return absl::InvalidArgumentError(
          absl::StrCat(option->get_name(), " must be UTF-8, but is '", absl::CHexEscape(value),
                       "'. Check the encoding of your terminal or script."));
    }
  }
  return absl::OkStatus();
}

// Rewrites a number in plain decimal: CLI11 would read 010 as octal.
CLI::Validator WholeNumber(uint64_t least, uint64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    uint64_t value = 0;
    if (!absl::SimpleAtoi(text, &value) || value < least || value > most) {
      return absl::StrCat("'", text, "' is not a whole number from ", least, " to ", most, ".");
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
  // An unset shell variable must not pass for an option that was left out.
  option->capture_default_str()->check(
      [](const std::string& text) { return text.empty() ? "the value is empty." : ""; });
}
void Constrain(CLI::Option* /*option*/, const std::vector<std::string>* /*target*/) {}

// The program, and the group and command that were chosen as far as parsing got.
std::vector<const CLI::App*> PathOf(const CLI::App& program) {
  std::vector<const CLI::App*> path = {&program};
  while (!path.back()->get_subcommands().empty()) path.push_back(path.back()->get_subcommands()[0]);
  return path;
}

int Fail(std::string_view message) {
  Note("leafkeep: ", message);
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
  return Fail(absl::StrCat(
      unknown.empty() ? error.what() : absl::StrCat("'", unknown[0], "' is not expected here."),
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

struct Parser::Program {
  CommonOptions options;
  std::map<const CLI::App*, std::unique_ptr<Command>> commands;
  std::map<const CLI::Option*, std::function<void()>> resets;  // Each to its default.
  std::vector<std::function<void()>> after_parsing;
};

int Parser::Main(int argc, char** argv, absl::FunctionRef<void(Parser&)> add_commands) {
  const auto overridden = ApplySettingsFile(std::span(argv, argc));
  if (!overridden.ok()) return Fail(overridden.status().message());
  for (const std::string& sentence : *overridden) std::cerr << sentence << "\n";
  Program program;
  CLI::App app("Signs and verifies with the hash-based keys that a Leafkeep daemon holds.",
               "leafkeep");
  app.formatter(std::make_shared<HelpFormatter>())->fallthrough()->require_subcommand(1);
  Parser parser(&program, &app);
  add_commands(parser);
  AddUsageCommands(app);
  app.set_version_flag("--version", absl::StrCat("leafkeep ", kVersion))->group(kCommonGroup);
  parser.AddCommonOptions();
  app.footer(kProgramFooter);

  // CLI11 has no other way to report.
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    if (app.get_subcommands().empty()) return app.exit(version);
    return Fail("--version is the program's. For a version of a key, use --key-version.");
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
    if (!status.ok()) return Fail(status.message());
  }
  for (const std::function<void()>& settle : program.after_parsing) settle();
  program.options.yes_typed =
      program.options.yes && std::ranges::count(app.parse_order(), app.get_option("--yes")) > 0;

  Session session(program.options);
  const absl::StatusOr<Exit> exit = program.commands.at(path.back())->Run(session);
  if (!exit.ok()) return Fail(session.Explain(exit.status()));
  if (!std::cout.flush()) return Fail("cannot write standard output.");
  return static_cast<int>(*exit);
}

void Parser::AddCommonOptions() {
  app_->option_defaults()->group(kCommonGroup)->take_last();
  CommonOptions& options = program_->options;
  ConnectionFlags& connection = options.connection;
  Add("--config", &options.config, "A file of LEAFKEEP_ variables, as `leafkeepd setup` writes")
      .Shown("FILE");
  Add("--server", &connection.server, "The daemon's address, or several with commas between")
      .Shown("HOST:PORT");
  AddFlag("--plaintext", &connection.plaintext, "Connect without TLS, to a daemon on this machine");
  Add("--ca", &connection.ca, "The CA of the daemon's certificate").Shown("FILE");
  Add("--cert", &connection.cert, "Your certificate, for mutual TLS").Shown("FILE");
  Add("--cert-key", &connection.cert_key, "That certificate's private key").Shown("FILE");
  Add("--token-file", &connection.token_file, "An OIDC token, in place of a certificate")
      .Shown("FILE");
  for (const char* tls : {"--ca", "--cert", "--cert-key", "--token-file"})
    AddRivals("--plaintext", tls);
  for (const char* pair : {"--cert", "--cert-key"}) AddRivals("--token-file", pair);
  Add("--timeout", &connection.timeout_seconds, "For how long to try to reach the daemon")
      .Shown("SECONDS");
  Add("--wait-for-approval", &connection.approval_seconds,
      "If the call needs approvals, for how long to wait for them")
      .Shown("SECONDS");
  Add("--cpu", &options.cpu, "The CPU features that offline work may use")
      .Shown("MASK")
      .OneOf({"auto", "avx2", "portable"});
  AddFlag("--json", &options.json, "Print the result as one JSON value");
  AddFlag("-y,--yes", &options.yes, "Do not ask before a step that cannot be undone");
}

Parser Parser::AddGroup(const std::string& name, const std::string& summary) {
  return {program_, app_->add_subcommand(name, summary)->require_subcommand(1)};
}

void Parser::AddCommand(const std::string& name, std::unique_ptr<Command> command,
                        const std::string& summary, const std::vector<std::string>& examples) {
  Parser parser(program_, app_->add_subcommand(name, summary));
  parser.app_->footer(
      absl::StrCat("EXAMPLES:\n  ", absl::StrJoin(examples, "\n  "), kCommandFooter));
  command->Declare(parser);
  program_->commands[parser.app_] = std::move(command);
}

Option Parser::Add(const std::string& names, Target target, const std::string& help) {
  const auto add = [&](auto* value) {
    CLI::Option* option = ReadingEnvironment(app_->add_option(names, *value, help));
    Constrain(option, value);
    program_->resets[option] = [value, initial = *value] { *value = initial; };
    return Option(option);
  };
  return std::visit(add, target);
}

Option Parser::AddFlag(const std::string& names, bool* target, const std::string& help) {
  CLI::Option* option = ReadingEnvironment(app_->add_flag(names, *target, help));
  program_->resets[option] = [target, initial = *target] { *target = initial; };
  return Option(option);
}

void Parser::AddFlag(const std::string& names, std::optional<bool>* target,
                     const std::string& help) {
  ReadingEnvironment(app_->add_flag(names, *target, help));
}

void Parser::AddRivals(const std::string& one, const std::string& other) {
  const CLI::Option* a = app_->get_option(one);
  const CLI::Option* b = app_->get_option(other);
  program_->after_parsing.emplace_back([a, b, app = app_, program = program_] {
    const auto given = [app](const CLI::Option* option) {
      return std::ranges::count(app->parse_order(), option) > 0;
    };
    for (const auto& [typed, rival] : {std::pair(a, b), std::pair(b, a)}) {
      // A flag that is given as false excludes nothing.
      if (given(typed) && !given(rival) && (typed->get_expected_min() > 0 || typed->as<bool>())) {
        program->resets.at(rival)();
      }
    }
  });
}

}  // namespace leafkeep::cli
