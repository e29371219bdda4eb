// The database, as Operation needs it: PostgreSQL, or plain values in the model-based test.

#ifndef LEAFKEEP_STORAGE_CUSTODY_DATABASE_H_
#define LEAFKEEP_STORAGE_CUSTODY_DATABASE_H_

#include <memory>

#include "storage/approvals/approval_table.h"
#include "storage/events/event_table.h"
#include "storage/tables/tables.h"

namespace leafkeep {

class KekRing;
namespace sql {
class Pool;
}

// It begins with its first statement, and rolls back unless it is committed.
class Transaction {
 public:
  virtual ~Transaction() = default;

  virtual LockingTables& rows() = 0;
  virtual ApprovalTable& approvals() = 0;
  virtual EventTable& events() = 0;

  // Whether it still holds its locks.
  virtual absl::Status CheckAlive() = 0;
  // After an error, the commit may have happened.
  virtual absl::Status Commit() = 0;
};

// Thread-safe.
class Database {
 public:
  virtual ~Database() = default;

  virtual std::unique_ptr<Transaction> Begin() = 0;
  // For reads outside any transaction.
  virtual Tables& tables() = 0;
  virtual EventTable& events() = 0;
};

std::unique_ptr<Database> NewPostgresDatabase(sql::Pool& pool, const KekRing& keks,
                                              RecordKeys& record_keys);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_DATABASE_H_
