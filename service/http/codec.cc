#include "service/http/codec.h"

#include <google/protobuf/json/json.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <array>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/armor.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "nlohmann/json.hpp"
#include "service/access/json.h"
#include "service/rpc/exchange.h"
#include "service/wire/screened.h"

namespace leafkeep {
namespace {

namespace protobuf = google::protobuf;

constexpr size_t kLongestQuote = 400;

struct Code {
  const char* name;
  int http_status;
};

// By gRPC's number.
constexpr auto kCodes = std::to_array<Code>({
    {"ok", 200},
    {"canceled", 499},
    {"unknown", 500},
    {"invalid_argument", 400},
    {"deadline_exceeded", 504},
    {"not_found", 404},
    {"already_exists", 409},
    {"permission_denied", 403},
    {"resource_exhausted", 429},
    {"failed_precondition", 400},
    {"aborted", 409},
    {"out_of_range", 400},
    {"unimplemented", 501},
    {"internal", 500},
    {"unavailable", 503},
    {"data_loss", 500},
    {"unauthenticated", 401},
});

absl::Status DecodeProto(std::string_view bytes, protobuf::Message& request) {
  if (bytes.size() > kMaxFrameSize) {
    return Error(Reason::kBadRequest, "the request has more than 16 MiB. Sign a digest instead.");
  }
  const grpc::Slice slice(bytes.data(), bytes.size(), grpc::Slice::STATIC_SLICE);
  grpc::ByteBuffer buffer(&slice, 1);
  return ParseScreened(buffer, request);
}

// By way of the binary form, so that its fields are counted before any takes up memory.
absl::Status DecodeJson(std::string_view body, protobuf::Message& request) {
  static protobuf::util::TypeResolver* const resolver =
      protobuf::util::NewTypeResolverForDescriptorPool("type.googleapis.com",
                                                       protobuf::DescriptorPool::generated_pool());
  const protobuf::Descriptor& type = *request.GetDescriptor();
  const absl::StatusOr<Secret> text = ToUtf8(AsView(body), "the request");
  if (!text.ok()) return Error(Reason::kBadRequest, text.status().message());
  // The parser's own lists and maps would take many times the size of their text.
  const JsonShape shape = ShapeOf(AsText(text->view()));
  if (shape.commas > kMaxRequestFields) return TooManyFields();
  RETURN_IF_ERROR(CheckDepth(shape, "the request"));
  std::string bytes;
  bytes.reserve(text->size());
  const absl::Cleanup wipe = [&] {
    Wipe({reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
  };
  const absl::Status parsed = protobuf::json::JsonToBinaryString(
      resolver, absl::StrCat("type.googleapis.com/", type.full_name()), AsText(text->view()),
      &bytes, {.allow_legacy_nonconformant_behavior = false});
  if (parsed.ok()) return DecodeProto(bytes, request);

  // The parser quotes what it cannot place, and the error is logged.
  const bool may_quote = type.FindFieldByName("secret") == nullptr;
  const std::vector<std::string_view> words =
      absl::StrSplit(parsed.message().substr(0, kLongestQuote), ' ', absl::SkipEmpty());
  return Error(Reason::kBadRequest, "the request is not a ", type.name(), " in JSON, which has ",
               "bytes in base64", may_quote ? ": " + absl::StrJoin(words, " ") : ".");
}

}  // namespace

std::optional<Codec> CodecOf(std::string_view content_type) {
  const std::string type = absl::AsciiStrToLower(
      absl::StripAsciiWhitespace(content_type.substr(0, content_type.find(';'))));
  for (const Codec codec : {Codec::kJson, Codec::kProto}) {
    if (type == ContentTypeOf(codec)) return codec;
  }
  return std::nullopt;
}

const char* ContentTypeOf(Codec codec) {
  return codec == Codec::kJson ? "application/json" : "application/proto";
}

absl::Status Decode(Codec codec, std::string_view body, protobuf::Message& request) {
  return codec == Codec::kJson ? DecodeJson(body, request) : DecodeProto(body, request);
}

absl::StatusOr<std::string> Encode(Codec codec, const protobuf::Message& response) {
  if (codec == Codec::kProto) return response.SerializeAsString();
  std::string text;
  // So that a script finds `"valid": false`, and not nothing.
  RETURN_IF_ERROR(protobuf::json::MessageToJsonString(
      response, &text, {.always_print_fields_with_no_presence = true}));
  return text + "\n";
}

int HttpStatusOf(const grpc::Status& error) { return kCodes.at(error.error_code()).http_status; }

std::string BodyOf(const grpc::Status& error) {
  google::rpc::Status details;
  google::rpc::ErrorInfo info;
  LK_CHECK(details.ParseFromString(error.error_details()) && details.details(0).UnpackTo(&info));
  nlohmann::ordered_json readable = {{"reason", info.reason()}, {"domain", info.domain()}};
  for (const auto& [name, value] : info.metadata()) readable["metadata"][name] = value;
  std::string unpadded = absl::Base64Escape(details.details(0).value());
  std::erase(unpadded, '=');
  const nlohmann::ordered_json detail = {
      {"type", "google.rpc.ErrorInfo"}, {"value", unpadded}, {"debug", readable}};
  return nlohmann::ordered_json{{"code", kCodes.at(error.error_code()).name},
                                {"message", error.error_message()},
                                {"details", nlohmann::ordered_json::array({detail})}}
             .dump() +
         "\n";
}

}  // namespace leafkeep
