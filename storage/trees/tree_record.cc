#include "storage/trees/tree_record.h"

namespace leafkeep {

Bytes TreeTag(const Tagger& tagger, TreeId id, const EndorsedTree& tree) {
  const TreeShape& shape = tree.tree.shape();
  Fields fields = tagger.Begin("leafkeep tree");
  fields.Add(id.layer).Add(id.index);
  fields.Add(shape.node_size).Add(shape.height).Add(shape.roots).Add(shape.floor);
  return tagger.Tag(fields.Add(Sha256Of({tree.tree.nodes()})).Add(tree.endorsement));
}

Bytes DraftTag(const Tagger& tagger, TreeId id, int computation, size_t start, View nodes) {
  Fields fields = tagger.Begin("leafkeep draft");
  fields.Add(id.layer).Add(id.index).Add(computation).Add(start);
  return tagger.Tag(fields.Add(Sha256Of({nodes})));
}

Bytes PinTag(const Tagger& tagger, TreeId id, View root) {
  return tagger.Tag(tagger.Begin("leafkeep pin").Add(id.layer).Add(id.index).Add(root));
}

std::optional<EndorsedTree> DecodeTree(const Tagger& tagger, TreeId id, const TreeShape& shape,
                                       Bytes nodes, Bytes endorsement, View tag) {
  if (nodes.size() != shape.ByteSize()) return std::nullopt;
  EndorsedTree tree{Tree(shape, std::move(nodes)), std::move(endorsement)};
  if (!ConstantTimeEqual(TreeTag(tagger, id, tree), tag)) return std::nullopt;
  return tree;
}

}  // namespace leafkeep
