#include "proto/labels.h"

#include "core/status.h"
#include "proto/api_limits.h"

namespace leafkeep {

absl::Status CheckLabels(const Labels& labels) {
  if (labels.size() > kMaxLabels) {
    return Error(Reason::kBadRequest, "there are ", labels.size(), " labels. Give at most ",
                 kMaxLabels, ".");
  }
  for (const auto& [name, value] : labels) {
    if (name.empty() || name.find('=') != std::string::npos) {
      return Error(Reason::kBadRequest, "a label needs a name, which may not have a \"=\" in it.");
    }
    if (name.size() + value.size() > kMaxLabelSize) {
      return Error(Reason::kBadRequest, "a label has ", name.size() + value.size(),
                   " bytes in its name and value. Use at most ", kMaxLabelSize, ".");
    }
  }
  return absl::OkStatus();
}

Labels WithVouched(Labels labels, const Labels& claims) {
  for (const auto& [name, value] : claims) labels["=" + name] = value;
  return labels;
}

Labels OwnLabels(const Labels& stored) {
  Labels own = stored;
  std::erase_if(own, [](const auto& label) { return label.first.starts_with('='); });
  return own;
}

Labels VouchedClaims(const Labels& stored) {
  Labels claims;
  for (const auto& [name, value] : stored) {
    if (name.starts_with('=')) claims[name.substr(1)] = value;
  }
  return claims;
}

}  // namespace leafkeep
