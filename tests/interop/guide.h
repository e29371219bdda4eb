#ifndef LEAFKEEP_TESTS_INTEROP_GUIDE_H_
#define LEAFKEEP_TESTS_INTEROP_GUIDE_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/harness/files.h"

namespace leafkeep::harness {

// The `sh` blocks of a page in docs, as a script that stops at the first failure. With a `section`,
// only those under that second-level heading. A script with no command fails.
inline std::string CommandsOfGuide(const std::string& page, std::string_view section = "") {
  const std::string text = ReadFile("docs/" + page);
  std::string commands;
  for (const std::string_view part : absl::StrSplit(text, "\n## ")) {
    if (!section.empty() && !part.starts_with(absl::StrCat(section, "\n"))) continue;
    for (const std::string_view block : absl::StrSplit(part, "```")) {
      if (block.starts_with("sh\n")) commands += block.substr(3);
    }
  }
  return "set -e\n" + (commands.empty() ? "false\n" : commands);
}

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_INTEROP_GUIDE_H_
