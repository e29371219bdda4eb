// One libpq connection, in pipeline mode, that never waits without a limit.

#ifndef LEAFKEEP_STORAGE_POSTGRES_CONNECTION_H_
#define LEAFKEEP_STORAGE_POSTGRES_CONNECTION_H_

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "storage/postgres/sql.h"

struct pg_conn;

namespace leafkeep::sql {

struct Server {
  std::string conninfo;
  std::string_view role;  // "database" or "witness", as in the option's name.
  Reason unavailable;     // What its failures are reported as.
  absl::Duration stall_timeout;
};

// Needs no session state, so it works through PgBouncer's transaction pooling. It prepares named
// statements only where it has a server process to itself. Not thread-safe.
class Connection {
 public:
  // Of several hosts, picks one that takes writes. Refuses a server with fsync off.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const Server& server);

  // Runs the statements in one round trip. After an error the outcome is unknown. A warning is an
  // error too: that is how PostgreSQL reports a commit that its standby did not confirm.
  absl::StatusOr<std::vector<Result>> Run(std::span<const Statement> statements);

  // Takes the server's setting of fsync. If that is off, the connection is done with.
  absl::Status CheckFsync(const Result& setting);

  // Whether it is outside any transaction and the server has not hung up.
  bool Reusable();
  bool broken() const { return broken_; }

 private:
  Connection(const Server& server, pg_conn* owned);

  // Returns which results will only confirm that a statement was prepared.
  absl::StatusOr<std::vector<bool>> Send(std::span<const Statement> statements);
  absl::StatusOr<std::vector<Result>> Receive();
  absl::Status Exchange(bool sending);
  absl::Status Refusal(const pg_result* result);
  absl::Status Break(std::string_view cause);

  const Server& server_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::string warning_;
  bool broken_ = false;
  bool may_prepare_ = false;
  std::set<std::string_view> prepared_;
};

}  // namespace leafkeep::sql

#endif  // LEAFKEEP_STORAGE_POSTGRES_CONNECTION_H_
