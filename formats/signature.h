// Signature files, and what a public key and a signature together say about their algorithm.
//
// Bytes that are merely malformed are no error here: they come back with a note, and then fail to
// verify. An error means a mix-up, such as a key in place of the signature.

#ifndef LEAFKEEP_FORMATS_SIGNATURE_H_
#define LEAFKEEP_FORMATS_SIGNATURE_H_

#include <string>
#include <string_view>

#include "core/schemes/registry.h"

namespace leafkeep::formats {

struct Signature {
  Bytes bytes;       // In the algorithm's own raw encoding.
  std::string note;  // A sentence to show if it is not valid; may be empty.
};

// `file` is raw, PEM, hex or base64.
absl::StatusOr<Signature> ReadSignature(const Algorithm& algorithm, View file);

// All that an offline verifier needs but the message.
struct KeyAndSignature {
  const Algorithm* algorithm;  // Never null.
  Bytes public_key;
  Signature signature;  // Its note may also be about the key.
};

// `algorithm` may be empty where the files tell it: a PEM or DER key, or a raw LMS, HSS, XMSS or
// XMSS^MT key. The lower levels of an HSS key are then read from the signature.
absl::StatusOr<KeyAndSignature> ReadKeyAndSignature(const Registry& registry,
                                                    std::string_view algorithm, View key_file,
                                                    View signature_file);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_SIGNATURE_H_
