#include "storage/kek/kek_ring.h"

#include "core/status.h"

namespace leafkeep {
namespace {

std::string Shown(View id) { return ToHex(id.first(std::min(id.size(), KekSample::kShortIdSize))); }

// What is wrapped replaces the only other copy, so make sure that it opens.
absl::StatusOr<Bytes> WrapAndCheck(Kek& kek, View aad, View plaintext) {
  ASSIGN_OR_RETURN(Bytes wrapped, kek.Wrap(aad, plaintext));
  const absl::StatusOr<Secret> opened = kek.Unwrap(aad, wrapped);
  if (opened.ok() && ConstantTimeEqual(opened->view(), plaintext)) return wrapped;
  if (!opened.ok() && !absl::IsDataLoss(opened.status())) return opened.status();
  return Error(Reason::kSelfCheckFailed, "the KEK did not give back what it wrapped. Retry.");
}

}  // namespace

absl::StatusOr<KekRing> KekRing::Load(std::span<const std::string> sources,
                                      const KekOptions& options) {
  if (sources.empty()) return Error(Reason::kBadRequest, "give --kek a file or a pkcs11: URI.");
  std::vector<std::unique_ptr<Kek>> keks;
  for (const std::string& source : sources) {
    ASSIGN_OR_RETURN(keks.emplace_back(), IsTokenUri(source) ? LoadTokenKek(source, options)
                                                             : LoadFileKek(source, options));
  }
  return KekRing(std::move(keks));
}

KekRing::KekRing(std::vector<std::unique_ptr<Kek>> keks)
    : keks_(std::move(keks)), wrapping_id_(ToBytes(keks_.front()->id())) {
  const MutexLock lock(known_->mutex);
  for (const auto& kek : keks_) known_->by_id.emplace(ToBytes(kek->id()), kek.get());
}

absl::Status KekRing::Adopt(View id) {
  ASSIGN_OR_RETURN(const Kek* kek, Find(id));
  if (kek == keks_.front().get() && id.size() == wrapping_id_.size()) wrapping_id_ = ToBytes(id);
  return absl::OkStatus();
}

absl::StatusOr<Bytes> KekRing::Wrap(View aad, View plaintext) const {
  return WrapAndCheck(*keks_.front(), aad, plaintext);
}

absl::StatusOr<Secret> KekRing::Unwrap(View id, View aad, View wrapped) const {
  ASSIGN_OR_RETURN(Kek* const kek, Find(id));
  return kek->Unwrap(aad, wrapped);
}

absl::Status KekRing::Probe() const {
  for (const auto& kek : keks_) {
    RETURN_IF_ERROR(WrapAndCheck(*kek, KekSample::Aad(), KekSample::Plaintext()).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<Kek*> KekRing::Find(View id) const {
  {
    const MutexLock lock(known_->mutex);
    const auto found = known_->by_id.find(ToBytes(id));
    if (found != known_->by_id.end()) return found->second;
  }
  ASSIGN_OR_RETURN(Kek* const kek, FindByOpening(id));
  const MutexLock lock(known_->mutex);
  return known_->by_id[ToBytes(id)] = kek;
}

absl::StatusOr<Kek*> KekRing::FindByOpening(View id) const {
  absl::Status trouble;
  for (const auto& kek : keks_) {
    if (id.size() <= KekSample::kShortIdSize) break;
    const absl::Status opened = kek->Unwrap(KekSample::Aad(), id).status();
    if (opened.ok()) return kek.get();
    if (!absl::IsDataLoss(opened)) trouble.Update(opened);
  }
  RETURN_IF_ERROR(trouble);
  return Error(Reason::kWrongKek, "the database uses KEK ", Shown(id), ", but --kek gives ",
               Shown(wrapping_id()), keks_.size() > 1 ? " and others" : "",
               ". Pass the KEK that it was wrapped with; during a KEK change, pass both.");
}

}  // namespace leafkeep
