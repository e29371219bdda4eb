#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "base/command/synopsis.h"

namespace leafkeep {
namespace {

// $0 is the program, $1 the cases of its commands, $2 its own options and $3 those of them that
// take a value. It leaves values and arguments to the shell's completion of file names. zsh runs
// it too, and has its own use for the names `commands` and `options`.
constexpr const char* kBash = R"(_$0() {
  local at=$0 word children flags typed=$${COMP_WORDS[COMP_CWORD]}
  for word in "" "$${COMP_WORDS[@]:1:$$((COMP_CWORD-1))}"; do
    [[ -n $$word && " $$children " == *" $$word "* ]] && at+=" $$word"
    case $$at in
$1    esac
  done
  COMPREPLY=()
  if [[ $$typed == -* ]]; then
    COMPREPLY=($$(compgen -W "$$flags $2" -- "$$typed"))
  elif [[ " $3 " != *" $${COMP_WORDS[COMP_CWORD-1]} "* ]]; then
    COMPREPLY=($$(compgen -W "$$children" -- "$$typed"))
  fi
}
complete -o default -F _$0 $0
)";

// zsh loads a file from its fpath as the body of a function, at the first completion.
constexpr const char* kZsh = R"(#compdef $0
autoload -U bashcompinit && bashcompinit
$1[[ $$funcstack[1] != _$0 ]] || _bash_complete -o default -F _$0
)";

// $0 is the program, and $1 all the paths under it.
constexpr const char* kFish = R"(function __$0_is
    set -l at $0
    for word in (commandline -opc)[2..]
        contains -- "$$at $$word" $1; and set at "$$at $$word"
    end
    test "$$at" = $$argv[1]
end
)";

std::string NamesIn(const Synopsis& synopsis, bool only_with_values = false) {
  std::vector<std::string> names;
  for (const Synopsis::Option& option : synopsis.options) {
    if (only_with_values && option.value.empty()) continue;
    names.insert(names.end(), option.names.begin(), option.names.end());
  }
  return absl::StrJoin(names, " ");
}

std::string Bash(std::span<const Synopsis> all) {
  const Synopsis& program = all.front();
  std::string cases;
  for (const Synopsis& synopsis : all) {
    absl::SubstituteAndAppend(&cases, "      '$0') children='$1' flags='$2' ;;\n", synopsis.path,
                              absl::StrJoin(synopsis.commands, " "),
                              &synopsis == &program ? "" : NamesIn(synopsis));
  }
  return absl::Substitute(kBash, program.path, cases, NamesIn(program),
                          NamesIn(program, /*only_with_values=*/true));
}

std::string FishText(std::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

std::string Fish(std::span<const Synopsis> all) {
  const std::string& program = all.front().path;
  const auto quoted_path = [](std::string* out, const Synopsis& one) {
    *out += FishText(one.path);
  };
  std::string script = absl::Substitute(kFish, program, absl::StrJoin(all, " ", quoted_path));
  const auto at = [&](std::string_view path) {
    return absl::Substitute(R"( -n "__$0_is '$1'")", program, path);
  };
  for (const Synopsis& synopsis : all) {
    const size_t space = synopsis.path.rfind(' ');
    const bool is_program = space == std::string::npos;
    if (!is_program) {
      absl::StrAppend(&script, "complete -c ", program, at(synopsis.path.substr(0, space)),
                      " -f -a ", synopsis.path.substr(space + 1), " -d ",
                      FishText(synopsis.summary), "\n");
    }
    for (const Synopsis::Option& option : synopsis.options) {
      for (const std::string& name : option.names) {
        const bool is_long = name.starts_with("--");
        absl::StrAppend(&script, "complete -c ", program, is_program ? "" : at(synopsis.path),
                        is_long ? " -l " : " -s ", name.substr(is_long ? 2 : 1),
                        option.value.empty() ? "" : " -r", " -d ", FishText(option.help), "\n");
      }
    }
  }
  return script;
}

}  // namespace

std::string CompletionFor(std::string_view shell, std::span<const Synopsis> all) {
  if (shell == "fish") return Fish(all);
  return shell == "zsh" ? absl::Substitute(kZsh, all.front().path, Bash(all)) : Bash(all);
}

}  // namespace leafkeep
