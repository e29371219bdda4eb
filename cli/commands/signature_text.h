// What `sign` and `cert` say of a signature.

#ifndef LEAFKEEP_CLI_COMMANDS_SIGNATURE_TEXT_H_
#define LEAFKEEP_CLI_COMMANDS_SIGNATURE_TEXT_H_

#include <string>

#include "cli/shell/json.h"
#include "client/remote_key.h"

namespace leafkeep::cli {

// As a SignResponse, with the request's id.
Json ToJson(const client::RemoteKey& key, const client::Signature& signature);

// Such as "fw version 1, leaf 7, 1,016 signatures left".
std::string Describe(const client::RemoteKey& key, const client::Signature& signature);

// The end of a path, as text for approvers. Empty for standard input.
std::string NameForApprovers(const std::string& path);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_SIGNATURE_TEXT_H_
