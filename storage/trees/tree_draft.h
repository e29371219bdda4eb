// What one computation of a tree has done so far, kept so that it can go on after a restart.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_DRAFT_H_
#define LEAFKEEP_STORAGE_TREES_TREE_DRAFT_H_

#include "storage/postgres/pool.h"
#include "storage/tables/open_version.h"
#include "storage/tables/tree_rows.h"

namespace leafkeep {

// A draft is the start of a tree's floor, in tagged pieces. It only saves work, so a piece that
// cannot be written, or is missing or damaged, is no error. Not thread-safe.
class TreeDraft {
 public:
  // Computations that check each other, or that derive their leaves differently, must have
  // different numbers.
  TreeDraft(sql::Pool& database, const OpenVersion& key, TreeId id, int computation)
      : database_(database), tagger_(key.tagger), place_{key.id, id}, computation_(computation) {}

  // Fills the start of `floor`, and returns how many bytes that is.
  absl::StatusOr<size_t> Load(Out floor);
  // `done` is the start of the floor. Writes what is new in it.
  void Save(View done);

 private:
  sql::Pool& database_;
  const Tagger& tagger_;
  const TreePlace place_;
  const int computation_;
  size_t saved_ = 0;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_DRAFT_H_
