#include "storage/trees/tree_table.h"

#include "base/lock_wait.h"
#include "storage/trees/tree_record.h"
#include "storage/types/stop.h"

namespace leafkeep {
namespace {

// A tree travels in parts, so that neither side holds a second copy of a large one.
constexpr size_t kPartSize = size_t{1} << 20;
// How many trees before the newest one stay stored, for replicas that lag and for retries.
constexpr int kOlderTreesKept = 8;

const std::string kThisTree = " WHERE (key, layer, tree) = ($1, $2, $3)";

}  // namespace

sql::Statement TreeTable::About(std::string text, std::vector<sql::Param> more) const {
  more.insert(more.begin(), {key_.id, id_.layer, id_.index});
  return {std::move(text), std::move(more)};
}

absl::StatusOr<std::optional<EndorsedTree>> TreeTable::Load() {
  const std::string select =
      "SELECT endorsement, tag FROM tree" + kThisTree + " AND tag IS NOT NULL";
  ASSIGN_OR_RETURN(const sql::Result head, context_.database.Run(About(select)));
  if (head.empty()) return std::nullopt;
  sql::Row row = head[0];
  Bytes endorsement = ToBytes(row.NextBytes());
  const View tag = row.NextBytes();

  const TreeShape shape = key_.signer->ShapeOf(id_.layer);
  ASSIGN_OR_RETURN(Bytes nodes, LoadNodes(shape.ByteSize()));
  std::optional<EndorsedTree> tree =
      DecodeTree(key_.tagger, id_, shape, std::move(nodes), std::move(endorsement), tag);
  if (tree.has_value()) return tree;

  ASSIGN_OR_RETURN(const sql::Result removed,
                   context_.database.Run(About("DELETE FROM tree" + kThisTree)));
  if (removed.affected() > 0) {  // Otherwise it was dropped as old while it was being read.
    context_.observer.Report(Event::kTreeRebuilt, key_.ref,
                             absl::StrCat("stored tree ", id_.index, " of layer ", id_.layer,
                                          " is damaged, and is being built again"));
  }
  return std::nullopt;
}

absl::StatusOr<Bytes> TreeTable::LoadNodes(size_t size) {
  const std::string select = "SELECT nodes FROM tree_part" + kThisTree + " AND part = $4";
  Bytes nodes;
  nodes.reserve(size);
  for (size_t part = 0; nodes.size() < size; ++part) {
    RETURN_IF_ERROR(CheckRunning(context_.stop));
    ASSIGN_OR_RETURN(const sql::Result result, context_.database.Run(About(select, {part})));
    if (result.empty()) break;
    const View bytes = result[0].NextBytes();
    nodes.insert(nodes.end(), bytes.begin(), bytes.end());
  }
  return nodes;
}

absl::Status TreeTable::Store(const EndorsedTree& tree) {
  const Bytes tag = TreeTag(key_.tagger, id_, tree);
  sql::Transaction transaction(context_.database, sql::Length::kLong);
  const char* const insert =
      "INSERT INTO tree VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key, layer, tree)"
      " DO UPDATE SET endorsement = $4, tag = $5 WHERE tree.tag IS NULL";
  ASSIGN_OR_RETURN(const sql::Result head, transaction.Run(About(insert, {tree.endorsement, tag})));
  if (head.affected() == 0) return absl::OkStatus();  // The first writer wins.

  const char* const insert_part =
      "INSERT INTO tree_part VALUES ($1, $2, $3, $4, $5)"
      " ON CONFLICT (key, layer, tree, part) DO UPDATE SET nodes = $5";
  const View nodes = tree.tree.nodes();
  for (size_t start = 0; start < nodes.size(); start += kPartSize) {
    const View part = nodes.subspan(start, std::min(kPartSize, nodes.size() - start));
    RETURN_IF_ERROR(transaction.Run(About(insert_part, {start / kPartSize, part})).status());
  }
  const char* const drop = "DELETE FROM tree WHERE key = $1 AND layer = $2 AND tree < $3 - $4";
  return transaction.Commit({About(drop, {kOlderTreesKept})}).status();
}

absl::StatusOr<bool> TreeTable::TakeLease() {
  const absl::StatusOr<sql::Result> taken = context_.database.RunLightly(
      About("INSERT INTO tree (key, layer, tree, leased_until) VALUES ($1, $2, $3, now() + $4)"
            " ON CONFLICT (key, layer, tree) DO UPDATE SET leased_until = now() + $4"
            " WHERE tree.tag IS NULL"
            " AND (tree.leased_until BETWEEN now() AND now() + 2 * $4) IS NOT TRUE",
            {context_.lease}));
  if (IsHeld(taken.status())) return false;  // Another replica is storing the tree.
  RETURN_IF_ERROR(taken.status());
  return taken->affected() == 1;
}

void TreeTable::RenewLease() {
  const std::string renew = "UPDATE tree SET leased_until = now() + $4" + kThisTree;
  context_.database.RunLightly(About(renew, {context_.lease})).IgnoreError();
}

absl::StatusOr<std::optional<Bytes>> TreeTable::LoadPin() {
  ASSIGN_OR_RETURN(const sql::Result found,
                   context_.database.Run(About("SELECT root, tag FROM pin" + kThisTree)));
  if (found.empty()) return std::nullopt;
  sql::Row row = found[0];
  const View root = row.NextBytes();
  const View tag = row.NextBytes();
  if (ConstantTimeEqual(PinTag(key_.tagger, id_, root), tag)) return ToBytes(root);

  context_.observer.Report(
      Event::kStateCorrupt, key_.ref,
      absl::StrCat("the pinned root of tree ", id_.index, " of layer ", id_.layer,
                   " was damaged or edited, and is being computed again"));
  const std::string drop = "DELETE FROM pin" + kThisTree + " AND root = $4 AND tag = $5";
  RETURN_IF_ERROR(context_.database.Run(About(drop, {root, tag})).status());
  return std::nullopt;
}

absl::StatusOr<Bytes> TreeTable::Pin(View root) {
  const Bytes tag = PinTag(key_.tagger, id_, root);
  const char* const insert = "INSERT INTO pin VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
  RETURN_IF_ERROR(
      sql::Transaction(context_.database).Commit({About(insert, {root, tag})}).status());
  ASSIGN_OR_RETURN(std::optional<Bytes> pinned, LoadPin());
  if (pinned.has_value()) return *std::move(pinned);
  return Error(Reason::kDatabaseUnavailable,
               "the database lost a pinned root that it had just committed. Retry with the same "
               "request id.");
}

absl::StatusOr<size_t> TreeTable::LoadDraft(int computation, Out floor) {
  const std::string select =
      "SELECT nodes, tag FROM tree_draft" + kThisTree + " AND (computation, start) = ($4, $5)";
  size_t stored = 0;
  while (stored < floor.size()) {
    ASSIGN_OR_RETURN(const sql::Result found,
                     context_.database.Run(About(select, {computation, stored})));
    if (found.empty()) break;
    sql::Row row = found[0];
    const View nodes = row.NextBytes();
    const Bytes tag = DraftTag(key_.tagger, id_, computation, stored, nodes);
    if (!ConstantTimeEqual(tag, row.NextBytes())) break;
    Copy(nodes, floor.subspan(stored, nodes.size()));
    stored += nodes.size();
  }
  return stored;
}

size_t TreeTable::ExtendDraft(int computation, size_t stored, View done) {
  const char* const insert =
      "INSERT INTO tree_draft VALUES ($1, $2, $3, $4, $5, $6, $7)"
      " ON CONFLICT (key, layer, tree, computation, start) DO UPDATE SET nodes = $6, tag = $7";
  while (stored < done.size()) {
    const View nodes = done.subspan(stored, std::min(kPartSize, done.size() - stored));
    const Bytes tag = DraftTag(key_.tagger, id_, computation, stored, nodes);
    if (!context_.database.RunLightly(About(insert, {computation, stored, nodes, tag})).ok()) break;
    stored += nodes.size();
  }
  return stored;
}

sql::Statement DeleteStaleDrafts() {
  return {
      "DELETE FROM tree_draft WHERE NOT EXISTS (SELECT FROM key_version"
      " WHERE id = key AND state = 0 AND generation_failure = '')"};
}

}  // namespace leafkeep
