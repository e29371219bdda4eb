#include "storage/postgres/pool.h"

namespace leafkeep::sql {
namespace {

// A waiter outlasts a stalled holder, whose session the server ends first. A session that was cut
// off in the middle of a pipeline does not count as idle, so it needs the limit on the whole
// transaction, which PostgreSQL has from version 17.
//
// A warning is the only sign that a commit's wait for its standby was cancelled, so the server must
// send warnings. Its limit on statements would fail commits after their grants; ours is on the
// transaction. No session can set fsync, and a reload can turn it off, so it is read.
std::vector<Statement> Opening(absl::Duration stall_timeout, Length length) {
  const int64_t stall_ms = absl::ToInt64Milliseconds(stall_timeout);
  return {{"BEGIN ISOLATION LEVEL READ COMMITTED"},
          {"SELECT current_setting('fsync'), set_config('synchronous_commit', 'on', true),"
           "  set_config('client_min_messages', 'warning', true),"
           "  set_config('statement_timeout', '0', true),"
           "  set_config('idle_in_transaction_session_timeout', $1, true),"
           "  set_config('lock_timeout', $2, true),"
           "  CASE WHEN current_setting('transaction_timeout', true) IS NOT NULL"
           "    THEN set_config('transaction_timeout', $3, true) END",
           {absl::StrCat(stall_ms), absl::StrCat(2 * stall_ms),
            absl::StrCat(length == Length::kBrief ? 6 * stall_ms : 0)}}};
}

}  // namespace

absl::StatusOr<Result> Pool::Run(const Statement& statement) {
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Borrow());
  absl::StatusOr<std::vector<Result>> results = connection->Run({&statement, 1});
  Return(std::move(connection));
  RETURN_IF_ERROR(results.status());
  return std::move(results->front());
}

absl::StatusOr<uint64_t> Pool::ClusterId() {
  ASSIGN_OR_RETURN(const Result result, Run({"SELECT system_identifier FROM pg_control_system()"}));
  return result[0].Next();
}

absl::StatusOr<bool> Pool::HasTable(std::string_view name) {
  ASSIGN_OR_RETURN(const Result found, Run({"SELECT to_regclass($1) IS NOT NULL", {name}}));
  return found[0].Next<bool>();
}

absl::StatusOr<std::unique_ptr<Connection>> Pool::Borrow() {
  {
    const MutexLock lock(mutex_);
    while (!idle_.empty()) {
      std::unique_ptr<Connection> connection = std::move(idle_.back());
      idle_.pop_back();
      if (connection->Reusable()) return connection;
    }
  }
  return Connection::Open(server_);
}

void Pool::Return(std::unique_ptr<Connection> connection) {
  const MutexLock lock(mutex_);
  if (connection->broken()) {
    idle_.clear();  // They lead to the same server, and each would have to time out in turn.
  } else {
    idle_.push_back(std::move(connection));
  }
}

Transaction::~Transaction() {
  if (connection_ == nullptr) return;
  if (begun_ && !committed_) {
    const Statement rollback{"ROLLBACK"};
    connection_->Run({&rollback, 1}).IgnoreError();  // The pool checks it before the next use.
  }
  pool_.Return(std::move(connection_));
}

absl::Status Transaction::Connect() {
  if (connection_ != nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(connection_, pool_.Borrow());
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Result>> Transaction::RunAll(std::vector<Statement> statements) {
  // COMMIT would "succeed" in a failed transaction, by rolling it back.
  if (!std::exchange(usable_, false)) return absl::InternalError("the transaction has ended");
  const auto wanted = std::ssize(statements);
  RETURN_IF_ERROR(Connect());
  const bool opens = !std::exchange(begun_, true);
  if (opens) {
    const std::vector<Statement> opening = Opening(pool_.server_.stall_timeout, length_);
    statements.insert(statements.begin(), opening.begin(), opening.end());
  }
  ASSIGN_OR_RETURN(std::vector<Result> results, connection_->Run(statements));
  if (opens) RETURN_IF_ERROR(connection_->CheckFsync(results[1]));
  results.erase(results.begin(), results.end() - wanted);
  usable_ = true;
  return results;
}

absl::StatusOr<Result> Transaction::Run(Statement statement) {
  std::vector<Statement> statements;
  statements.push_back(std::move(statement));
  ASSIGN_OR_RETURN(std::vector<Result> results, RunAll(std::move(statements)));
  return std::move(results.front());
}

absl::StatusOr<std::vector<Result>> Transaction::Commit(std::vector<Statement> last) {
  last.push_back({"COMMIT"});
  ASSIGN_OR_RETURN(std::vector<Result> results, RunAll(std::move(last)));
  results.pop_back();
  committed_ = true;
  usable_ = false;
  return results;
}

}  // namespace leafkeep::sql
