#include "service/wire/screened.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <grpcpp/impl/proto_utils.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include "core/status.h"
#include "proto/api_limits.h"

namespace leafkeep {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;
using Traits = grpc::SerializationTraits<google::protobuf::Message>;

// The low three bits of a field's tag. The others are for groups, which no version of the API has.
enum WireType : uint8_t { kVarint = 0, kEightBytes = 1, kWithLength = 2, kFourBytes = 5 };

bool SkipNumber(CodedInputStream& input, uint32_t wire_type) {
  uint64_t ignored = 0;
  return (wire_type == kVarint && input.ReadVarint64(&ignored)) ||
         (wire_type == kEightBytes && input.Skip(8)) || (wire_type == kFourBytes && input.Skip(4));
}

// Fails once there are too many, or at bytes that are no message.
// NOLINTNEXTLINE(misc-no-recursion): no message of the API contains itself.
bool CountFields(CodedInputStream& input, const Descriptor& type, size_t& count) {
  while (const uint32_t tag = input.ReadTag()) {
    if (++count > kMaxRequestFields) return false;
    if (const uint32_t wire_type = tag & 7; wire_type != kWithLength) {
      if (!SkipNumber(input, wire_type)) return false;
      continue;
    }

    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length)) return false;
    const FieldDescriptor* field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    if (field != nullptr && field->message_type() != nullptr) {
      const CodedInputStream::Limit outer = input.PushLimit(length);
      if (!CountFields(input, *field->message_type(), count)) return false;
      input.PopLimit(outer);
    } else {
      if (field != nullptr && field->is_packable()) count += length;  // A byte may be a number.
      if (count > kMaxRequestFields || !input.Skip(length)) return false;
    }
  }
  return input.ConsumedEntireMessage();
}

}  // namespace

absl::Status ParseScreened(grpc::ByteBuffer& bytes, google::protobuf::Message& request) {
  const Descriptor& type = *request.GetDescriptor();
  size_t count = 0;
  bool sound = bytes.Valid();
  if (sound && bytes.Length() > kMaxRequestFields) {
    grpc::ProtoBufferReader reader(&bytes);
    CodedInputStream input(&reader);
    sound = CountFields(input, type, count);
  }
  sound = sound && Traits::Deserialize(&bytes, &request).ok();
  bytes.Clear();
  if (sound) return absl::OkStatus();
  if (count <= kMaxRequestFields)
    return Error(Reason::kBadRequest, "the request is not a ", type.name(), ". Check the client.");
  return TooManyFields();
}

absl::Status TooManyFields() {
  return Error(Reason::kBadRequest, "the request has more than ", kMaxRequestFields,
               " fields and list items. A batch may have ", kMaxBatchItems, " items: split it.");
}

grpc::Status Serialize(const google::protobuf::Message& response, grpc::ByteBuffer& bytes) {
  bool owned = false;
  return Traits::Serialize(response, &bytes, &owned);
}

}  // namespace leafkeep
