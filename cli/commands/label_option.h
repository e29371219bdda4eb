// The option --label NAME=VALUE.

#ifndef LEAFKEEP_CLI_COMMANDS_LABEL_OPTION_H_
#define LEAFKEEP_CLI_COMMANDS_LABEL_OPTION_H_

#include <string>
#include <vector>

#include "cli/shell/session.h"
#include "proto/labels.h"

namespace leafkeep::cli {

class LabelOption {
 public:
  explicit LabelOption(std::string name = "--label") : name_(std::move(name)) {}

  Option Declare(Parser& parser, const std::string& help = "A note for the ledger; up to 8") {
    return parser.Add(name_, &given_, help).Shown("NAME=VALUE").OneAtATime();
  }

  absl::StatusOr<Labels> Parse() const {
    Labels labels;
    for (const std::string& text : given_) {
      const size_t split = text.find('=');
      if (split == std::string::npos) {
        return Error(Reason::kBadRequest, name_, " takes NAME=VALUE, such as release=4.2.0.");
      }
      const auto label = labels.emplace(text.substr(0, split), text.substr(split + 1)).first;
      if (label->second != text.substr(split + 1)) {
        return Error(Reason::kBadRequest, name_, " gives '", label->first,
                     "' two values. Keep one.");
      }
    }
    RETURN_IF_ERROR(CheckLabels(labels));
    return labels;
  }

 private:
  std::string name_;
  std::vector<std::string> given_;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_LABEL_OPTION_H_
