// A KEK in a token: who picks the nonce, and what the token's errors mean.

#include <algorithm>

#include "base/crypto.h"
#include "core/status.h"
#include "storage/kek/kek.h"
#include "storage/kek/token.h"

namespace leafkeep {
namespace {

constexpr size_t kLongestNonce = 32;

// Not thread-safe: GuardKek makes it so.
class TokenKek final : public Kek {
 public:
  explicit TokenKek(std::unique_ptr<Token> token) : token_(std::move(token)) {}

  // Wraps the sample, and sees from that how the token deals with nonces. AWS CloudHSM wants zeros,
  // and writes its own over them. Luna in FIPS mode wants none, and puts its own after the tag.
  absl::Status Learn() {
    const Bytes aad = KekSample::Aad();
    ASSIGN_OR_RETURN(Sealed sealed, Seal(Bytes(kGcmNonceSize), aad, KekSample::Plaintext()));
    if (sealed.result == CKR_MECHANISM_PARAM_INVALID || sealed.result == CKR_ARGUMENTS_BAD) {
      zeros_to_offer_ = 0;
      ASSIGN_OR_RETURN(sealed, Seal({}, aad, KekSample::Plaintext()));
    }
    RETURN_IF_ERROR(CheckToken(sealed.result, "encrypt with AES-GCM"));

    picks_nonces_ = !IsZeros(sealed.nonce);
    nonce_size_ = sealed.nonce.size();
    sample_ = Concat({sealed.nonce, sealed.text});
    id_ = picks_nonces_ ? sample_ : KekSample::ShortId(sample_);
    return CheckSampleOpens();
  }

  View id() const override { return id_; }

  absl::StatusOr<Bytes> Wrap(View aad, View plaintext) override {
    Bytes offered(zeros_to_offer_);
    if (!picks_nonces_) FillRandom(offered);
    ASSIGN_OR_RETURN(const Sealed sealed, Seal(offered, aad, plaintext));
    RETURN_IF_ERROR(CheckToken(sealed.result, "encrypt with AES-GCM"));
    // Two messages under one nonce would give both away.
    if (sealed.nonce.size() != nonce_size_ || IsZeros(sealed.nonce)) {
      return Error(Reason::kKekUnavailable,
                   "the HSM has changed how it picks nonces. Restart the daemon.");
    }
    return Concat({sealed.nonce, sealed.text});
  }

  absl::StatusOr<Secret> Unwrap(View aad, View wrapped) override {
    if (wrapped.size() <= nonce_size_ + kGcmTagSize) return absl::DataLossError("too short");
    Secret plaintext;
    ASSIGN_OR_RETURN(CK_RV result, Open(aad, wrapped, plaintext));

    // SoftHSM reports a wrong tag as a general error, and others mean by it that they are sick. The
    // tag is to blame only if the token opens the sample, and then fails on this again.
    if (result == CKR_GENERAL_ERROR) {
      RETURN_IF_ERROR(CheckSampleOpens());
      ASSIGN_OR_RETURN(result, Open(aad, wrapped, plaintext));
      if (result == CKR_GENERAL_ERROR) RETURN_IF_ERROR(CheckSampleOpens());
    }
    if (result == CKR_GENERAL_ERROR || result == CKR_ENCRYPTED_DATA_INVALID ||
        result == CKR_AEAD_DECRYPT_FAILED) {
      return absl::DataLossError("wrong tag");
    }
    RETURN_IF_ERROR(CheckToken(result, "decrypt with AES-GCM"));
    return plaintext;
  }

 private:
  struct Sealed {
    CK_RV result;
    Bytes nonce;  // The one that the token used.
    Bytes text;   // The ciphertext, then the tag.
  };

  static bool IsZeros(View bytes) {
    return std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; });
  }

  absl::StatusOr<Sealed> Seal(Bytes nonce, View aad, View plaintext) {
    const size_t size = plaintext.size() + kGcmTagSize;
    Bytes text(size + kLongestNonce);
    Out written = text;
    ASSIGN_OR_RETURN(const CK_RV result,
                     token_->Gcm(Token::kEncrypt, nonce, aad, plaintext, written));
    if (result == CKR_OK && written.size() > size) nonce = ToBytes(written.subspan(size));
    text.resize(size);
    return Sealed{result, std::move(nonce), std::move(text)};
  }

  absl::StatusOr<CK_RV> Open(View aad, View wrapped, Secret& plaintext) {
    Bytes nonce = ToBytes(wrapped.first(nonce_size_));
    Secret buffer(wrapped.size());  // Some tokens want room for the tag too.
    Out written = buffer.out();
    ASSIGN_OR_RETURN(const CK_RV result, token_->Gcm(Token::kDecrypt, nonce, aad,
                                                     wrapped.subspan(nonce_size_), written));
    if (result == CKR_OK) plaintext = Secret(written);
    return result;
  }

  absl::Status CheckSampleOpens() {
    Secret plaintext;
    ASSIGN_OR_RETURN(const CK_RV result, Open(KekSample::Aad(), sample_, plaintext));
    return CheckToken(result, "decrypt what it had encrypted with AES-GCM");
  }

  const std::unique_ptr<Token> token_;
  bool picks_nonces_ = false;
  size_t zeros_to_offer_ = kGcmNonceSize;
  size_t nonce_size_ = kGcmNonceSize;
  Bytes sample_;
  Bytes id_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Kek>> LoadTokenKek(const std::string& uri,
                                                  const KekOptions& options) {
  const auto load = [uri, options]() -> absl::StatusOr<std::unique_ptr<Kek>> {
    ASSIGN_OR_RETURN(std::unique_ptr<Token> token, Token::Load(uri, options.refused_pins));
    auto kek = std::make_unique<TokenKek>(std::move(token));
    RETURN_IF_ERROR(kek->Learn());
    return kek;
  };
  return GuardKek(load, options.timeout);
}

}  // namespace leafkeep
