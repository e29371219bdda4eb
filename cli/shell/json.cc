#include "cli/shell/json.h"

#include "cli/shell/console.h"
#include "core/status.h"
#include "google/protobuf/json/json.h"

namespace leafkeep::cli {

std::string JsonText(const google::protobuf::Message& message) {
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

Json ToJson(const google::protobuf::Message& message) { return Json::parse(JsonText(message)); }

Json With(Json object, const Json& more) {
  object.update(more);
  return object;
}

// A file's name need not be UTF-8.
void PrintJson(const Json& value) {
  Print(value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace leafkeep::cli
