// The output of --json: one line, with false and zero values spelled out.

#ifndef LEAFKEEP_CLI_SHELL_JSON_H_
#define LEAFKEEP_CLI_SHELL_JSON_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"

namespace google::protobuf {
class Message;
}

namespace leafkeep::cli {

// Uses the proto's own field names. An integer is a string only if a double would round it.
std::string ToJson(const google::protobuf::Message& message);
// Ignores unknown fields.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

// A list of values that are JSON already.
struct JsonList {
  std::vector<std::string> elements;
};
using JsonValue =
    std::variant<bool, uint64_t, double, std::string, std::vector<std::string>, JsonList>;
using JsonFields = std::vector<std::pair<std::string, JsonValue>>;

// For what the API has no field for: the object `base` with more fields.
std::string JsonObject(const JsonFields& fields, std::string_view base = "{}");

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_JSON_H_
