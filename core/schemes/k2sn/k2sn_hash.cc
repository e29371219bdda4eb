#include "core/schemes/k2sn/k2sn_hash.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/constant_sum.h"
#include "core/hash/hash.h"
#include "core/secret.h"

namespace leafkeep::k2sn {
namespace {

using simd::kSwifftInputSize;
using simd::SlicedBlocks;

constexpr size_t kBlockSize = 64;
constexpr size_t kLanes = SlicedBlocks::kCount;
// A mask or a component is a stream of two blocks.
constexpr size_t kInputsPerRun = kLanes * kBlockSize / kSwifftInputSize;

// The L-tree's first level pairs up only enough images to leave a power of two.
constexpr int kLTreeLevels = 9;
constexpr size_t kLTreeWidth = 256;
constexpr size_t kFirstPairs = kComponents - kLTreeWidth;

constexpr auto kCounting = [] {
  std::array<uint32_t, kComponents> numbers = {};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

// Sixteen ChaCha20 states (RFC 8439, section 2.3), and room for their output. Set a run up
// well ahead, since the kernel's wide loads would stall on narrow stores just before.
class Streams {
 public:
  // Lane i gets block `first_block + i` of one stream.
  void Start(View key, Address address, uint32_t first_block = 0) {
    constexpr uint32_t kSigma[] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    LK_CHECK(key.size() == kSeedSize);
    for (int w = 0; w < 4; ++w) Fill(w, kSigma[w]);
    for (int w = 0; w < 8; ++w) Fill(kKeyWord + w, WordOf(key, w));
    Seek(first_block);
    Fill(kNonceWord,
         static_cast<uint32_t>(address.use) | address.height << 8 | address.level << 16);
    Fill(kNonceWord + 1, address.a);
    Fill(kNonceWord + 2, address.b);
  }
  void Seek(uint32_t first_block) {
    for (uint32_t i = 0; i < kLanes; ++i) states_.words[kCounterWord][i] = first_block + i;
  }

  // These make lanes 2i and 2i + 1 a stream of their own.
  void SetInputB(size_t i, uint32_t b) {
    for (uint32_t block = 0; block < 2; ++block) {
      states_.words[kCounterWord][2 * i + block] = block;
      states_.words[kNonceWord + 2][2 * i + block] = b;
    }
  }
  void SetInputKey(size_t i, View key) {
    for (int w = 0; w < 8; ++w) std::fill_n(states_.words[kKeyWord + w] + 2 * i, 2, WordOf(key, w));
  }

  // Each result lasts until the next run.
  const SlicedBlocks& RunSliced(const Kernels& kernels) {
    kernels.chacha.blocks(states_, &sliced_);
    return sliced_;
  }
  Out Run(const Kernels& kernels) {
    kernels.chacha.unslice(RunSliced(kernels), bytes_.data());
    return bytes_;
  }

  void RunForEachB(const Kernels& kernels, merkle::Indices bs, SlicedBlocks* out) {
    kernels.chacha.series(&states_, bs.data(), bs.size(), out);
  }

 private:
  static constexpr int kKeyWord = 4;
  static constexpr int kCounterWord = 12;
  static constexpr int kNonceWord = 13;

  static uint32_t WordOf(View key, int w) {
    uint32_t word;
    std::memcpy(&word, key.data() + 4 * w, sizeof word);
    return word;
  }
  void Fill(int w, uint32_t value) { std::ranges::fill(states_.words[w], value); }

  SlicedBlocks states_;
  SlicedBlocks sliced_;
  std::array<uint8_t, kLanes * kBlockSize> bytes_;
};

void XorInto(uint8_t* __restrict mask, const uint8_t* __restrict pair) {
#pragma GCC unroll 8
  for (size_t i = 0; i < kSwifftInputSize; ++i) mask[i] ^= pair[i];
}

void CutToBytes(const uint16_t* __restrict values, uint8_t* __restrict node) {
#pragma GCC unroll 4
  for (size_t i = 0; i < kNodeSize; ++i) node[i] = static_cast<uint8_t>(values[i]);
}

}  // namespace

void Stream(const Kernels& kernels, View key, Address address, Out out) {
  Scratch<Streams> streams;
  streams->Start(key, address);
  for (size_t done = 0; done < out.size(); done += kLanes * kBlockSize) {
    streams->Seek(done / kBlockSize);
    const size_t size = std::min(kLanes * kBlockSize, out.size() - done);
    Copy(streams->Run(kernels).first(size), out.subspan(done, size));
  }
  WipeStack();
}

void Compress(const Kernels& kernels, const SlicedBlocks& key, View in, Out out) {
  const size_t count = out.size() / kNodeSize;
  LK_CHECK(count <= kInputsPerRun && in.size() == count * kSwifftInputSize);
  alignas(32) uint16_t values[kInputsPerRun][kNodeSize];
  kernels.swifft.evaluate(key, in.data(), count, values[0]);
  for (size_t i = 0; i < count; ++i) CutToBytes(values[i], &out[i * kNodeSize]);
}

Subset::Subset(View digest) {
  static const auto* const code =
      new ConstantSumEncoding(2, kComponents, ConstantSumEncoding::Words::kLittleEndian);
  LK_CHECK(digest.size() == kDigestSize);
  std::array<uint8_t, kComponents> digits;
  code->Encode(digest, digits);
  size_t ones = 0;
  for (uint32_t j = 0; j < kComponents; ones += digits[j++]) {
    uint32_t* const places[2] = {opened.data() + (j - ones), closed.data() + ones};
    *places[digits[j]] = j;
  }
}

void PublicHasher::Images(uint32_t leaf, merkle::Indices components, Rows seeds,
                          OutRows out) const {
  LK_CHECK(seeds.width() == kSeedSize);
  Streams keys;
  keys.Start(pub_seed_, {Use::kSwifftKey, height_, 0, leaf, 0});
  const SlicedBlocks& key = keys.RunSliced(kernels_);

  Scratch<Streams> streams;
  streams->Start(seeds[0], {Use::kComponent, height_, 0, leaf, 0});
  const auto set_up = [&](size_t first) {
    for (size_t i = 0; i < kInputsPerRun && first + i < components.size(); ++i) {
      streams->SetInputKey(i, seeds[first + i]);
      streams->SetInputB(i, components[first + i]);
    }
  };
  set_up(0);
  for (size_t first = 0; first < components.size(); first += kInputsPerRun) {
    const size_t count = std::min(kInputsPerRun, components.size() - first);
    const View inputs = streams->Run(kernels_).first(count * kSwifftInputSize);
    set_up(first + count);
    Compress(kernels_, key, inputs, out.Slice(first, count).bytes());
  }
  WipeStack();
  Declassify(out.bytes());  // Images are the one-time public key.
}

void PublicHasher::Nodes(int level, uint32_t a, merkle::Indices positions, Rows pairs,
                         OutRows out) const {
  LK_CHECK(pairs.width() == kSwifftInputSize);
  Streams key_streams;
  Streams masks;
  key_streams.Start(pub_seed_, {Use::kSwifftKey, height_, level, a, 0});
  masks.Start(pub_seed_, {Use::kMask, height_, level, a, 0});
  for (size_t first = 0; first < positions.size(); first += kInputsPerRun) {
    const size_t count = std::min(kInputsPerRun, positions.size() - first);
    for (size_t i = 0; i < count; ++i) masks.SetInputB(i, positions[first + i]);
    SlicedBlocks keys[kInputsPerRun];
    key_streams.RunForEachB(kernels_, positions.subspan(first, count), keys);
    const OutRows inputs(masks.Run(kernels_), kSwifftInputSize);
    for (size_t i = 0; i < count; ++i) XorInto(inputs[i].data(), pairs[first + i].data());
    for (size_t i = 0; i < count; ++i) Compress(kernels_, keys[i], inputs[i], out[first + i]);
  }
}

void PublicHasher::LTree(uint32_t leaf, OutRows images, Out out) const {
  const auto halve = [&](int level, OutRows nodes, size_t count) {
    Nodes(level, leaf, std::span(kCounting).first(count), Rows(nodes.data(), 2 * kNodeSize, count),
          nodes.Slice(0, count));
  };
  // The first level's results move up against the images that it leaves alone.
  const OutRows nodes = images.Slice(kFirstPairs, kLTreeWidth);
  halve(1, images, kFirstPairs);
  Copy(images.Slice(0, kFirstPairs).bytes(), nodes.Slice(0, kFirstPairs).bytes());
  for (int level = 2; level <= kLTreeLevels; ++level) {
    halve(level, nodes, kLTreeWidth >> (level - 1));
  }
  Copy(nodes[0], out);
}

void PublicHasher::Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const {
  Nodes(kLTreeLevels + level, 0, indices, pairs, out);
}

SecretHasher::SecretHasher(const Kernels& kernels, int height, View secret)
    : kernels_(kernels),
      height_(height),
      sk_seed_(secret.first(kSeedSize)),
      public_(kernels, height, secret.last(kSeedSize)) {
  Declassify(secret.last(kSeedSize));  // PUB_SEED is part of the public key.
}

void SecretHasher::Randomiser(uint32_t leaf, Out out) const {
  Stream(kernels_, sk_seed_, {Use::kRandomiser, height_, 0, leaf, 0}, out);
}

void SecretHasher::ComponentSeeds(uint32_t leaf, Out out) const {
  Scratch<std::array<uint8_t, kSeedSize>> leaf_seed;
  Stream(kernels_, sk_seed_, {Use::kLeafSeed, height_, 0, leaf, 0}, *leaf_seed);
  Stream(kernels_, *leaf_seed, {Use::kComponentSeeds, height_, 0, leaf, 0}, out);
}

void SecretHasher::Leaves(merkle::Indices indices, OutRows out) const {
  Scratch<std::array<uint8_t, kComponents * kSeedSize>> seeds;
  std::array<uint8_t, kComponents * kNodeSize> images;
  for (size_t i = 0; i < indices.size(); ++i) {
    ComponentSeeds(indices[i], *seeds);
    public_.Images(indices[i], kCounting, Rows(*seeds, kSeedSize), OutRows(images, kNodeSize));
    public_.LTree(indices[i], OutRows(images, kNodeSize), out[i]);
  }
}

}  // namespace leafkeep::k2sn
