// How a stored tree, a draft and a pin are tagged, and how a stored tree is read back.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_RECORD_H_
#define LEAFKEEP_STORAGE_TREES_TREE_RECORD_H_

#include <optional>

#include "core/signer.h"
#include "storage/tables/tagger.h"

namespace leafkeep {

Bytes TreeTag(const Tagger& tagger, TreeId id, const EndorsedTree& tree);
Bytes DraftTag(const Tagger& tagger, TreeId id, int computation, size_t start, View nodes);
Bytes PinTag(const Tagger& tagger, TreeId id, View root);

// Takes any bytes, and gives a tree only if they are what was tagged for this place and shape.
std::optional<EndorsedTree> DecodeTree(const Tagger& tagger, TreeId id, const TreeShape& shape,
                                       Bytes nodes, Bytes endorsement, View tag);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_RECORD_H_
