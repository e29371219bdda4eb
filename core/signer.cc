#include "core/signer.h"

#include <bit>

namespace leafkeep {

int Signer::BitsUnder(int layer) const {
  int bits = 0;
  for (int below = 0; below <= layer; ++below) bits += ShapeOf(below).height;
  return bits;
}

TreeId Signer::TreeFor(uint64_t leaf, int layer) const {
  const int bits = BitsUnder(layer);
  return {layer, layer == layers() - 1 || bits >= 64 ? 0 : leaf >> bits};
}

uint64_t Signer::FirstLeafOf(TreeId id) const {
  if (id.index == 0) return 0;
  const int bits = BitsUnder(id.layer);
  return std::bit_width(id.index) + bits > 62 ? kMaxCapacity : id.index << bits;
}

Bytes Signer::Endorse(TreeId /*child*/, View /*child_root*/, const Tree& /*parent*/) const {
  internal::CheckFailed("the scheme has a layer to endorse", __FILE__, __LINE__);
}

bool Signer::CheckEndorsement(TreeId /*child*/, View /*child_root*/, View /*endorsement*/,
                              View /*parent_root*/) const {
  return false;
}

Bytes Signer::Sign(View public_key, uint64_t leaf, Trees trees, View message, View entropy) const {
  const std::unique_ptr<Digester> digester = StartSign(public_key, leaf);
  digester->Update(message);
  return SignDigest(leaf, trees, digester->Finish(), entropy);
}

}  // namespace leafkeep
