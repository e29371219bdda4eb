// Rows of the tables tree, tree_part, tree_draft and pin.

#ifndef LEAFKEEP_STORAGE_TABLES_TREE_ROWS_H_
#define LEAFKEEP_STORAGE_TABLES_TREE_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "absl/time/time.h"
#include "core/signer.h"
#include "storage/postgres/sql.h"

namespace leafkeep {

// Names one tree of one key version.
struct TreePlace {
  int64_t key_id;
  TreeId tree;
};

// The endorsement and tag of a tree that is stored whole, and the nodes of one of its parts.
sql::Statement SelectTree(TreePlace place);
sql::Statement SelectTreePart(TreePlace place, size_t part);

// Affects no row if the tree is stored already.
sql::Statement InsertTree(TreePlace place, View endorsement, View tag);
sql::Statement InsertTreePart(TreePlace place, size_t part, View nodes);
sql::Statement DeleteTree(TreePlace place);
sql::Statement DeleteOlderTrees(TreePlace place, int kept);
sql::Statement DeleteEveryTree(int64_t key_id);

// Affects no row if the tree is stored, or another replica is building it.
sql::Statement TakeTreeLease(TreePlace place, absl::Duration lease);
sql::Statement RenewTreeLease(TreePlace place, absl::Duration lease);

// The nodes and tag of a draft's piece that starts there. Inserting one replaces any other.
sql::Statement SelectDraftPiece(TreePlace place, int computation, size_t start);
sql::Statement InsertDraftPiece(TreePlace place, int computation, size_t start, View nodes,
                                View tag);
// Those of every version that is no longer being generated.
sql::Statement DeleteStaleDrafts();

// The root and its tag. Inserting one leaves any that is there.
sql::Statement SelectPin(TreePlace place);
sql::Statement InsertPin(TreePlace place, View root, View tag);
sql::Statement DeletePin(TreePlace place, View root, View tag);
sql::Statement DeletePinsBefore(TreePlace place);
sql::Statement DeleteEveryPin(int64_t key_id);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_TREE_ROWS_H_
