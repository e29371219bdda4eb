#include "tests/harness/old_signer.h"

#include <deque>
#include <vector>

#include "tests/harness/files.h"
#include "tests/harness/oracle.h"

namespace leafkeep::harness {

OldSigner::OldSigner(std::string_view algorithm, char fill) {
  const Algorithm& scheme = *Must(FindAlgorithm(algorithm));
  secret_.assign(scheme.info().secret_size, fill);
  signer_ = Must(scheme.NewSigner(Secret(AsView(secret_))));
  public_key_ = AsText(signer_->PublicKey(Build({signer_->layers() - 1, 0})));
}

std::string OldSigner::Sign(uint64_t leaf) const {
  std::deque<EndorsedTree> trees;
  std::vector<const EndorsedTree*> layers(signer_->layers());
  for (int layer = signer_->layers() - 1; layer >= 0; --layer) {
    const TreeId id = signer_->TreeFor(leaf, layer);
    Tree tree = Build(id);
    Bytes endorsement;
    if (!trees.empty()) endorsement = signer_->Endorse(id, tree.root(), trees.back().tree);
    layers[layer] = &trees.emplace_back(std::move(tree), std::move(endorsement));
  }
  return std::string(AsText(signer_->Sign(AsView(public_key_), leaf, layers, AsView("last"))));
}

v1::ImportKeyRequest OldSigner::ImportAs(std::string_view key, std::string_view algorithm,
                                         uint64_t next_leaf) const {
  v1::ImportKeyRequest request;
  request.set_key(key);
  request.set_algorithm(algorithm);
  request.set_secret(secret_);
  request.set_public_key(public_key_);
  request.set_next_leaf(next_leaf);
  return request;
}

Tree OldSigner::Build(TreeId id) const {
  return Must(signer_->BuildTree(id, [](size_t count, absl::FunctionRef<void(size_t)> job) {
    for (size_t i = 0; i < count; ++i) job(i);
    return absl::OkStatus();
  }));
}

}  // namespace leafkeep::harness
