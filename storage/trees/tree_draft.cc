#include "storage/trees/tree_draft.h"

#include "storage/trees/tree_record.h"

namespace leafkeep {
namespace {

constexpr size_t kLongestPiece = size_t{1} << 20;

}  // namespace

absl::StatusOr<size_t> TreeDraft::Load(Out floor) {
  while (saved_ < floor.size()) {
    ASSIGN_OR_RETURN(const sql::Result found,
                     database_.Run(SelectDraftPiece(place_, computation_, saved_)));
    if (found.empty()) break;
    sql::Row row = found[0];
    const View nodes = row.NextBytes();
    const Bytes tag = DraftTag(tagger_, place_.tree, computation_, saved_, nodes);
    if (!ConstantTimeEqual(tag, row.NextBytes())) break;
    Copy(nodes, floor.subspan(saved_, nodes.size()));
    saved_ += nodes.size();
  }
  return saved_;
}

void TreeDraft::Save(View done) {
  while (saved_ < done.size()) {
    const View nodes = done.subspan(saved_, std::min(kLongestPiece, done.size() - saved_));
    const Bytes tag = DraftTag(tagger_, place_.tree, computation_, saved_, nodes);
    if (!database_.RunLightly(InsertDraftPiece(place_, computation_, saved_, nodes, tag)).ok())
      return;
    saved_ += nodes.size();
  }
}

}  // namespace leafkeep
