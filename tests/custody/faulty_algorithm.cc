#include "tests/custody/faulty_algorithm.h"

#include <utility>

#include "tests/harness/files.h"

namespace leafkeep::harness {

class FaultyAlgorithm::FaultyDigester final : public Digester {
 public:
  FaultyDigester(const FaultyAlgorithm& owner, std::unique_ptr<Digester> real)
      : owner_(owner), real_(std::move(real)) {}

  void Update(View piece) override {
    Bytes copy = ToBytes(piece);
    owner_.MaySpoil(Fault::kChunk, copy);
    real_->Update(copy);
  }
  Bytes Finish() override { return real_->Finish(); }

 private:
  const FaultyAlgorithm& owner_;
  const std::unique_ptr<Digester> real_;
};

class FaultyAlgorithm::FaultySigner final : public Signer {
 public:
  FaultySigner(const FaultyAlgorithm& owner, Secret secret) : owner_(owner) {
    real_ = Must(owner.real_.NewSigner(Secret(secret.view())));
    secret.out()[owner.info().seed_size] ^= 1;  // In XMSS, SK_PRF follows SK_SEED.
    other_prf_ = Must(owner.real_.NewSigner(std::move(secret)));
  }

  int layers() const override { return real_->layers(); }
  TreeShape ShapeOf(int layer) const override {
    TreeShape shape = real_->ShapeOf(layer);
    shape.floor = owner_.floor_;
    return shape;
  }
  Bytes PublicKey(const Tree& top) const override { return real_->PublicKey(top); }

  absl::StatusOr<Tree> BuildTree(TreeId id, ParallelFor run) const override {
    ASSIGN_OR_RETURN(const Tree tree, real_->BuildTree(id, run));
    const TreeShape shape = ShapeOf(id.layer);
    Bytes nodes = ToBytes(tree.nodes().last(shape.ByteSize()));
    if (id.layer == 0) owner_.MaySpoil(Fault::kChildRoot, nodes);
    const std::scoped_lock lock(owner_.mutex_);
    ++owner_.builds_[id];
    return Tree(shape, std::move(nodes));
  }

  Bytes Endorse(TreeId child, View child_root, const Tree& parent) const override {
    Bytes endorsement = real_->Endorse(child, child_root, parent);
    owner_.MaySpoil(Fault::kEndorsement, endorsement);
    const std::scoped_lock lock(owner_.mutex_);
    owner_.endorsed_[child].insert(ToBytes(child_root));
    return endorsement;
  }
  bool CheckEndorsement(TreeId child, View child_root, View endorsement,
                        View parent_root) const override {
    return real_->CheckEndorsement(child, child_root, endorsement, parent_root);
  }

  std::unique_ptr<Digester> StartSign(View public_key, uint64_t leaf) const override {
    return std::make_unique<FaultyDigester>(owner_, Signing().StartSign(public_key, Index(leaf)));
  }
  Bytes SignDigest(uint64_t leaf, Trees trees, View digest, View entropy) const override {
    Bytes signature = Signing().SignDigest(Index(leaf), trees, digest, entropy);
    SpoilWhatIsKept(leaf, trees);
    if (owner_.Has(Fault::kSignature)) signature[signature.size() / 2] ^= 1;
    return signature;
  }
  bool IsGenuine(uint64_t leaf, View digest, View signature) const override {
    return (owner_.Rots(this) ? other_prf_ : real_)->IsGenuine(Index(leaf), digest, signature);
  }

 private:
  // NOLINTBEGIN(cppcoreguidelines-pro-type-const-cast): a fault heeds no const.
  void SpoilWhatIsKept(uint64_t leaf, Trees trees) const {
    if (owner_.Has(Fault::kKeptEndorsement)) {
      const Bytes& endorsement = trees[trees.size() - 2]->endorsement;
      owner_.MaySpoil(Fault::kKeptEndorsement, Out(const_cast<Bytes&>(endorsement)).first(100));
    }
    if (owner_.Has(Fault::kKeptSubtree)) {
      const auto kept = trees[0]->tree.below().Get(leaf >> owner_.floor_, []() -> Bytes {
        Fail("the subtree that has just signed was not kept");
      });
      owner_.MaySpoil(Fault::kKeptSubtree, const_cast<Bytes&>(*kept));
    }
  }
  // NOLINTEND(cppcoreguidelines-pro-type-const-cast)

  uint64_t Index(uint64_t leaf) const { return owner_.Has(Fault::kLeaf) ? leaf ^ 1 : leaf; }
  const Signer& Signing() const {
    return owner_.Has(Fault::kRandomiser) || owner_.Rots(this) ? *other_prf_ : *real_;
  }

  const FaultyAlgorithm& owner_;
  std::unique_ptr<Signer> real_;
  std::unique_ptr<Signer> other_prf_;
};

void FaultyAlgorithm::Inject(Fault fault, int skip, int times) {
  const std::scoped_lock lock(mutex_);
  fault_ = fault;
  skip_ = skip;
  times_ = times;
  rotten_ = nullptr;
}

int FaultyAlgorithm::BuildsOf(TreeId id) const {
  const std::scoped_lock lock(mutex_);
  return builds_[id];
}

size_t FaultyAlgorithm::RootsEndorsedFor(TreeId id) const {
  const std::scoped_lock lock(mutex_);
  return endorsed_[id].size();
}

std::unique_ptr<Signer> FaultyAlgorithm::MakeSigner(Secret secret,
                                                    Derivation /*derivation*/) const {
  return std::make_unique<FaultySigner>(*this, std::move(secret));
}

bool FaultyAlgorithm::Has(Fault fault) const {
  const std::scoped_lock lock(mutex_);
  return fault_ == fault;
}

bool FaultyAlgorithm::Rots(const Signer* signer) const {
  const std::scoped_lock lock(mutex_);
  if (fault_ == Fault::kPrfKey && rotten_ == nullptr) rotten_ = signer;
  return rotten_ == signer;
}

void FaultyAlgorithm::MaySpoil(Fault fault, Out bytes) const {
  const std::scoped_lock lock(mutex_);
  if (fault != fault_ || bytes.empty() || skip_-- > 0 || times_ == 0) return;
  bytes.back() ^= 1 << --times_ % 8;  // A tree's nodes end with its root.
}

}  // namespace leafkeep::harness
