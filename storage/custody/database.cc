#include "storage/custody/database.h"

#include "storage/tables/postgres_tables.h"

namespace leafkeep {
namespace {

class PostgresTransaction final : public Transaction {
 public:
  PostgresTransaction(sql::Pool& pool, const KekRing& keks, RecordKeys& record_keys)
      : transaction_(pool),
        rows_({pool, &transaction_}, keks),
        approvals_(NewApprovalTable({pool, &transaction_}, record_keys)),
        events_(NewEventTable({pool, &transaction_}, record_keys)) {}

  LockingTables& rows() override { return rows_; }
  ApprovalTable& approvals() override { return *approvals_; }
  EventTable& events() override { return *events_; }
  absl::Status CheckAlive() override { return transaction_.Run({"SELECT"}).status(); }
  absl::Status Commit() override { return transaction_.Commit().status(); }

 private:
  sql::Transaction transaction_;
  PostgresTables rows_;
  const std::unique_ptr<ApprovalTable> approvals_;
  const std::unique_ptr<EventTable> events_;
};

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(sql::Pool& pool, const KekRing& keks, RecordKeys& record_keys)
      : pool_(pool), keks_(keks), record_keys_(record_keys) {}

  std::unique_ptr<Transaction> Begin() override {
    return std::make_unique<PostgresTransaction>(pool_, keks_, record_keys_);
  }
  Tables& tables() override { return tables_; }
  EventTable& events() override { return *events_; }

 private:
  sql::Pool& pool_;
  const KekRing& keks_;
  RecordKeys& record_keys_;
  PostgresTables tables_{{pool_}, keks_};
  const std::unique_ptr<EventTable> events_ = NewEventTable({pool_}, record_keys_);
};

}  // namespace

std::unique_ptr<Database> NewPostgresDatabase(sql::Pool& pool, const KekRing& keks,
                                              RecordKeys& record_keys) {
  return std::make_unique<PostgresDatabase>(pool, keks, record_keys);
}

}  // namespace leafkeep
