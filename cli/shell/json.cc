#include "cli/shell/json.h"

#include <nlohmann/json.hpp>

#include "core/status.h"
#include "google/protobuf/json/json.h"

namespace leafkeep::cli {
namespace {

using Json = nlohmann::ordered_json;

Json Encode(const auto& value) { return value; }

Json Encode(const JsonList& list) {
  Json array = Json::array();
  for (const std::string& element : list.elements) array.push_back(Json::parse(element));
  return array;
}

}  // namespace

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

std::string JsonObject(const JsonFields& fields, std::string_view base) {
  Json object = Json::parse(base);
  for (const auto& [name, value] : fields) {
    object[name] = std::visit([](const auto& held) { return Encode(held); }, value);
  }
  // A file's name need not be UTF-8.
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace leafkeep::cli
