// Signature files, and what a public key and a signature together say about their algorithm.
//
// Bytes that are merely malformed are no error here: they come back with a note, and then fail to
// verify. An error means a mix-up, such as a key in place of the signature.

#ifndef LEAFKEEP_FORMATS_SIGNATURE_H_
#define LEAFKEEP_FORMATS_SIGNATURE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/schemes/registry.h"

namespace leafkeep::formats {

struct Signature {
  Bytes bytes;       // In the algorithm's own raw encoding, once it is fitted.
  std::string note;  // A sentence to show if it is not valid; may be empty.
  // What followed the signature in the file. It is valid only if this is the message.
  std::optional<Bytes> message;
  bool from_file = false;  // And not from within a certificate or the like.
};

// `file` is raw, PEM, hex or base64, or a line of `openssl dgst -hex`.
absl::StatusOr<Signature> DecodeSignature(View file);

// Brings one LMS tree's signature into the form of `algorithm`, and notes a wrong size. Splits off
// `message_size` bytes that follow an XMSS or XMSS^MT signature, as xmss-reference writes it.
Signature FitSignature(const Algorithm& algorithm, Signature signature, uint64_t message_size = 0);

// Both steps.
absl::StatusOr<Signature> ReadSignature(const Algorithm& algorithm, View file);

// All that an offline verifier needs but the message.
struct KeyAndSignature {
  const Algorithm* algorithm;  // Never null.
  Bytes public_key;
  Signature signature;       // Its note may also be about the key.
  std::string_view prehash;  // If the key's identifier ties it to the pre-hash mode.
};

// FitSignature, for a key in a file. `algorithm` may be empty where the files tell it: a PEM or DER
// key, or a raw LMS, HSS, XMSS or XMSS^MT key. The lower levels of an HSS key are then read from
// the signature.
absl::StatusOr<KeyAndSignature> FitToKeyFile(const Registry& registry, std::string_view algorithm,
                                             View key_file, Signature signature,
                                             uint64_t message_size = 0);

// DecodeSignature, and then that.
absl::StatusOr<KeyAndSignature> ReadKeyAndSignature(const Registry& registry,
                                                    std::string_view algorithm, View key_file,
                                                    View signature_file);

inline constexpr auto kSignatureFormats =
    std::to_array<std::string_view>({"raw", "lms", "hss", "fixed"});

// The file for a raw signature. Fails on a format that the algorithm lacks, whatever the signature.
absl::StatusOr<Bytes> WriteSignature(const Algorithm& algorithm, View signature,
                                     std::string_view format);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_SIGNATURE_H_
