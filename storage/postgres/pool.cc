#include "storage/postgres/pool.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/lock_wait.h"
#include "storage/postgres/remedies.h"

namespace leafkeep::sql {
namespace {

constexpr int64_t kProbeLock = 0x6c6b5f70'726f6265;  // "lk_probe"

// A waiter outlasts a stalled holder, whose session the server ends first.
absl::Duration LongestLockWait(const Server& server) { return 2 * server.stall_timeout; }

std::string InMilliseconds(absl::Duration time) {
  return absl::StrCat(absl::ToInt64Milliseconds(time));
}

// A session that was cut
// off in the middle of a pipeline does not count as idle, so it needs the limit on the whole
// transaction, which PostgreSQL has from version 17.
//
// A warning is the only sign that a commit's wait for its standby was cancelled, so the server must
// send warnings. Its limit on statements would fail commits after their grants; ours is on the
// transaction. No session can set fsync, and a reload can turn it off, so it is read.
std::vector<Statement> Opening(absl::Duration stall_timeout, absl::Duration lock_wait,
                               Length length) {
  const int64_t stall_ms = absl::ToInt64Milliseconds(stall_timeout);
  return {{"BEGIN ISOLATION LEVEL READ COMMITTED", {}, "begin"},
          {"SELECT current_setting('fsync'), set_config('synchronous_commit', 'on', true),"
           "  set_config('client_min_messages', 'warning', true),"
           "  set_config('statement_timeout', '0', true),"
           "  set_config('idle_in_transaction_session_timeout', $1, true),"
           "  set_config('lock_timeout', $2, true),"
           "  CASE WHEN current_setting('transaction_timeout', true) IS NOT NULL"
           "    THEN set_config('transaction_timeout', $3, true) END",
           {absl::StrCat(stall_ms), InMilliseconds(lock_wait),
            absl::StrCat(length == Length::kBrief ? 6 * stall_ms : 0)},
           "settings"}};
}

}  // namespace

absl::StatusOr<Result> Pool::Run(const Statement& statement) {
  absl::StatusOr<Result> result = RunLast({&statement, 1});
  if (!IsHeld(result.status())) return result;
  // The limit was the server's own. A read often follows a commit, which must not be tried again.
  return Error(server_.unavailable, AdviceOf(result.status()));
}

// The statements of one round trip are one transaction, so the settings last until its end.
absl::StatusOr<Result> Pool::RunLightly(const Statement& statement) {
  const Statement settings{
      "SELECT set_config('synchronous_commit', 'off', true), set_config('lock_timeout', $1, true)",
      {InMilliseconds(kBriefLockWait)}};
  return RunLast(std::array{settings, statement});
}

// A commit without its standby waits for ever, even once its client is gone. The lock keeps that to
// one session, for all replicas. A row is rewritten in place even on a full disk, but a temporary
// file needs room. These rows outgrow the least work_mem, and so make one. Unlike a temporary
// table, it adds nothing to the write-ahead log.
absl::Status Pool::ProveWritable(const Statement& write) {
  return Transaction(*this)
      .Commit({{"SELECT pg_advisory_xact_lock($1)", {kProbeLock}},
               write,
               {"SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', "
                "true)"},
               {"DO $$ BEGIN PERFORM count(*) FROM generate_series(1, 3000);"
                " EXCEPTION WHEN configuration_limit_exceeded THEN END $$"}})
      .status();
}

absl::StatusOr<Result> Pool::RunLast(std::span<const Statement> statements) {
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Borrow());
  absl::StatusOr<std::vector<Result>> results = connection->Run(statements);
  Return(std::move(connection));
  RETURN_IF_ERROR(results.status());
  return std::move(results->back());
}

absl::StatusOr<uint64_t> Pool::ClusterId() {
  ASSIGN_OR_RETURN(const Result result, Run({"SELECT system_identifier FROM pg_control_system()"}));
  return result[0].Next();
}

absl::StatusOr<bool> Pool::HasTable(std::string_view name) {
  // PostgreSQL passes in silence over a schema that the role may not use.
  ASSIGN_OR_RETURN(
      const Result found,
      Run({"SELECT to_regclass($1) IS NOT NULL, (SELECT min(schemaname::text) FROM pg_tables"
           " WHERE tablename = $1 AND NOT has_schema_privilege(schemaname, 'USAGE')"
           " AND schemaname = ANY(regexp_split_to_array(current_setting('search_path'), ', *')))",
           {name}}));
  Row row = found[0];
  const bool visible = row.Next<bool>();
  const std::string closed_schema = row.NextText();
  if (visible || closed_schema.empty()) return visible;
  return Error(server_.unavailable, "the ", server_.role, " has its tables in the schema ",
               closed_schema, ". ", RemedyForState(kNoPrivilege));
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
  if (!deferred_.empty()) {
    std::ranges::move(statements, std::back_inserter(deferred_));
    statements = std::exchange(deferred_, {});
  }
  const bool opens = !std::exchange(begun_, true);
  if (opens) {
    const absl::Duration longest = LongestLockWait(pool_.server_);
    const absl::Duration wait = length_ == Length::kBrief ? LockWait::AtMost(longest) : longest;
    hurried_ = wait < longest;
    const std::vector<Statement> opening = Opening(pool_.server_.stall_timeout, wait, length_);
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
  const auto wanted = std::ssize(last);
  if (!begun_ && usable_ && deferred_.empty() && last.empty()) return std::vector<Result>();
  if (hurried_ && !(deferred_.empty() && last.empty())) {
    deferred_.insert(deferred_.begin(),
                     {"SET LOCAL lock_timeout = " + InMilliseconds(LongestLockWait(pool_.server_)),
                      {},
                      "patience"});
  }
  last.push_back({"COMMIT", {}, "COMMIT"});
  ASSIGN_OR_RETURN(std::vector<Result> results, RunAll(std::move(last)));
  results.pop_back();
  results.erase(results.begin(), results.end() - wanted);
  committed_ = true;
  usable_ = false;
  return results;
}

}  // namespace leafkeep::sql
