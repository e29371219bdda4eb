#include <openssl/evp.h>

#include <algorithm>

#include "base/armor.h"
#include "base/crypto.h"
#include "base/file.h"
#include "storage/kek/kek.h"

namespace leafkeep {
namespace {

// One pass of AES-256-GCM. OpenSSL wipes the key schedule when it frees the context.
class Gcm {
 public:
  enum Direction : uint8_t { kDecrypt = 0, kEncrypt = 1 };

  Gcm(Direction direction, View key, View nonce, View aad)
      : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
    LK_CHECK(key.size() == kKekSize && nonce.size() == kGcmNonceSize);
    LK_CHECK(EVP_CipherInit_ex2(context_.get(), EVP_aes_256_gcm(), key.data(), nonce.data(),
                                direction, nullptr) == 1);
    Update(aad, nullptr);
  }

  void Update(View in, uint8_t* out) {
    int written = 0;
    LK_CHECK(EVP_CipherUpdate(context_.get(), out, &written, in.data(),
                              static_cast<int>(in.size())) == 1);
  }
  bool Finish() {
    uint8_t none = 0;
    int written = 0;
    return EVP_CipherFinal_ex(context_.get(), &none, &written) == 1;
  }
  void Tag(int get_or_set, Out tag) {
    LK_CHECK(EVP_CIPHER_CTX_ctrl(context_.get(), get_or_set, kGcmTagSize, tag.data()) == 1);
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_;
};

class MemoryKek final : public Kek {
 public:
  explicit MemoryKek(Secret key) : key_(std::move(key)) {}

  View id() const override { return id_; }

  absl::StatusOr<Bytes> Wrap(View aad, View plaintext) override {
    Bytes nonce(kGcmNonceSize);
    FillRandom(nonce);
    return WrapUnder(nonce, aad, plaintext);
  }

  absl::StatusOr<Secret> Unwrap(View aad, View wrapped) override {
    if (wrapped.size() <= kGcmNonceSize + kGcmTagSize) return absl::DataLossError("too short");
    Secret plaintext(wrapped.size() - kGcmNonceSize - kGcmTagSize);
    Bytes tag = ToBytes(wrapped.last(kGcmTagSize));
    Gcm gcm(Gcm::kDecrypt, key_.view(), wrapped.first(kGcmNonceSize), aad);
    gcm.Update(wrapped.subspan(kGcmNonceSize, plaintext.size()), plaintext.out().data());
    gcm.Tag(EVP_CTRL_AEAD_SET_TAG, tag);
    if (!gcm.Finish()) return absl::DataLossError("wrong tag");
    return plaintext;
  }

 private:
  Bytes WrapUnder(View nonce, View aad, View plaintext) const {
    Bytes sealed(plaintext.size() + kGcmTagSize);
    Gcm gcm(Gcm::kEncrypt, key_.view(), nonce, aad);
    gcm.Update(plaintext, sealed.data());
    LK_CHECK(gcm.Finish());
    gcm.Tag(EVP_CTRL_AEAD_GET_TAG, Out(sealed).last(kGcmTagSize));
    return Concat({nonce, sealed});
  }

  const Secret key_;
  const Bytes id_ =
      KekSample::ShortId(WrapUnder(Bytes(kGcmNonceSize), KekSample::Aad(), KekSample::Plaintext()));
};

}  // namespace

std::unique_ptr<Kek> NewMemoryKek(Secret key) {
  return std::make_unique<MemoryKek>(std::move(key));
}

absl::StatusOr<std::unique_ptr<Kek>> LoadFileKek(const std::string& path,
                                                 const KekOptions& options) {
  RETURN_IF_ERROR(CheckPrivate(path));
  const absl::StatusOr<Secret> file = ReadSecretFile(path, "the KEK", kMaxKekFileSize);
  if (!file.ok()) {
    return Error(Reason::kKekUnavailable, file.status().message(),
                 " Check --kek. For a new database, `leafkeepd init` makes the file.");
  }
  const std::string what = "the KEK file " + path;
  absl::StatusOr<Secret> only = DecodeSecret(file->view(), kKekSize, what);
  if (only.ok()) return NewMemoryKek(*std::move(only));

  absl::StatusOr<Secret> last = DecodeLastSecret(file->view(), kKekSize, what);
  if (!last.ok()) return only.status();
  auto kek = std::make_unique<MemoryKek>(*std::move(last));
  if (std::ranges::count(options.in_use, ToBytes(kek->id())) == 0) return only.status();
  options.observer->Report(
      Event::kAmbiguousKek, {},
      what + " holds several keys, and the database uses the last. Keep only that one there.");
  return kek;
}

absl::Status CreateFileKek(const std::string& path) {
  Secret key(kKekSize);
  FillRandom(key.out());
  const absl::Status created = CreateFileOnce(path, key.view());
  if (created.ok()) return absl::OkStatus();
  return Error(Reason::kKekUnavailable, created.message(), ". Give --kek a path that is writable.");
}

}  // namespace leafkeep
