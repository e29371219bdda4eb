// The bodies of the Connect protocol's unary calls.

#ifndef LEAFKEEP_SERVICE_HTTP_CODEC_H_
#define LEAFKEEP_SERVICE_HTTP_CODEC_H_

#include <google/protobuf/message.h>
#include <grpcpp/support/status.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/status.h"

namespace leafkeep {

enum class Codec : uint8_t { kJson, kProto };

// Nothing for any other Content-Type. A web page can send neither of these two unasked.
std::optional<Codec> CodecOf(std::string_view content_type);
const char* ContentTypeOf(Codec codec);

// Fails with BAD_REQUEST, also on a JSON field that is unknown or given twice.
absl::Status Decode(Codec codec, std::string_view body, google::protobuf::Message& request);
absl::StatusOr<std::string> Encode(Codec codec, const google::protobuf::Message& response);

// An error's body is always JSON.
int HttpStatusOf(const grpc::Status& error);
std::string BodyOf(const grpc::Status& error);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_CODEC_H_
