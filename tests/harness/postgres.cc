#include "tests/harness/postgres.h"

#include <libpq-fe.h>

#include <csignal>
#include <fstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

namespace leafkeep::harness {
namespace {

// Small, so that a copy is quick. fsync stays on.
constexpr std::string_view kSettings = R"(
listen_addresses = ''
shared_buffers = 16MB
dynamic_shared_memory_type = mmap
wal_keep_size = 64MB
wal_retrieve_retry_interval = 50ms
recovery_init_sync_method = syncfs
jit = off
)";

void Configure(const std::string& data, std::string_view lines) {
  std::ofstream(data + "/postgresql.conf", std::ios::app) << lines << '\n';
}

struct Template {
  Template() {
    MustRun(Unprivileged({"initdb", "--no-sync", "--no-locale", "--encoding=UTF8", "--auth=trust",
                          "--username=leafkeep", "--wal-segsize=1", data}));
    Configure(data, kSettings);
  }
  TempDir folder;
  std::string data = folder / "data";
};

template <typename T, Postgres::Lineage, auto... kArguments>
T& Instance() {
  static T instance{kArguments...};
  return instance;
}

void WaitUntilTrue(const std::string& uri, const std::string& condition) {
  const auto ask = [&] { return SqlSession(uri).Run("SELECT " + condition).value_or(Table()); };
  if (!WaitUntil([&] { return ask() == Table{{"t"}}; })) Fail("never true: " + condition);
}

}  // namespace

SqlSession::SqlSession(const std::string& uri) : connection_(PQconnectdb(uri.c_str()), PQfinish) {
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
}

absl::StatusOr<Table> SqlSession::Run(const std::string& sql) {
  if (PQstatus(connection_.get()) != CONNECTION_OK) {
    return absl::UnavailableError(PQerrorMessage(connection_.get()));
  }
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
      PQexec(connection_.get(), sql.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    return absl::UnknownError(absl::StrCat(sql, ": ", PQerrorMessage(connection_.get())));
  }
  Table table(PQntuples(result.get()));
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      table[row].emplace_back(PQgetvalue(result.get(), row, column));
    }
  }
  return table;
}

Table Sql(const std::string& uri, const std::string& sql) { return Must(SqlSession(uri).Run(sql)); }

int64_t SqlNumber(const std::string& uri, const std::string& sql) {
  const Table table = Sql(uri, sql);
  int64_t number = 0;
  if (table.size() != 1 || !absl::SimpleAtoi(table[0].at(0), &number)) {
    Fail(absl::StrCat("not one number: ", sql));
  }
  return number;
}

std::string Dump(const std::string& uri) {
  return MustRun({"pg_dump", "--clean", "--if-exists", "--no-owner", uri});
}

void Restore(const std::string& uri, const std::string& dump) {
  // Dropping the tables can deadlock with a daemon that is reading them.
  Outcome outcome;
  if (!WaitUntil([&] {
        outcome = RunProgram({"psql", "-X", "-1", "-v", "ON_ERROR_STOP=1", "-f", "-", uri}, {dump});
        return outcome.err.find("deadlock detected") == std::string::npos;
      }) ||
      outcome.exit_code != 0) {
    Fail(absl::StrCat("cannot restore: ", outcome.err));
  }
}

std::string SocketUri(std::string_view folder, std::string_view database) {
  return absl::StrCat("postgresql:///", database, "?host=", folder, "&port=5432&user=leafkeep");
}

Postgres::Postgres(Lineage lineage, const Strings& settings) {
  const Template& source =
      lineage == kDatabase ? Instance<Template, kDatabase>() : Instance<Template, kWitness>();
  CopyFolder(source.data, data_folder());
  Configure(data_folder(), absl::StrJoin(settings, "\n"));
  Start();
}

Postgres::Postgres(StandbyOf source) {
  MustRun({"pg_basebackup", "--no-sync", "--no-manifest", "--checkpoint=fast",
           "--write-recovery-conf", "-D", data_folder(), "-d", source.primary.Uri()});
  Start();
}

// Unlike SIGKILL, an immediate shutdown gives back the server's System V shared memory.
Postgres::~Postgres() { ShutDown(SIGQUIT); }

Postgres& Postgres::Shared(Lineage lineage) {
  return lineage == kDatabase ? Instance<Postgres, kDatabase, kDatabase>()
                              : Instance<Postgres, kWitness, kWitness>();
}

std::string Postgres::NewDatabase() {
  const std::string name = absl::StrCat("test", ++databases_);
  Sql(Uri(), "CREATE DATABASE " + name);
  return Uri(name);
}

void Postgres::Start() {
  server_.emplace(
      Unprivileged({"postgres", "-D", data_folder(), "-k", socket_folder(), "-p", "5432"}));
  if (!WaitUntil([&] { return !server_->Running() || PQping(Uri().c_str()) == PQPING_OK; }) ||
      !server_->Running()) {
    Fail(absl::StrCat("PostgreSQL does not start:\n", server_->err()));
  }
}

void Postgres::Stop() { ShutDown(SIGINT); }

void Postgres::Kill() { server_.reset(); }

void Postgres::Snapshot(const std::string& to) const {
  MustRun(
      {"pg_basebackup", "--no-sync", "--no-manifest", "--checkpoint=fast", "-D", to, "-d", Uri()});
}

void Postgres::Revert(const std::string& snapshot) {
  ShutDown(SIGQUIT);
  CopyFolder(snapshot, data_folder());
  Start();
}

void Postgres::ShutDown(int signal) {
  if (!server_) return;
  server_->Signal(signal);
  server_->Wait();
  server_.reset();
}

// Waiting inside pg_promote would hold a snapshot, for which replay might wait in turn.
void Postgres::Promote() const {
  Sql(Uri(), "SELECT pg_promote(wait => false)");
  WaitUntilTrue(Uri(), "NOT pg_is_in_recovery()");
}

void Postgres::CatchUpWith(const Postgres& primary) const {
  const std::string position = Sql(primary.Uri(), "SELECT pg_current_wal_flush_lsn()")[0][0];
  WaitUntilTrue(Uri(), "pg_last_wal_replay_lsn() >= '" + position + "'");
}

}  // namespace leafkeep::harness
