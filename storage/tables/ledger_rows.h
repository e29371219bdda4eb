// Rows of the ledger table, with their notes from ledger_note, and their tags.

#ifndef LEAFKEEP_STORAGE_TABLES_LEDGER_ROWS_H_
#define LEAFKEEP_STORAGE_TABLES_LEDGER_ROWS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/postgres/sql.h"
#include "storage/rules/mark_moves.h"
#include "storage/tables/open_version.h"
#include "storage/types/ledger_entry.h"

namespace leafkeep {

// A caller's name as it is recorded: printable ASCII, which every database encoding accepts.
std::string RecordedCaller(std::string_view caller);
std::vector<std::string> RecordedCallers(std::span<const std::string> callers);

// `caller` is recorded only for leaves that were given up, and `package` for those handed over.
LedgerEntry EntryFor(const Gap& gap, std::string_view caller, View package = {});

// Tags the entries and inserts them. A tagged `signed` row is a licence to sign, in any copy of the
// database, so make one only for leaves that the witness has granted.
sql::Statement InsertEntries(const OpenVersion& key, std::span<const LedgerEntry> entries);
// The same for a batch, which also moves its version's row on.
sql::Statement RecordBatch(const OpenVersion& key, std::span<const LedgerEntry> entries,
                           uint64_t next_leaf, View state_tag);
// It goes with either if an entry has a note.
sql::Statement InsertNotes(const OpenVersion& key, std::span<const LedgerEntry> entries);

// Up to `count` entries in order, from the one that starts at `from` or later.
sql::Statement SelectEntries(const OpenVersion& key, uint64_t from, size_t count);
sql::Statement SelectLostEntries(const OpenVersion& key);
// Up to `count` of those that stand for leaves which may have signed: the lost and the pruned.
sql::Statement SelectUnrecorded(const OpenVersion& key, size_t count);
sql::Statement SelectLastSigned(const OpenVersion& key);

sql::Statement SelectEntriesByRetryKey(const OpenVersion& key, std::span<const View> retry_keys);

// Up to `count` entries in order, of those that start from `from` and below `end`. It has all that
// meet `filter`, bar its request id, and may have others: the labels are only searched as bytes.
sql::Statement SearchEntries(const OpenVersion& key, uint64_t from, uint64_t end, size_t count,
                             const LedgerFilter& filter);
// Gives one leaf, or NULL: where the first entry from `from` on starts.
sql::Statement SelectFirstLeafFrom(const OpenVersion& key, uint64_t from);

// Sets each entry's `tag_valid`.
std::vector<LedgerEntry> ParseEntries(const OpenVersion& key, const sql::Result& selected);

// The leaf and span of the last entry that starts below `from`.
sql::Statement SelectEntryBefore(const OpenVersion& key, uint64_t from);

// Where the last entry ends.
sql::Statement SelectLedgerEnd(const OpenVersion& key);

// Those that start from `first` and below `end`.
sql::Statement DeleteEntries(const OpenVersion& key, uint64_t first, uint64_t end);
sql::Statement DeleteNotes(const OpenVersion& key, uint64_t first, uint64_t end);
sql::Statement DeleteLostEntries(const OpenVersion& key, std::span<const LedgerEntry> entries);
sql::Statement DeleteLedger(int64_t id);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_LEDGER_ROWS_H_
