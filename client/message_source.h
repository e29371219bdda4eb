// A message that may be too long to hold in memory.

#ifndef LEAFKEEP_CLIENT_MESSAGE_SOURCE_H_
#define LEAFKEEP_CLIENT_MESSAGE_SOURCE_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/bytes.h"

namespace leafkeep::client {

class MessageSource {
 public:
  // A long message is read once for its digest, and then once for each attempt to send it.
  enum class Pass : uint8_t { kHashing, kSending };
  using Consumer = absl::FunctionRef<absl::Status(View piece)>;

  virtual ~MessageSource() = default;

  virtual uint64_t size() const = 0;
  // Passes on all of the message, from its first byte, in pieces of any size. Stops at an error.
  virtual absl::Status Read(Pass pass, Consumer consume) const = 0;
};

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_MESSAGE_SOURCE_H_
