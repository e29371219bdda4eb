#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/command/synopsis.h"
#include "base/version.h"

namespace leafkeep {
namespace {

// Text that roff takes for no request or escape, and whose hyphens and quotes can be pasted.
std::string Roff(std::string_view text) {
  return "\\&" +
         absl::StrReplaceAll(
             text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\n", "\n\\&"}});
}

std::string OptionsOf(const Synopsis& synopsis) {
  std::string text;
  for (const Synopsis::Option& option : synopsis.options) {
    absl::StrAppend(&text, ".TP\n\\fB", Roff(absl::StrJoin(option.names, ", ")), "\\fR",
                    option.names.empty() || option.value.empty() ? "" : " ", "\\fI",
                    Roff(option.value), "\\fR\n", Roff(option.help), "\n");
  }
  return synopsis.footer.empty()
             ? text
             : absl::StrCat(text, ".PP\n.nf\n", Roff(synopsis.footer), "\n.fi\n");
}

}  // namespace

std::string ManualOf(std::span<const Synopsis> all) {
  const Synopsis& program = all.front();
  std::string page =
      absl::StrCat(".TH ", absl::AsciiStrToUpper(program.path), R"( 1 "" "Leafkeep )", kVersion,
                   "\"\n.nh\n.ad l\n.SH NAME\n", program.path, " \\- ", Roff(program.summary),
                   "\n.SH SYNOPSIS\n\\fB", program.path,
                   "\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n.SH OPTIONS\n", OptionsOf(program),
                   ".SH COMMANDS\n");
  for (const Synopsis& command : all.subspan(1)) {
    absl::StrAppend(&page, ".SS \"", Roff(command.path), "\"\n", Roff(command.summary), ".\n",
                    OptionsOf(command));
  }
  return page;
}

}  // namespace leafkeep
