#include "service/tokens/key_source.h"

#include <utility>

#include "base/file.h"
#include "base/thread.h"
#include "service/tokens/discovery.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kFileInterval = absl::Milliseconds(250);
constexpr absl::Duration kFetchInterval = absl::Minutes(1);
// Anyone can send a token that hurries a fetch, so the issuer is left alone for this long.
constexpr absl::Duration kShortestFetchInterval = absl::Seconds(3);

}  // namespace

KeySource::KeySource(Issuer issuer) : issuer_(std::move(issuer)) {
  if (!issuer_.jwks_file.empty()) Refresh({});
  thread_ = std::jthread([this](const std::stop_token& stop) { Follow(stop); });
}

std::optional<absl::Status> KeySource::outcome() const {
  const MutexLock lock(mutex_);
  return outcome_;
}

void KeySource::Follow(const std::stop_token& stop) {
  SetThreadName("lk-issuer");
  const bool fetched = issuer_.jwks_file.empty();
  for (Wakeup pause; !stop.stop_requested();) {
    Refresh(stop);
    pause.Wait(stop, fetched ? kShortestFetchInterval : kFileInterval);
    if (fetched && keys() != nullptr) wakeup_.Wait(stop, kFetchInterval - kShortestFetchInterval);
  }
}

void KeySource::Refresh(const std::stop_token& stop) {
  absl::Status outcome = Load(stop);
  const MutexLock lock(mutex_);
  outcome_ = std::move(outcome);
}

absl::Status KeySource::Load(const std::stop_token& stop) {
  ASSIGN_OR_RETURN(Bytes file, issuer_.jwks_file.empty() ? DiscoverKeys(issuer_, stop)
                                                         : ReadWholeFile(issuer_.jwks_file));
  if (keys() != nullptr && file == loaded_) return absl::OkStatus();
  ASSIGN_OR_RETURN(keys_, KeySet::Parse(issuer_, file));
  loaded_ = std::move(file);
  return absl::OkStatus();
}

}  // namespace leafkeep
