#include "base/crypto.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <sys/random.h>

#include <algorithm>
#include <cerrno>

namespace leafkeep {
namespace {

// Fetched once: EVP_sha256() would look the algorithm up again at each use.
const EVP_MD* Sha256Method() {
  static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA2-256", nullptr);
  return method;
}

EVP_MAC* HmacMethod() {
  static EVP_MAC* const method = EVP_MAC_fetch(nullptr, "HMAC", nullptr);
  return method;
}

}  // namespace

Sha256Stream::Sha256Stream() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  LK_CHECK(EVP_DigestInit_ex(context_.get(), Sha256Method(), nullptr) == 1);
}

void Sha256Stream::Update(View piece) {
  LK_CHECK(EVP_DigestUpdate(context_.get(), piece.data(), piece.size()) == 1);
}

Digest Sha256Stream::Finish() {
  Digest digest;
  LK_CHECK(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
  return digest;
}

Digest Sha256Of(std::initializer_list<View> pieces) {
  Sha256Stream hash;
  for (const View piece : pieces) hash.Update(piece);
  return hash.Finish();
}

Fields& Fields::Add(View field) {
  constexpr size_t kUsualSize = 320;
  bytes_.reserve(kUsualSize);
  const size_t start = bytes_.size();
  bytes_.resize(start + 8 + field.size());
  Writer writer(Out(bytes_).subspan(start));
  writer.PutBe(field.size(), 8);
  writer.Put(field);
  return *this;
}

Fields& Fields::Add(uint64_t field) {
  std::array<uint8_t, 8> encoded;
  StoreBe(field, encoded);
  return Add(encoded);
}

Mac::Mac(View key) : context_(EVP_MAC_CTX_new(HmacMethod()), EVP_MAC_CTX_free) {
  char digest[] = "SHA2-256";
  const OSSL_PARAM params[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest, 0),
                               OSSL_PARAM_construct_end()};
  LK_CHECK(EVP_MAC_init(context_.get(), key.data(), key.size(), params) == 1);
}

Bytes Mac::TagOf(View input) {
  Digest mac;
  size_t size = 0;
  LK_CHECK(EVP_MAC_init(context_.get(), nullptr, 0, nullptr) == 1);  // With the same key.
  LK_CHECK(EVP_MAC_update(context_.get(), input.data(), input.size()) == 1);
  LK_CHECK(EVP_MAC_final(context_.get(), mac.data(), &size, mac.size()) == 1);
  return ToBytes(View(mac).first(kTagSize));
}

void FillRandom(Out out) {
  while (!out.empty()) {
    const ssize_t count = getrandom(out.data(), out.size(), 0);
    LK_CHECK(count > 0 || errno == EINTR);
    if (count > 0) out = out.subspan(count);
  }
}

int64_t RandomId() {
  std::array<uint8_t, 8> bytes;
  FillRandom(bytes);
  return std::max<int64_t>(1, static_cast<int64_t>(LoadBe(bytes) >> 1));
}

}  // namespace leafkeep
