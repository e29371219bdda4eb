#include "service/tokens/issuers.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "base/instant.h"

namespace leafkeep {
namespace {

// Of the tokens that are remembered. Their parsed claims take at most 16 times as much.
constexpr size_t kKnownTokenBytes = size_t{2} << 20;
constexpr absl::Duration kStartPatience = absl::Seconds(3);

}  // namespace

void Issuers::Follow(const std::vector<Issuer>& issuers) {
  std::vector<std::unique_ptr<KeySource>> dropped;  // Their threads end after the lock is free.
  const MutexLock lock(mutex_);
  dropped.swap(sources_);
  for (const Issuer& issuer : issuers) {
    const auto kept = std::ranges::find_if(dropped, [&](const auto& source) {
      return source != nullptr && source->issuer() == issuer;
    });
    sources_.push_back(kept != dropped.end() ? std::move(*kept)
                                             : std::make_unique<KeySource>(issuer));
  }
}

std::map<std::string, absl::Status> Issuers::Outcomes() const {
  std::map<std::string, absl::Status> outcomes;
  const MutexLock lock(mutex_);
  for (const auto& source : sources_) {
    if (const auto outcome = source->outcome()) outcomes[source->issuer().name] = *outcome;
  }
  return outcomes;
}

absl::Status Issuers::AwaitKeys() const {
  const Instant start = Instant::Now();
  const MutexLock lock(mutex_);
  for (const auto& source : sources_) {
    while (!source->outcome() && start.Elapsed() < kStartPatience)
      absl::SleepFor(absl::Milliseconds(10));
    const Issuer& issuer = source->issuer();
    const absl::Status outcome = source->outcome().value_or(absl::OkStatus());
    if (issuer.jwks_file.empty() || outcome.ok()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the jwks_file of the issuer \"", issuer.name, "\": ", outcome.message()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Caller> Issuers::Identify(const Policy& policy, std::string_view token) {
  const Digest digest = Sha256Of({AsView(token)});
  const std::shared_ptr<const Known> known = Recall(digest);
  ASSIGN_OR_RETURN(std::string url, known != nullptr ? known->issuer_url : ClaimedIssuer(token));
  const auto issuer = std::ranges::find(policy.issuers(), url, &Issuer::url);
  if (issuer == policy.issuers().end()) {
    return Error(
        Reason::kNoIdentity,
        R"(the token's "iss" is not exactly the "issuer" of any of the policy's "issuers".)");
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const KeySet> keys, KeysOf(*issuer));
  if (known != nullptr && known->keys == keys && absl::Now() < known->holder.expiry) {
    return known->holder;
  }

  absl::StatusOr<Caller> holder = keys->Check(token);
  if (!holder.ok())
    return absl::IsNotFound(holder.status()) ? RefuseUnknownKey(*issuer, *keys) : holder.status();
  Remember(digest, token.size(), {std::move(url), std::move(keys), *holder});
  return holder;
}

// Compares all that the policy says of it, since a call may hold an older or a newer policy.
KeySource* Issuers::SourceOf(const Issuer& issuer) const {
  const auto found = std::ranges::find(sources_, issuer, &KeySource::issuer);
  return found == sources_.end() ? nullptr : found->get();
}

absl::StatusOr<std::shared_ptr<const KeySet>> Issuers::KeysOf(const Issuer& issuer) const {
  const MutexLock lock(mutex_);
  const KeySource* source = SourceOf(issuer);
  if (auto keys = source != nullptr ? source->keys() : nullptr) return keys;
  return Error(Reason::kIssuerUnavailable, "the daemon has no keys of the issuer \"", issuer.name,
               "\" yet. Retry. If it lasts, the operator finds the cause in the daemon's log.");
}

std::shared_ptr<const Issuers::Known> Issuers::Recall(const Digest& token) const {
  const MutexLock lock(mutex_);
  const auto found = known_.find(token);
  return found == known_.end() ? nullptr : found->second;
}

void Issuers::Remember(const Digest& token, size_t size, Known known) {
  decltype(known_) forgotten;  // It is freed after the lock.
  const MutexLock lock(mutex_);
  known_bytes_ += size;
  if (known_bytes_ > kKnownTokenBytes) {
    forgotten.swap(known_);
    known_bytes_ = size;
  }
  known_[token] = std::make_shared<Known>(std::move(known));
}

absl::Status Issuers::RefuseUnknownKey(const Issuer& issuer, const KeySet& keys) const {
  const MutexLock lock(mutex_);
  if (KeySource* source = SourceOf(issuer)) source->Hurry();
  return Error(Reason::kNoIdentity, "the token is not signed by any of the ", keys.size(),
               " keys that the issuer \"", issuer.name,
               "\" has published. Only RSA of 2048 bits or more, P-256, P-384, P-521 and Ed25519 "
               "count. If the key is new, try again in a few seconds.");
}

}  // namespace leafkeep
