// The open connections of one port: how long each may take over its stage, and which must make way.
//
// A connection is ended by shutting its socket down, which fails whatever it is waiting for.

#ifndef LEAFKEEP_SERVICE_HTTP_CONNECTION_TABLE_H_
#define LEAFKEEP_SERVICE_HTTP_CONNECTION_TABLE_H_

#include <cstddef>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "base/instant.h"
#include "core/mutex.h"

namespace leafkeep {

// Thread-safe.
class ConnectionTable {
 public:
  enum class Stage : uint8_t {
    // Anyone's. When the port is full, the one that has waited longest makes way.
    kParting,
    kHandshake,
    kFirstHead,
    // Kept after a known caller's call. These make way next.
    kIdle,
    kLaterHead,
    // A call under way, which never does.
    kUpload,
    kWork,
    kReply,
  };

  explicit ConnectionTable(size_t limit) : limit_(limit) {}

  // Fails after Close, or if the port is full and nobody makes way. Remove a socket before closing
  // it.
  bool Add(int socket);
  void Remove(int socket);
  void Enter(int socket, Stage stage);

  // From now on, every stage but kWork gets only a moment.
  void Close();
  bool closed() const;

  // Ends those that are past their deadlines. Returns false once it is closed and empty.
  bool EndOverdue();

 private:
  struct Entry {
    Stage stage = Stage::kHandshake;
    Instant since = Instant::Now();
  };

  Instant DeadlineOf(const Entry& entry) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t limit_;
  mutable Mutex mutex_;
  absl::flat_hash_map<int, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  Instant closed_at_ ABSL_GUARDED_BY(mutex_) = Instant::Never();
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_CONNECTION_TABLE_H_
