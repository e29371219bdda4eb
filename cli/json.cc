#include "cli/json.h"

#include <nlohmann/json.hpp>

#include "core/status.h"
#include "google/protobuf/json/json.h"

namespace leafkeep::cli {

std::string ToJson(const google::protobuf::Message& message) {
  google::protobuf::json::PrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_fields_with_no_presence = true;
  options.unquote_int64_if_possible = true;
  std::string json;
  LK_CHECK(google::protobuf::json::MessageToJsonString(message, &json, options).ok());
  return json;
}

absl::Status FromJson(std::string_view json, google::protobuf::Message& message) {
  google::protobuf::json::ParseOptions options;
  options.ignore_unknown_fields = true;
  message.Clear();
  return google::protobuf::json::JsonStringToMessage(json, &message, options);
}

std::string JsonObject(const std::vector<std::pair<std::string, JsonValue>>& fields) {
  auto object = nlohmann::ordered_json::object();
  for (const auto& [name, value] : fields) {
    std::visit([&](const auto& held) { object[name] = held; }, value);
  }
  // A file's name need not be UTF-8.
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace leafkeep::cli
