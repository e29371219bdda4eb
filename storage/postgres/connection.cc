#include "storage/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "base/lock_wait.h"
#include "storage/postgres/conninfo.h"
#include "storage/postgres/remedies.h"

namespace leafkeep::sql {
namespace {

constexpr int kOldestServer = 15'00'00;
constexpr int kBinary = 1;

std::string OneLine(std::string_view message) {
  std::string line(message);
  absl::RemoveExtraAsciiWhitespace(&line);
  std::ranges::replace_if(line, absl::ascii_isspace, ' ');
  return line;
}

std::string_view FieldOf(const PGresult* result, int field) {
  const char* value = PQresultErrorField(result, field);
  return value == nullptr ? "" : value;
}

absl::Status Unavailable(const Server& server, std::string_view cause,
                         std::string_view remedy = kUsualRemedy) {
  const std::string line = OneLine(cause);
  const bool is_sentence = line.ends_with('.') || line.ends_with('?');
  return Error(server.unavailable, "the ", server.role, " failed: ", line, is_sentence ? " " : ". ",
               remedy);
}

// libpq's own message would quote the string, and with it any password.
absl::Status CheckSyntax(const Server& server) {
  if (server.conninfo.find_first_of("=:") == std::string::npos) return absl::OkStatus();
  PQconninfoOption* parsed = PQconninfoParse(server.conninfo.c_str(), nullptr);
  if (parsed == nullptr) {
    return Error(Reason::kBadRequest, "--", server.role,
                 " is not a connection string. Write postgresql://USER@HOST:PORT/NAME, with "
                 "special characters percent-encoded.");
  }
  PQconninfoFree(parsed);
  return absl::OkStatus();
}

// A value for a setting that the user's environment does not make. libpq ignores null.
const char* UnlessSet(const char* variable, const char* value) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment.
  return std::getenv(variable) == nullptr ? value : nullptr;
}

}  // namespace

Connection::Connection(const Server& server, pg_conn* owned)
    : server_(server), connection_(owned, PQfinish) {
  const auto keep_warning = [](void* warning, const PGresult* notice) {
    if (FieldOf(notice, PG_DIAG_SEVERITY_NONLOCALIZED) != "WARNING") return;
    *static_cast<std::string*>(warning) = FieldOf(notice, PG_DIAG_MESSAGE_PRIMARY);
  };
  PQsetNoticeReceiver(owned, keep_warning, &warning_);
}

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const Server& server) {
  RETURN_IF_ERROR(CheckSyntax(server));
  // What `dbname` expands to overrides the settings before it.
  const std::string seconds =
      absl::StrCat(std::max<int64_t>(2, absl::ToInt64Seconds(server.stall_timeout)));
  const std::array<const char*, 6> names = {"connect_timeout", "target_session_attrs",
                                            "sslmode",         "fallback_application_name",
                                            "dbname",          nullptr};
  const std::array<const char*, 6> values = {UnlessSet("PGCONNECT_TIMEOUT", seconds.c_str()),
                                             UnlessSet("PGTARGETSESSIONATTRS", "read-write"),
                                             DefaultSslMode(server.conninfo),
                                             "leafkeepd",
                                             server.conninfo.c_str(),
                                             nullptr};
  PGconn* raw = PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/1);
  std::unique_ptr<Connection> connection(new Connection(server, raw));
  if (PQstatus(raw) != CONNECTION_OK || PQsetnonblocking(raw, 1) != 0 ||
      PQenterPipelineMode(raw) != 1) {
    return Unavailable(server, PQerrorMessage(raw), RemedyForRefusal(PQerrorMessage(raw)));
  }
  if (PQserverVersion(raw) < kOldestServer) {
    return Error(server.unavailable, "the ", server.role,
                 " is older than PostgreSQL 15. Upgrade it.");
  }

  // At each connection, since a failover may lead to a server with other settings.
  const Statement read{"SELECT current_setting('fsync'), pg_backend_pid()"};
  ASSIGN_OR_RETURN(const auto results, connection->Run({&read, 1}));
  RETURN_IF_ERROR(connection->CheckFsync(results[0]));
  // A pooler makes up the process id that it gives each client.
  Row row = results[0][0];
  row.NextBytes();
  connection->may_prepare_ = row.Next<int>() == PQbackendPID(raw);
  return connection;
}

absl::Status Connection::CheckFsync(const Result& setting) {
  if (setting[0].NextText() == "on") return absl::OkStatus();
  broken_ = true;
  return Error(server_.unavailable, "the ", server_.role,
               " runs with fsync off, so a crash could undo a commit. Set fsync = on.");
}

