// A key that lives in memory and keeps no ledger, for tests, benchmarks and the self-test.

#ifndef LEAFKEEP_CORE_SCHEMES_THROWAWAY_KEY_H_
#define LEAFKEEP_CORE_SCHEMES_THROWAWAY_KEY_H_

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/signer.h"

namespace leafkeep {

// Signs any leaf any number of times, so it must never hold a real secret. Builds each tree on the
// calling thread when it is first needed, and keeps it. Not thread-safe.
class ThrowawayKey {
 public:
  // Aborts on a secret or a derivation that `algorithm` refuses.
  ThrowawayKey(const Algorithm& algorithm, View secret,
               Derivation derivation = Derivation::kCurrent);

  const Signer& signer() const { return *signer_; }
  Bytes PublicKey();
  std::vector<const EndorsedTree*> TreesFor(uint64_t leaf);
  Bytes Sign(uint64_t leaf, View message, View entropy = {});

 private:
  // `parent` is null for the top tree.
  const EndorsedTree& TreeAt(TreeId id, const EndorsedTree* parent);

  std::unique_ptr<Signer> signer_;
  std::map<TreeId, EndorsedTree> trees_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_THROWAWAY_KEY_H_
