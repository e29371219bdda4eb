#include "storage/ledger/claim.h"

#include "absl/strings/numbers.h"
#include "core/framing.h"
#include "proto/api_limits.h"
#include "proto/request_id.h"
#include "storage/tables/tables.h"

namespace leafkeep {
namespace {

// A caller's counter has the caller's recorded name, if that fits a third of an index's page. No
// such name starts as the others do.
std::vector<Claim::Limit> LimitsOf(const DailyQuotas& quotas, const std::string& recorded) {
  constexpr size_t kLongestName = 2048;
  std::vector<Claim::Limit> limits;
  if (quotas.own.has_value()) {
    const bool fits = recorded.size() <= kLongestName;
    limits.push_back(
        {fits ? recorded : "\\hashed:" + ToHex(Sha256Of({AsView(recorded)})), *quotas.own});
  }
  for (const auto& [group, limit] : quotas.shared)
    limits.push_back({"\\shared:" + group, limit, /*shared=*/true});
  return limits;
}

absl::Status CheckStream(const OpenVersion& key, const SpendRequest& request) {
  if (key.usage() == Usage::kStateless) {
    return Error(Reason::kBadRequest, key.algorithm.info().name,
                 " reads a message twice, so it cannot sign a stream. Sign a digest: use the "
                 "pre-hash option (--prehash) with SLH-DSA or ECDSA, or else --digest.");
  }
  if (request.stream_digest->size() == sizeof(Digest)) return absl::OkStatus();
  return Error(Reason::kBadRequest, "a stream must declare the 32-byte SHA-256 of its message.");
}

absl::Status CheckWholeMessage(const OpenVersion& key, size_t size) {
  const bool stateless = key.usage() == Usage::kStateless;
  const size_t limit = stateless ? kMaxStatelessMessageSize : kMaxMessageSize;
  if (size <= limit) return absl::OkStatus();
  return Error(Reason::kBadRequest, "the message has ", size, " bytes, but the limit is ", limit,
               " (", limit >> 20, " MiB). Use ", stateless ? "a pre-hash" : "SignStream",
               ", or sign a digest.");
}

// A few-time key counts distinct messages, so the message is its own request id. The whole digest
// is used: a stream declares its own, and one that is wrong must not stand in the true one's way.
RetryKeys RetryKeysFor(const OpenVersion& key, const SpendRequest& request, const Digest& digest) {
  if (key.usage() == Usage::kFewTime) return {ToBytes(digest), {}};
  if (!request.request_id.empty()) return RetryKeysOf(request.caller, request.request_id);
  Fields fields("leafkeep retry without id");
  fields.Add(request.caller).Add(digest);
  for (const auto& [name, value] : request.labels) fields.Add(name).Add(value);
  return {ToBytes(View(Sha256Of({fields.bytes()})).first(kRetryKeySize)), {}};
}

}  // namespace

std::vector<View> RetryKeys::All() const {
  if (former.empty()) return {current};
  return {current, former};
}

RetryKeys RetryKeysOf(std::string_view caller, std::string_view request_id) {
  const auto hashed = [&](std::string_view purpose, std::string_view id) {
    const Digest digest = Sha256Of({Fields(purpose).Add(caller).Add(id).bytes()});
    return ToBytes(View(digest).first(kRetryKeySize));
  };
  Bytes whole = hashed("leafkeep retry", request_id);
  const std::string_view batch_id = request_id.substr(0, request_id.rfind('/'));
  size_t position = 0;
  if (!absl::SimpleAtoi(request_id.substr(request_id.rfind('/') + 1), &position) ||
      position - 1 >= kMaxBatchItems || request_id != IdInBatch(batch_id, position - 1)) {
    return {std::move(whole), {}};
  }
  static_assert(kMaxBatchItems <= 256);
  Bytes neighbourly = hashed("leafkeep retry in batch", batch_id);
  neighbourly.back() = position - 1;
  return {std::move(neighbourly), std::move(whole)};
}

Subject SubjectOf(const OpenVersion& key, const Claim& claim) {
  return {.ref = key.ref,
          .fingerprint = key.fingerprint,
          .algorithm = key.algorithm.info().name,
          .method = std::string(kSignMethod),
          .digest = ToBytes(claim.digest),
          .requester = claim.requester,
          .labels = claim.labels};
}

absl::StatusOr<Claim> Claim::For(const OpenVersion& key, const SpendRequest& request) {
  const AlgorithmInfo& algorithm = key.algorithm.info();
  RETURN_IF_ERROR(CheckRequestId(request.request_id));
  if (algorithm.signature_size > request.max_signature_size) {
    return Error(Reason::kBadRequest, "signatures of ", algorithm.name, " have ",
                 algorithm.signature_size,
                 " bytes, so this many would not fit one reply. Send fewer items.");
  }
  if (request.fixed_width && algorithm.own_prehash.empty()) {
    return Error(Reason::kBadRequest, "only ECDSA has a fixed-width form, and this is ",
                 algorithm.name, ". Leave out fixed_width.");
  }
  RETURN_IF_ERROR(CheckLabels(request.labels));
  if (request.file_name.size() > kMaxFileNameSize) {
    return Error(Reason::kBadRequest, "file_name may have ", kMaxFileNameSize,
                 " bytes. Shorten it.");
  }

  Claim claim{.caller = RecordedCaller(request.caller),
              .may_use_reserve = request.may_use_reserve,
              .labels = WithVouched(request.labels, request.vouched),
              .requester = request.caller};
  claim.limits = LimitsOf(request.quotas, claim.caller);
  if (request.stream_digest.has_value()) {
    RETURN_IF_ERROR(CheckStream(key, request));
    Copy(*request.stream_digest, claim.digest);
  } else {
    RETURN_IF_ERROR(CheckWholeMessage(key, request.message.size()));
    ASSIGN_OR_RETURN(claim.frame,
                     FrameFor(algorithm, request.context, request.prehash, request.message.size()));
    claim.digest = Sha256Of({claim.frame, request.message});
  }
  claim.retry = RetryKeysFor(key, request, claim.digest);
  claim.has_id = !request.request_id.empty();
  return claim;
}

}  // namespace leafkeep
