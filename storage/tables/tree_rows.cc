#include "storage/tables/tree_rows.h"

#include <string>
#include <utility>
#include <vector>

namespace leafkeep {
namespace {

const std::string kThisTree = " WHERE (key, layer, tree) = ($1, $2, $3)";

// $1, $2 and $3 name the tree; `more` are the parameters that follow.
sql::Statement About(TreePlace place, std::string text, std::vector<sql::Param> more = {}) {
  more.insert(more.begin(), {place.key_id, place.tree.layer, place.tree.index});
  return {std::move(text), std::move(more)};
}

}  // namespace

sql::Statement SelectTree(TreePlace place) {
  return About(place, "SELECT endorsement, tag FROM tree" + kThisTree + " AND tag IS NOT NULL");
}

sql::Statement SelectTreePart(TreePlace place, size_t part) {
  return About(place, "SELECT nodes FROM tree_part" + kThisTree + " AND part = $4", {part});
}

sql::Statement InsertTree(TreePlace place, View endorsement, View tag) {
  return About(place,
               "INSERT INTO tree VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key, layer, tree)"
               " DO UPDATE SET endorsement = $4, tag = $5 WHERE tree.tag IS NULL",
               {endorsement, tag});
}

sql::Statement InsertTreePart(TreePlace place, size_t part, View nodes) {
  return About(place,
               "INSERT INTO tree_part VALUES ($1, $2, $3, $4, $5)"
               " ON CONFLICT (key, layer, tree, part) DO UPDATE SET nodes = $5",
               {part, nodes});
}

sql::Statement DeleteTree(TreePlace place) { return About(place, "DELETE FROM tree" + kThisTree); }

sql::Statement DeleteOlderTrees(TreePlace place, int kept) {
  return About(place, "DELETE FROM tree WHERE key = $1 AND layer = $2 AND tree < $3 - $4", {kept});
}

sql::Statement DeleteEveryTree(int64_t key_id) {
  return {"DELETE FROM tree WHERE key = $1", {key_id}};
}

sql::Statement TakeTreeLease(TreePlace place, absl::Duration lease) {
  return About(place,
               "INSERT INTO tree (key, layer, tree, leased_until) VALUES ($1, $2, $3, now() + $4)"
               " ON CONFLICT (key, layer, tree) DO UPDATE SET leased_until = now() + $4"
               " WHERE tree.tag IS NULL"
               " AND (tree.leased_until BETWEEN now() AND now() + 2 * $4) IS NOT TRUE",
               {lease});
}

sql::Statement RenewTreeLease(TreePlace place, absl::Duration lease) {
  return About(place, "UPDATE tree SET leased_until = now() + $4" + kThisTree, {lease});
}

sql::Statement SelectDraftPiece(TreePlace place, int computation, size_t start) {
  return About(
      place,
      "SELECT nodes, tag FROM tree_draft" + kThisTree + " AND (computation, start) = ($4, $5)",
      {computation, start});
}

sql::Statement InsertDraftPiece(TreePlace place, int computation, size_t start, View nodes,
                                View tag) {
  return About(
      place,
      "INSERT INTO tree_draft VALUES ($1, $2, $3, $4, $5, $6, $7)"
      " ON CONFLICT (key, layer, tree, computation, start) DO UPDATE SET nodes = $6, tag = $7",
      {computation, start, nodes, tag});
}

sql::Statement DeleteStaleDrafts() {
  return {
      "DELETE FROM tree_draft WHERE NOT EXISTS (SELECT FROM key_version"
      " WHERE id = key AND state = 0 AND generation_failure = '')"};
}

sql::Statement SelectPin(TreePlace place) {
  return About(place, "SELECT root, tag FROM pin" + kThisTree);
}

sql::Statement InsertPin(TreePlace place, View root, View tag) {
  return About(place, "INSERT INTO pin VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
               {root, tag});
}

sql::Statement DeletePin(TreePlace place, View root, View tag) {
  return About(place, "DELETE FROM pin" + kThisTree + " AND root = $4 AND tag = $5", {root, tag});
}

sql::Statement DeletePinsBefore(TreePlace place) {
  return {"DELETE FROM pin WHERE key = $1 AND layer = $2 AND tree < $3",
          {place.key_id, place.tree.layer, place.tree.index}};
}

sql::Statement DeleteEveryPin(int64_t key_id) {
  return {"DELETE FROM pin WHERE key = $1", {key_id}};
}

}  // namespace leafkeep
