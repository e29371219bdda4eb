// A real algorithm on hardware that flips bits when a test tells it to.

#ifndef LEAFKEEP_TESTS_CUSTODY_FAULTY_ALGORITHM_H_
#define LEAFKEEP_TESTS_CUSTODY_FAULTY_ALGORITHM_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "core/algorithm.h"
#include "core/signer.h"

namespace leafkeep::harness {

enum class Fault : uint8_t {
  kNone,
  // These three yield a signature that verifies.
  kLeaf,
  kRandomiser,  // In signing, but not when it is derived again. For XMSS only, as is the next.
  kPrfKey,      // One Signer's copy of SK_PRF, in all that it does.

  kChunk,  // A piece of the message, on its way into one hash.
  kSignature,
  kChildRoot,
  kEndorsement,
  // These two stay in memory once they have happened.
  kKeptSubtree,      // Needs a floor.
  kKeptEndorsement,  // That of the highest layer.
};

// Thread-safe.
class FaultyAlgorithm final : public Algorithm {
 public:
  // With a `floor`, its trees lack their lowest levels, as the tallest do.
  explicit FaultyAlgorithm(const Algorithm& real, int floor = 0)
      : Algorithm(real.info()), real_(real), floor_(floor) {}

  // kChunk and the faults from kChildRoot on let `skip` occasions pass and spoil the next `times`,
  // each in another bit. The others last until the next call.
  void Inject(Fault fault, int skip = 0, int times = 1);

  int BuildsOf(TreeId id) const;
  int whole_verifications() const { return whole_verifications_; }
  // How many different roots the parent of this tree has signed.
  size_t RootsEndorsedFor(TreeId id) const;

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    return real_.StartVerify(public_key, signature);
  }
  bool VerifyDigest(View public_key, View digest, View signature) const override {
    ++whole_verifications_;
    return real_.VerifyDigest(public_key, digest, signature);
  }
  std::optional<Bytes> VerifyBottomLayer(View public_key, View digest,
                                         View signature) const override {
    return real_.VerifyBottomLayer(public_key, digest, signature);
  }
  std::optional<uint64_t> LeafOf(View signature) const override { return real_.LeafOf(signature); }

 private:
  class FaultyDigester;
  class FaultySigner;

  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation derivation) const override;
  bool Has(Fault fault) const;
  // Whether kPrfKey is in this signer. It goes into the first that asks.
  bool Rots(const Signer* signer) const;
  void MaySpoil(Fault fault, Out bytes) const;

  const Algorithm& real_;
  const int floor_;
  mutable std::atomic<int> whole_verifications_ = 0;
  mutable std::mutex mutex_;
  Fault fault_ = Fault::kNone;
  mutable int skip_ = 0;
  mutable int times_ = 0;
  mutable const Signer* rotten_ = nullptr;
  mutable std::map<TreeId, int> builds_;
  mutable std::map<TreeId, std::set<Bytes>> endorsed_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_CUSTODY_FAULTY_ALGORITHM_H_
