#include "storage/kek/kek_ring.h"

#include "base/crypto.h"

namespace leafkeep {
namespace {

constexpr size_t kIdSize = 8;

// A token offers only encryption. The fixed nonce never meets another message.
absl::StatusOr<Bytes> IdOf(Kek& kek) {
  ASSIGN_OR_RETURN(const Bytes sealed,
                   kek.Seal(Bytes(kGcmNonceSize), Fields("leafkeep kek id").bytes(), Bytes(16)));
  return ToBytes(View(Sha256Of({sealed})).first(kIdSize));
}

}  // namespace

absl::StatusOr<KekRing> KekRing::Load(std::span<const std::string> sources) {
  if (sources.empty()) return Error(Reason::kBadRequest, "give --kek a file or a pkcs11: URI.");
  std::vector<Held> keks;
  for (const std::string& source : sources) {
    ASSIGN_OR_RETURN(auto kek, IsTokenUri(source) ? LoadTokenKek(source) : LoadFileKek(source));
    ASSIGN_OR_RETURN(Bytes id, IdOf(*kek));
    keks.push_back({std::move(id), std::move(kek)});
  }
  return KekRing(std::move(keks));
}

absl::StatusOr<Bytes> KekRing::Wrap(View aad, View plaintext) const {
  Bytes nonce(kGcmNonceSize);
  FillRandom(nonce);
  Kek& kek = *keks_.front().kek;
  ASSIGN_OR_RETURN(const Bytes sealed, kek.Seal(nonce, aad, plaintext));

  // What is wrapped replaces the only other copy, so make sure that it opens.
  ASSIGN_OR_RETURN(const Secret opened, kek.Open(nonce, aad, sealed));
  if (!ConstantTimeEqual(opened.view(), plaintext)) {
    return Error(Reason::kSelfCheckFailed, "the KEK did not give back what it wrapped. Retry.");
  }
  return Concat({nonce, sealed});
}

absl::StatusOr<Secret> KekRing::Unwrap(View id, View aad, View wrapped) const {
  ASSIGN_OR_RETURN(Kek* const kek, Find(id));
  if (wrapped.size() <= kGcmNonceSize + kGcmTagSize) return absl::DataLossError("too short");
  return kek->Open(wrapped.first(kGcmNonceSize), aad, wrapped.subspan(kGcmNonceSize));
}

absl::StatusOr<Kek*> KekRing::Find(View id) const {
  for (const Held& held : keks_) {
    if (Equal(held.id, id)) return held.kek.get();
  }
  return Error(Reason::kWrongKek, "the database uses KEK ", ToHex(id), ", but --kek gives ",
               ToHex(wrapping_id()), keks_.size() > 1 ? " and others" : "",
               ". Pass the KEK that it was wrapped with; during a KEK change, pass both.");
}

}  // namespace leafkeep
