// What a file that should hold a public key says of itself. Shared by the readers in this folder.

#ifndef LEAFKEEP_FORMATS_KEY_FILE_H_
#define LEAFKEEP_FORMATS_KEY_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/armor.h"
#include "core/schemes/registry.h"

namespace leafkeep::formats {

// A research set's PEM label is this and then its name in capitals. The block holds the raw key.
inline constexpr std::string_view kResearchLabel = "LEAFKEEP PUBLIC KEY ";

// As far as a PEM label or the shape of DER tells.
enum class Content : uint8_t {
  kUnknown,
  kPublicKey,
  kCertificate,
  kPrivateKey,
  kEncryptedKey,
  kCms
};
Content ContentOf(const Payload& payload);

// The name of the set in one of OpenTitan's PEM labels, such as "RAW:SLH_DSA_SHA2_128s PUBLIC KEY"
// or "RAW:SPHINCS+_SHA2_128s_simple PUBLIC KEY". Such a block holds the raw key.
std::optional<std::string> SetOfRawLabel(std::string_view label);

struct KeyFile {
  // Of a chain, it takes the first certificate. Fails on a private key, broken DER or PEM, and a
  // key of a type that Leafkeep lacks.
  static absl::StatusOr<KeyFile> Parse(const Registry& registry, View file);

  // The key in the raw encoding of `algorithm`, which for one LMS tree may mean adding or dropping
  // the count of levels. Fails if the file names another set, or has the size of its secret.
  absl::StatusOr<Bytes> For(const Algorithm& algorithm) const;

  // The sets that the key could be of. `signature` may be empty; see SetOfKey. Fails on none.
  absl::StatusOr<std::vector<const Algorithm*>> Candidates(const Registry& registry,
                                                           View signature) const;

  std::string_view family;  // Empty for bare bytes.
  std::string set;          // Empty for bare bytes and for HSS.
  Bytes bytes;
  std::string_view prehash;  // If the key's identifier ties it to the pre-hash mode.
  size_t blocks = 1;         // More in a chain.
};

// Why `public_key` cannot be a raw key of `algorithm`, as a sentence. Empty if it can.
std::string Misfit(const Algorithm& algorithm, View public_key);

// Advice for binary data that has one or two bytes more than `size`, and ends in a line end.
std::string_view LineEndAdvice(View bytes, size_t size);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_KEY_FILE_H_
