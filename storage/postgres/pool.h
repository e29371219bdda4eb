// A pool of connections to one PostgreSQL server, and transactions on it.

#ifndef LEAFKEEP_STORAGE_POSTGRES_POOL_H_
#define LEAFKEEP_STORAGE_POSTGRES_POOL_H_

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/mutex.h"
#include "storage/postgres/connection.h"
#include "storage/postgres/sql.h"

namespace leafkeep::sql {

// Connects on demand, so it follows a restart or failover. It holds as many connections as threads
// have used at once. Thread-safe.
class Pool {
 public:
  explicit Pool(Server server) : server_(std::move(server)) {}

  // One statement by itself, under the server's own settings: for reads, and for writes that may
  // be lost.
  absl::StatusOr<Result> Run(const Statement& statement);
  // The same for a write that is repeated, such as a lease. It waits for no disk or standby, and
  // only briefly for a lock, so it never leaves a session behind that is still waiting.
  absl::StatusOr<Result> RunLightly(const Statement& statement);

  // Commits `write` and a new block of disk as a batch would, so it fails on a server that is full,
  // read-only or without its synchronous standby. Locking a row is write enough, and leaves nothing
  // for autovacuum to do.
  absl::Status ProveWritable(const Statement& write);

  // The same for each member of a replicated cluster, and for no other.
  absl::StatusOr<uint64_t> ClusterId();
  absl::StatusOr<bool> HasTable(std::string_view name);

 private:
  friend class Transaction;
  absl::StatusOr<Result> RunLast(std::span<const Statement> statements);
  absl::StatusOr<std::unique_ptr<Connection>> Borrow();
  void Return(std::unique_ptr<Connection> connection);

  const Server server_;
  Mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
};

// A long transaction must hold no lock that signing needs.
enum class Length : uint8_t { kBrief, kLong };

// READ COMMITTED, with a synchronous commit and limits on how long it waits for a lock and idles,
// whatever the server's defaults. It begins with its first statements, and rolls back unless
// committed. After an error it refuses everything.
//
// A brief one heeds the thread's LockWait, except in a Commit that follows other statements: by
// then the witness may have moved, and giving up would waste leaves.
class Transaction {
 public:
  explicit Transaction(Pool& pool, Length length = Length::kBrief) : pool_(pool), length_(length) {}
  ~Transaction();

  // Takes a connection now, which may be slow, and sends nothing. The first statements would too.
  absl::Status Connect();

  // Each call is one round trip. Each statement sees what was committed before it started.
  absl::StatusOr<std::vector<Result>> RunAll(std::vector<Statement> statements);
  absl::StatusOr<Result> Run(Statement statement);

  // Sends it at the start of the next round trip, which fails if it does.
  void Defer(Statement statement) { deferred_.push_back(std::move(statement)); }

  // Runs `last` and commits, in one round trip. After an error, the commit may have happened.
  absl::StatusOr<std::vector<Result>> Commit(std::vector<Statement> last = {});

 private:
  Pool& pool_;
  const Length length_;
  std::unique_ptr<Connection> connection_;
  std::vector<Statement> deferred_;
  bool usable_ = true;
  bool begun_ = false;
  bool hurried_ = false;  // Whether LockWait has lowered its limit.
  bool committed_ = false;
};

// Where a table's statements go: into a transaction, or else each by itself.
struct Session {
  absl::StatusOr<Result> Run(Statement statement) const {
    return transaction != nullptr ? transaction->Run(std::move(statement)) : pool.Run(statement);
  }
  void Write(Statement statement) const { transaction->Defer(std::move(statement)); }

  Pool& pool;
  Transaction* transaction = nullptr;
};

}  // namespace leafkeep::sql

#endif  // LEAFKEEP_STORAGE_POSTGRES_POOL_H_
