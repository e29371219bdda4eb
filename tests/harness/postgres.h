// Real PostgreSQL servers, from the programs in PATH, each on a Unix socket of its own.

#ifndef LEAFKEEP_TESTS_HARNESS_POSTGRES_H_
#define LEAFKEEP_TESTS_HARNESS_POSTGRES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/harness/process.h"

struct pg_conn;

namespace leafkeep::harness {

using Table = std::vector<Strings>;  // Rows of values as text; NULL is "".

// One connection, for a test that holds a transaction or a lock.
class SqlSession {
 public:
  explicit SqlSession(const std::string& uri);

  // Takes one statement or several, and returns the rows of the last.
  absl::StatusOr<Table> Run(const std::string& sql);

 private:
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
};

// On a connection of their own, and bound to succeed.
Table Sql(const std::string& uri, const std::string& sql);
int64_t SqlNumber(const std::string& uri, const std::string& sql);

// A plain SQL dump, and the same put back over a live database in one transaction.
std::string Dump(const std::string& uri);
void Restore(const std::string& uri, const std::string& dump);

// The URI of a database behind the socket in `folder`. Several folders may be joined by commas.
std::string SocketUri(std::string_view folder, std::string_view database = "postgres");

// Not thread-safe.
class Postgres {
 public:
  // Servers are copies of one initdb for each lineage, and share its system identifier.
  enum Lineage : uint8_t { kDatabase, kWitness };
  struct StandbyOf {
    const Postgres& primary;
  };

  // Starts a server. `settings` are lines of postgresql.conf.
  explicit Postgres(Lineage lineage = kDatabase, const Strings& settings = {});
  explicit Postgres(StandbyOf source);
  ~Postgres();

  // One server for all the tests of a program that do not stop it.
  static Postgres& Shared(Lineage lineage = kDatabase);

  const std::string& socket_folder() const { return folder_.path(); }
  std::string data_folder() const { return folder_ / "data"; }
  std::string Uri(std::string_view database = "postgres") const {
    return SocketUri(socket_folder(), database);
  }
  // Returns the URI of a new, empty database.
  std::string NewDatabase();

  void Start();  // Returns once it takes connections.
  void Stop();   // A clean shutdown.
  void Kill();   // SIGKILL for all of its processes.

  // Copies the volume of the running server to the empty folder `to`.
  void Snapshot(const std::string& to) const;
  // Kills the server, and starts it on that copy.
  void Revert(const std::string& snapshot);

  // Makes a running standby a primary.
  void Promote() const;
  // Returns once this standby has replayed all that `primary` has written.
  void CatchUpWith(const Postgres& primary) const;

 private:
  void ShutDown(int signal);

  TempDir folder_;
  std::optional<Process> server_;
  int databases_ = 0;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_POSTGRES_H_
