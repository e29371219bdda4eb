// Rows of the ledger table, and their tags.

#ifndef LEAFKEEP_STORAGE_TABLES_LEDGER_ROWS_H_
#define LEAFKEEP_STORAGE_TABLES_LEDGER_ROWS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/ledger/audit.h"
#include "storage/postgres/sql.h"
#include "storage/rules/mark_moves.h"
#include "storage/tables/open_version.h"

namespace leafkeep {

// A caller's name as it is recorded: printable ASCII, which every database encoding accepts.
std::string RecordedCaller(std::string_view caller);

// `caller` is recorded only for leaves that were given up.
LedgerEntry EntryFor(const Gap& gap, std::string_view caller);

// Tags the entries and inserts them. A tagged `signed` row is a licence to sign, in any copy of the
// database, so make one only for leaves that the witness has granted.
sql::Statement InsertEntries(const Key& key, std::span<const LedgerEntry> entries);

// Up to `count` entries in order, from the one that starts at `from` or later.
sql::Statement SelectEntries(const Key& key, uint64_t from, size_t count);
sql::Statement SelectLostEntries(const Key& key);
sql::Statement SelectEntriesByRetryKey(const Key& key, std::span<const View> retry_keys);

// Sets each entry's `tag_valid`.
std::vector<LedgerEntry> ParseEntries(const Key& key, const sql::Result& selected);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_LEDGER_ROWS_H_
