// Labels: what a caller notes of a signature, such as the release that it is for.

#ifndef LEAFKEEP_PROTO_LABELS_H_
#define LEAFKEEP_PROTO_LABELS_H_

#include <map>
#include <string>

#include "absl/status/status.h"

namespace leafkeep {

using Labels = std::map<std::string, std::string>;

// BAD_REQUEST if they are past the API's limits, or one has a name that NAME=VALUE cannot spell.
absl::Status CheckLabels(const Labels& labels);

// The claims of a token are stored among the labels, each with a "=" before its name. No caller's
// label can have such a name. They record who asked, and are no part of what was asked for.
Labels WithVouched(Labels labels, const Labels& claims);
Labels OwnLabels(const Labels& stored);
Labels VouchedClaims(const Labels& stored);

}  // namespace leafkeep

#endif  // LEAFKEEP_PROTO_LABELS_H_
