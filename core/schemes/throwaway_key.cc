#include "core/schemes/throwaway_key.h"

#include <utility>

namespace leafkeep {

ThrowawayKey::ThrowawayKey(const Algorithm& algorithm, View secret, Derivation derivation)
    : signer_(algorithm.NewSigner(Secret(secret), derivation).value()) {}

const EndorsedTree& ThrowawayKey::TreeAt(TreeId id, const EndorsedTree* parent) {
  if (const auto found = trees_.find(id); found != trees_.end()) return found->second;
  EndorsedTree built{signer_->BuildTree(id, RunSerially).value()};
  if (parent != nullptr) built.endorsement = signer_->Endorse(id, built.tree.root(), parent->tree);
  return trees_.emplace(id, std::move(built)).first->second;
}

Bytes ThrowawayKey::PublicKey() {
  return signer_->PublicKey(TreeAt({signer_->layers() - 1, 0}, nullptr).tree);
}

std::vector<const EndorsedTree*> ThrowawayKey::TreesFor(uint64_t leaf) {
  std::vector<const EndorsedTree*> trees(signer_->layers());
  const EndorsedTree* parent = nullptr;
  for (int layer = signer_->layers() - 1; layer >= 0; --layer) {
    parent = trees[layer] = &TreeAt(signer_->TreeFor(leaf, layer), parent);
  }
  return trees;
}

Bytes ThrowawayKey::Sign(uint64_t leaf, View message, View entropy) {
  return signer_->Sign(PublicKey(), leaf, TreesFor(leaf), message, entropy);
}

}  // namespace leafkeep
