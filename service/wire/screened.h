// Messages and their bytes. A request is counted before it is parsed: two bytes on the wire can
// become a hundred in memory, as an empty item of a list or as a field that this release does not
// know.

#ifndef LEAFKEEP_SERVICE_WIRE_SCREENED_H_
#define LEAFKEEP_SERVICE_WIRE_SCREENED_H_

#include <grpcpp/support/byte_buffer.h>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace leafkeep {

// BAD_REQUEST if the bytes are no such message, or have more fields, at any depth, than the API's
// limit. It empties `bytes`.
absl::Status ParseScreened(grpc::ByteBuffer& bytes, google::protobuf::Message& request);

absl::Status TooManyFields();

grpc::Status Serialize(const google::protobuf::Message& response, grpc::ByteBuffer& bytes);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_WIRE_SCREENED_H_
