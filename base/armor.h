// Files as editors, shells and mail programs leave them.
//
// The input may be a secret, so every copy is a Secret and no error quotes it. Branches follow the
// layout of a file (line ends, separators, which alphabet it is in) but not the values of digits.

#ifndef LEAFKEEP_BASE_ARMOR_H_
#define LEAFKEEP_BASE_ARMOR_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"
#include "core/secret.h"

namespace leafkeep {

bool IsUtf8(std::string_view text);

// UTF-8, or UTF-16 that says so with its byte-order mark, as UTF-8 with no mark. In this file,
// `what` names the input at the start of an error's sentence, as in "the policy file".
absl::StatusOr<Secret> ToUtf8(View file, std::string_view what);

// The same with LF for each line end. Fails on control characters, but for one zero to each other
// byte: that is ASCII in UTF-16 with no mark, as a stored KEK or key may be.
absl::StatusOr<Secret> DecodeText(View file, std::string_view what);

enum class Armor : uint8_t { kRaw, kHex, kBase64, kPem };

struct Payload {
  // Such as "48 bytes in hex", for messages.
  std::string Describe() const;

  Armor armor = Armor::kRaw;
  std::string label;  // Of a PEM block, such as "PUBLIC KEY".
  Secret bytes;
};

// The bytes that a file stands for: its one PEM block, else its hex or base64 of 16 bytes or more,
// else the file itself. Text may be wrapped and have title lines above it; hex may have colons,
// commas, spaces and "0x". It fails only on a PEM block that is broken, encrypted or not alone,
// and on titles that hold a second block of digits of about the same size.
absl::StatusOr<Payload> Unarmor(View file, std::string_view what);
// The same for a file that may hold several PEM blocks, such as a chain. Never empty.
absl::StatusOr<std::vector<Payload>> UnarmorAll(View file, std::string_view what);

// A secret of exactly `size` bytes: raw, hex or base64. A file of that size which also reads as
// hex or base64 is refused, since either could be meant.
absl::StatusOr<Secret> DecodeSecret(View file, size_t size, std::string_view what);
// The same, but of several blocks of hex or base64 it takes the last. It is only for a KEK that an
// installation already runs on. The file has several blocks exactly if this succeeds and
// DecodeSecret fails.
absl::StatusOr<Secret> DecodeLastSecret(View file, size_t size, std::string_view what);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_ARMOR_H_
