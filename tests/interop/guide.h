#ifndef LEAFKEEP_TESTS_INTEROP_GUIDE_H_
#define LEAFKEEP_TESTS_INTEROP_GUIDE_H_

#include <string>
#include <string_view>

#include "absl/strings/str_split.h"
#include "tests/harness/files.h"

namespace leafkeep::harness {

// The `sh` blocks of a page, named from docs/guides, as a script that stops at the first failure.
inline std::string CommandsOfGuide(const std::string& page) {
  const std::string text = ReadFile("docs/guides/" + page);
  std::string script = "set -e\n";
  for (const std::string_view block : absl::StrSplit(text, "```")) {
    if (block.starts_with("sh\n")) script += block.substr(3);
  }
  return script;
}

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_INTEROP_GUIDE_H_
