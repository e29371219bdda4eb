#include "storage/trees/tree_table.h"

#include "storage/trees/tree_record.h"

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
  ASSIGN_OR_RETURN(const sql::Result head,
                   backend_.database.Run(About("SELECT endorsement, tag FROM tree" + kThisTree +
                                               " AND tag IS NOT NULL")));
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
                   backend_.database.Run(About("DELETE FROM tree" + kThisTree)));
  if (removed.affected() > 0) {  // Otherwise it was dropped as old while it was being read.
    backend_.observer.Report(Event::kTreeRebuilt, key_.ref,
                             absl::StrCat("stored tree ", id_.index, " of layer ", id_.layer,
                                          " is damaged, and is being built again"));
  }
  return std::nullopt;
}

absl::StatusOr<Bytes> TreeTable::LoadNodes(size_t size) {
  Bytes nodes;
  nodes.reserve(size);
  for (size_t part = 0; nodes.size() < size; ++part) {
    RETURN_IF_ERROR(backend_.CheckRunning());
    ASSIGN_OR_RETURN(const sql::Result result,
                     backend_.database.Run(About(
                         "SELECT nodes FROM tree_part" + kThisTree + " AND part = $4", {part})));
    if (result.empty()) break;
    const View bytes = result[0].NextBytes();
    nodes.insert(nodes.end(), bytes.begin(), bytes.end());
  }
  return nodes;
}

absl::Status TreeTable::Store(const EndorsedTree& tree) {
  const Bytes tag = TreeTag(key_.tagger, id_, tree);
  sql::Transaction transaction(backend_.database, sql::Length::kLong);
  ASSIGN_OR_RETURN(const sql::Result head,
                   transaction.Run(About(
                       "INSERT INTO tree VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key, layer, tree)"
                       " DO UPDATE SET endorsement = $4, tag = $5 WHERE tree.tag IS NULL",
                       {tree.endorsement, tag})));
  if (head.affected() == 0) return absl::OkStatus();  // The first writer wins.

  const View nodes = tree.tree.nodes();
  for (size_t start = 0; start < nodes.size(); start += kPartSize) {
    const View part = nodes.subspan(start, std::min(kPartSize, nodes.size() - start));
    RETURN_IF_ERROR(transaction
                        .Run(About("INSERT INTO tree_part VALUES ($1, $2, $3, $4, $5)"
                                   " ON CONFLICT (key, layer, tree, part) DO UPDATE SET nodes = $5",
                                   {start / kPartSize, part}))
                        .status());
  }
  return transaction
      .Commit({About("DELETE FROM tree WHERE key = $1 AND layer = $2 AND tree < $3 - $4",
                     {kOlderTreesKept})})
      .status();
}

absl::StatusOr<bool> TreeTable::TakeLease() {
  ASSIGN_OR_RETURN(
      const sql::Result taken,
      backend_.database.Run(
          About("INSERT INTO tree (key, layer, tree, leased_until) VALUES ($1, $2, $3, now() + $4)"
                " ON CONFLICT (key, layer, tree) DO UPDATE SET leased_until = now() + $4"
                " WHERE tree.tag IS NULL"
                " AND (tree.leased_until BETWEEN now() AND now() + 2 * $4) IS NOT TRUE",
                {backend_.options.stall_timeout})));
  return taken.affected() == 1;
}

void TreeTable::RenewLease() {
  backend_.database
      .Run(About("UPDATE tree SET leased_until = now() + $4" + kThisTree,
                 {backend_.options.stall_timeout}))
      .IgnoreError();
}

absl::StatusOr<std::optional<Bytes>> TreeTable::LoadPin() {
  ASSIGN_OR_RETURN(const sql::Result found,
                   backend_.database.Run(About("SELECT root, tag FROM pin" + kThisTree)));
  if (found.empty()) return std::nullopt;
  sql::Row row = found[0];
  const View root = row.NextBytes();
  const View tag = row.NextBytes();
  if (ConstantTimeEqual(PinTag(key_.tagger, id_, root), tag)) return ToBytes(root);

  backend_.observer.Report(Event::kStateCorrupt, key_.ref,
                           absl::StrCat("the pin of tree ", id_.index, " of layer ", id_.layer,
                                        " was damaged or edited, and is being computed again"));
  RETURN_IF_ERROR(
      backend_.database
          .Run(About("DELETE FROM pin" + kThisTree + " AND root = $4 AND tag = $5", {root, tag}))
          .status());
  return std::nullopt;
}

absl::StatusOr<Bytes> TreeTable::Pin(View root) {
  RETURN_IF_ERROR(
      sql::Transaction(backend_.database)
          .Commit({About("INSERT INTO pin VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
                         {root, PinTag(key_.tagger, id_, root)})})
          .status());
  ASSIGN_OR_RETURN(std::optional<Bytes> pinned, LoadPin());
  if (pinned.has_value()) return *std::move(pinned);
  return Error(
      Reason::kDatabaseUnavailable,
      "the database lost a pin that it had just committed. Retry with the same request id.");
}

}  // namespace leafkeep
