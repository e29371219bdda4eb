#include "service/http/connection_table.h"

#include <sys/socket.h>

#include <algorithm>
#include <utility>

namespace leafkeep {
namespace {

constexpr absl::Duration kMomentWhenClosed = absl::Milliseconds(400);
// A late connection first loses only its input, and has this long to be told why.
constexpr absl::Duration kLastWord = absl::Milliseconds(500);

absl::Duration LongestTimeFor(ConnectionTable::Stage stage) {
  using enum ConnectionTable::Stage;
  switch (stage) {
    case kParting:
      return absl::Seconds(10);
    case kHandshake:
    case kFirstHead:
    case kLaterHead:
      return absl::Seconds(5);
    case kUpload:
    case kReply:
      return absl::Minutes(1);
    case kIdle:  // Longer than proxies and clients keep one, so that they are the first to close.
      return absl::Minutes(2);
    case kWork:
      break;
  }
  return absl::InfiniteDuration();
}

}  // namespace

bool ConnectionTable::Add(int socket) {
  const MutexLock lock(mutex_);
  if (closed_at_ != Instant::Never()) return false;
  if (entries_.size() >= limit_) {
    // A stranger's stages count alike, or a flood in a later one would always outlast a newcomer.
    const auto weakest = std::ranges::min_element(entries_, {}, [](const auto& entry) {
      return std::pair(std::max(entry.second.stage, Stage::kFirstHead), entry.second.since);
    });
    if (weakest->second.stage >= Stage::kUpload) return false;
    shutdown(weakest->first, SHUT_RDWR);
    entries_.erase(weakest);
  }
  entries_[socket] = {};
  return true;
}

void ConnectionTable::Remove(int socket) {
  const MutexLock lock(mutex_);
  entries_.erase(socket);
}

void ConnectionTable::Enter(int socket, Stage stage) {
  const MutexLock lock(mutex_);
  if (const auto found = entries_.find(socket); found != entries_.end()) found->second = {stage};
}

void ConnectionTable::Close() {
  const MutexLock lock(mutex_);
  closed_at_ = std::min(closed_at_, Instant::Now());
}

bool ConnectionTable::closed() const {
  const MutexLock lock(mutex_);
  return closed_at_ != Instant::Never();
}

bool ConnectionTable::EndOverdue() {
  const MutexLock lock(mutex_);
  for (const auto& [socket, entry] : entries_) {
    const absl::Duration late = DeadlineOf(entry).Elapsed();
    if (late > absl::ZeroDuration()) shutdown(socket, late > kLastWord ? SHUT_RDWR : SHUT_RD);
  }
  return closed_at_ == Instant::Never() || !entries_.empty();
}

Instant ConnectionTable::DeadlineOf(const Entry& entry) const {
  const Instant usual = entry.since + LongestTimeFor(entry.stage);
  if (entry.stage == Stage::kWork) return usual;
  return std::min(usual, std::max(closed_at_, entry.since) + kMomentWhenClosed);
}

}  // namespace leafkeep
