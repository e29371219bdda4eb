#include "storage/rules/import_range.h"

#include <algorithm>

namespace leafkeep::moves {
namespace {

constexpr int kLowestTree = 5;  // In every set of XMSS^MT and HSS.

}  // namespace

absl::StatusOr<ImportRange> SafeRange(const ImportClaim& claim) {
  const uint64_t end = std::min(claim.leaf_limit, claim.capacity);
  if (claim.layers == 1 || claim.has_last_signature) return ImportRange{claim.next_leaf, end, 1};

  // Under lower trees than the declared ones, the old signer has used more top leaves than it
  // seems.
  const uint64_t step = claim.leaves_per_top_leaf;
  const bool used = claim.next_leaf > 0;
  if (used && !claim.levels_known && step > uint64_t{1} << (kLowestTree * (claim.layers - 1))) {
    return Error(Reason::kBadRequest,
                 "nothing shows that the old signer's lower trees had the heights that this "
                 "algorithm names, so nothing tells which top leaves it used. Give its last "
                 "signature, or its own key file. For XMSS^MT, its public key is enough. For HSS, "
                 "you may instead name an algorithm whose lower trees have height 5, which is safe "
                 "whatever height the old ones had.");
  }
  const ImportRange range{.first_leaf = (claim.next_leaf + step - 1) / step * step,
                          .leaf_limit = end / step * step,
                          .advance_step = used ? step : 1};
  if (range.first_leaf < range.leaf_limit || claim.next_leaf >= end) return range;
  return Error(Reason::kBadRequest, "leaves ", claim.next_leaf, " to ", end - 1,
               " share their top leaves with another signer, so none is known to be safe. Give "
               "the old signer's last signature.");
}

}  // namespace leafkeep::moves
