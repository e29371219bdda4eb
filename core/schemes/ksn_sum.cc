#include "core/schemes/ksn_sum.h"

#include <algorithm>
#include <cstring>

namespace leafkeep::k2sn {
namespace {

using simd::kSwifftInputSize;
using simd::kSwifftOutputs;

constexpr uint64_t kLowBits = 0x0101010101010101;

using Sums = std::array<uint32_t, kSwifftOutputs>;

void Accumulate(Sums& sums, const Residues& term, int shift) {
  for (size_t i = 0; i < kSwifftOutputs; ++i) sums[i] += term[i] << shift;
}

Residues Reduce(const Sums& sums) {
  Residues residues;
  for (size_t i = 0; i < kSwifftOutputs; ++i) residues[i] = sums[i] % 257;
  return residues;
}

}  // namespace

simd::SlicedBlocks SliceKey(View key) {
  simd::SlicedBlocks sliced;
  LK_CHECK(key.size() == sizeof sliced);
  for (size_t i = 0; i < key.size() / 4; ++i) {
    std::memcpy(&sliced.words[i % 16][i / 16], &key[4 * i], 4);
  }
  return sliced;
}

Residues SummedKsn::Swifft(View in) const {
  LK_CHECK(in.size() == kSwifftInputSize);
  Residues out;
  kernel_.evaluate(key_, in.data(), 1, out.data());
  return out;
}

// By linearity, this is a weighted sum of SWIFFT on each plane of bits.
Residues SummedKsn::GeneralSwifft(View numbers) const {
  LK_CHECK(numbers.size() == kInputBits);
  uint64_t words[kSwifftInputSize];
  std::memcpy(words, numbers.data(), sizeof words);
  Sums sums = {};
  for (int bit = 0; bit < 8; ++bit) {
    std::array<uint8_t, kSwifftInputSize> plane;
    for (size_t i = 0; i < plane.size(); ++i) {
      // The product gathers the low bits of eight bytes in its top byte.
      plane[i] = (words[i] >> bit & kLowBits) * 0x0102040810204080 >> 56;
    }
    Accumulate(sums, Swifft(plane), bit);
  }
  return Reduce(sums);
}

std::vector<Residues> SummedKsn::PublicKey(Rows components) const {
  std::vector<Residues> images(kComponents);
  for (size_t j = 0; j < kComponents; ++j) images[j] = Swifft(components[j]);
  return images;
}

Bytes SummedKsn::Sign(Rows components, View digest) {
  LK_CHECK(components.width() == kSwifftInputSize);
  uint8_t counts[8][kSwifftInputSize] = {};
  const Subset subset(digest);
  for (const uint32_t j : subset.opened) {
    const View component = components[j];
    for (int bit = 0; bit < 8; ++bit) {
      for (size_t i = 0; i < kSwifftInputSize; ++i) counts[bit][i] += component[i] >> bit & 1;
    }
  }
  Bytes signature(kInputBits);
  for (size_t n = 0; n < kInputBits; ++n) signature[n] = counts[n % 8][n / 8];
  return signature;
}

bool SummedKsn::Verify(std::span<const Residues> images, View digest, View signature) const {
  if (images.size() != kComponents || signature.size() != kInputBits ||
      std::ranges::max(signature) > kOpened) {
    return false;
  }
  Sums sums = {};
  const Subset subset(digest);
  for (const uint32_t j : subset.opened) Accumulate(sums, images[j], 0);
  return GeneralSwifft(signature) == Reduce(sums);
}

}  // namespace leafkeep::k2sn
