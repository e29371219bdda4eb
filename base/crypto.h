// Conventional cryptography, from OpenSSL: SHA-256, tags and random bytes.

#ifndef LEAFKEEP_BASE_CRYPTO_H_
#define LEAFKEEP_BASE_CRYPTO_H_

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>

#include "core/bytes.h"

struct evp_mac_ctx_st;
struct evp_md_ctx_st;

namespace leafkeep {

using Digest = std::array<uint8_t, 32>;

inline constexpr size_t kTagSize = 16;

class Sha256Stream {
 public:
  Sha256Stream();
  void Update(View piece);
  Digest Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

Digest Sha256Of(std::initializer_list<View> pieces);

// The unambiguous input of a hash, tag or AAD: a label and fields, each after its length as eight
// big-endian bytes. An integer is a field of eight big-endian bytes. Not for secrets.
class Fields {
 public:
  explicit Fields(std::string_view label) { Add(label); }

  Fields& Add(View field);
  Fields& Add(std::string_view field) { return Add(AsView(field)); }
  Fields& Add(uint64_t field);

  View bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

// The first kTagSize bytes of HMAC-SHA-256. Setting the key up takes longer than a tag. It is wiped
// at the end, but its memory is not locked, so keep one of these only for a run of tags.
class Mac {
 public:
  explicit Mac(View key);
  Bytes TagOf(View input);

 private:
  std::unique_ptr<evp_mac_ctx_st, void (*)(evp_mac_ctx_st*)> context_;
};

// From the operating system's generator.
void FillRandom(Out out);
// From the same, between 1 and 2^63 - 1.
int64_t RandomId();

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_CRYPTO_H_