absl::StatusOr<std::vector<Result>> Connection::Run(std::span<const Statement> statements) {
  if (broken_) return Unavailable(server_, "the connection was lost");
  warning_.clear();
  ASSIGN_OR_RETURN(const std::vector<bool> is_receipt, Send(statements));
  absl::StatusOr<std::vector<Result>> received = Receive();
  if (!received.ok()) {
    // The server may have skipped a preparation, or lost one. The texts work either way.
    if (is_receipt.size() > statements.size() || !IsHeld(received.status())) may_prepare_ = false;
    return received;
  }
  if (!warning_.empty()) return Unavailable(server_, warning_);
  if (received->size() != is_receipt.size()) return Break("it left a statement unanswered");
  std::vector<Result> results;
  for (size_t i = 0; i < is_receipt.size(); ++i) {
    if (!is_receipt[i]) results.push_back(std::move((*received)[i]));
  }
  return results;
}

bool Connection::Reusable() {
  // An idle server speaks only to say goodbye.
  pollfd socket{PQsocket(connection_.get()), POLLIN, 0};
  return !broken_ && PQtransactionStatus(connection_.get()) == PQTRANS_IDLE &&
         poll(&socket, 1, 0) == 0;
}

absl::StatusOr<std::vector<bool>> Connection::Send(std::span<const Statement> statements) {
  PGconn* raw = connection_.get();
  std::vector<bool> is_receipt;
  for (const Statement& statement : statements) {
    std::vector<Oid> types;
    std::vector<const char*> values;
    std::vector<int> sizes;
    for (const Param& param : statement.params) {
      types.push_back(param.type());
      values.push_back(param.data());
      sizes.push_back(param.size());
    }
    const std::vector<int> formats(types.size(), kBinary);
    const auto count = static_cast<int>(types.size());
    const char* const text = statement.text.c_str();
    const char* const name = may_prepare_ ? statement.name : nullptr;
    if (name != nullptr && prepared_.insert(name).second) {
      if (PQsendPrepare(raw, name, text, count, types.data()) != 1)
        return Break(PQerrorMessage(raw));
      is_receipt.push_back(true);
    }
    const int sent = name != nullptr
                         ? PQsendQueryPrepared(raw, name, count, values.data(), sizes.data(),
                                               formats.data(), kBinary)
                         : PQsendQueryParams(raw, text, count, types.data(), values.data(),
                                             sizes.data(), formats.data(), kBinary);
    if (sent != 1) return Break(PQerrorMessage(raw));
    is_receipt.push_back(false);
  }
  if (PQpipelineSync(raw) != 1) return Break(PQerrorMessage(raw));
  for (int unsent = PQflush(raw); unsent != 0; unsent = PQflush(raw)) {
    if (unsent < 0) return Break(PQerrorMessage(raw));
    RETURN_IF_ERROR(Exchange(/*sending=*/true));
  }
  return is_receipt;
}

// Each statement yields a result and a null; then comes the pipeline's end.
absl::StatusOr<std::vector<Result>> Connection::Receive() {
  PGconn* raw = connection_.get();
  std::vector<Result> results;
  absl::Status first_error;
  while (true) {
    while (PQisBusy(raw) != 0) {
      first_error.Update(Exchange(/*sending=*/false));
      if (broken_) return first_error;
    }
    PGresult* next = PQgetResult(raw);
    Result owner(next);
    if (PQstatus(raw) != CONNECTION_OK) first_error.Update(Break(PQerrorMessage(raw)));
    if (broken_) return first_error;
    if (next == nullptr) continue;

    const ExecStatusType status = PQresultStatus(next);
    if (status == PGRES_PIPELINE_SYNC) break;
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
      results.push_back(std::move(owner));
    } else if (first_error.ok()) {
      first_error = Refusal(next);
    }
  }
  RETURN_IF_ERROR(first_error);
  return results;
}

// Waits for the socket and takes in what has arrived. A server gives up on a lock well before this
// gives up on the server.
absl::Status Connection::Exchange(bool sending) {
  PGconn* raw = connection_.get();
  pollfd socket{PQsocket(raw), static_cast<int16_t>(sending ? POLLIN | POLLOUT : POLLIN), 0};
  const int ready =
      poll(&socket, 1, static_cast<int>(absl::ToInt64Milliseconds(3 * server_.stall_timeout)));
  if (ready == 0) return Break("it did not answer in time");
  if (ready < 0 && errno != EINTR) return Break("its socket cannot be polled");
  return PQconsumeInput(raw) == 1 ? absl::OkStatus() : Break(PQerrorMessage(raw));
}

absl::Status Connection::Refusal(const pg_result* result) {
  const std::string_view state = FieldOf(result, PG_DIAG_SQLSTATE);
  const std::string_view message = FieldOf(result, PG_DIAG_MESSAGE_PRIMARY);
  if (state.starts_with("23")) {  // A constraint. The protocol never breaks one.
    return Error(Reason::kStateCorrupt, "the ", server_.role, " contradicts itself (SQLSTATE ",
                 state, "). Run `leafkeep audit check`.");
  }
  if (state == "25006") return Break(message);  // Read-only: find the new primary.
  absl::Status error = Unavailable(server_, message, RemedyForState(state));
  return state == kLockTimedOut ? Held(std::move(error)) : error;
}

absl::Status Connection::Break(std::string_view cause) {
  broken_ = true;
  return Unavailable(server_, cause);
}

}  // namespace leafkeep::sql
