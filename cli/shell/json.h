// The output of --json: one line, with false and zero values spelled out.

#ifndef LEAFKEEP_CLI_SHELL_JSON_H_
#define LEAFKEEP_CLI_SHELL_JSON_H_

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class Message;
}

namespace leafkeep::cli {

using Json = nlohmann::ordered_json;

// Both use the proto's own field names. An integer is a string only if a double would round it.
std::string JsonText(const google::protobuf::Message& message);
Json ToJson(const google::protobuf::Message& message);
// Ignores unknown fields.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

// `object` with more fields.
Json With(Json object, const Json& more);

void PrintJson(const Json& value);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_JSON_H_
