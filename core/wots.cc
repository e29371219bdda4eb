#include "core/wots.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "core/secret.h"

namespace leafkeep::wots {
namespace {

// Both fill the widest kernel, and keep a walk within the first-level cache.
constexpr size_t kLeavesAtOnce = 16;
constexpr size_t kChainsAtOnce = 64;

// A value is a few words long, so a call of memmove would cost more than the copy.
inline void CopyValue(View from, Out to) {
  const size_t n = to.size();
  if (n < 16 || n > 32) return Copy(from, to);
  LK_CHECK(from.size() == n);
  std::memcpy(to.data(), from.data(), 16);
  std::memcpy(to.data() + n - 16, from.data() + n - 16, 16);
}

enum class Half : uint8_t { kUpToDigit, kFromDigit };

// One half of each chain of a one-time key, longest first (a counting sort).
std::vector<Chain> Split(const Encoding& encoding, uint32_t leaf, View digest, Half half) {
  Bytes digits(encoding.chains());
  encoding.Encode(digest, digits);
  const int last = encoding.w() - 1;
  const auto steps = [&](uint8_t digit) {
    return static_cast<uint8_t>(half == Half::kUpToDigit ? digit : last - digit);
  };

  std::array<uint16_t, 256> place;
  std::fill_n(place.begin(), encoding.w(), 0);
  for (const uint8_t digit : digits) ++place[steps(digit)];
  uint16_t longer = 0;
  for (int length = last; length >= 0; --length) longer += std::exchange(place[length], longer);

  std::vector<Chain> chains(digits.size());
  for (size_t i = 0; i < digits.size(); ++i) {
    const uint8_t from = half == Half::kUpToDigit ? 0 : digits[i];
    chains[place[steps(digits[i])]++] = {leaf, static_cast<uint16_t>(i), from, steps(digits[i])};
  }
  return chains;
}

// As many whole vectors as the chains can keep full for as long as the longest of them takes.
size_t RowsToKeepFull(Chains chains, size_t lanes) {
  size_t steps = 0;
  for (const Chain& chain : chains) steps += chain.steps;
  return std::max<size_t>(1, steps / chains.front().steps / lanes) * lanes;
}

// Walks `active` chains at once. One that ends gives its row to one that waits, or else to the last
// that walks. Each chain has a step or more.
void WalkInRelays(HashBatch& batch, Column position, Column value, Chains chains, size_t active,
                  OutRows values) {
  std::vector<const Chain*> owners(chains.size());
  for (size_t i = 0; i < chains.size(); ++i) {
    owners[i] = &chains[i];
    position[i][0] = chains[i].from;
  }
  for (size_t waiting = active; active > 0;) {
    batch.Run(active, value);
    for (size_t i = active; i-- > 0;) {
      if (++position[i][0] < owners[i]->from + owners[i]->steps) continue;
      CopyValue(value[i], values[owners[i] - chains.data()]);
      const size_t heir = waiting < chains.size() ? waiting++ : --active;
      Copy(batch[heir], batch[i]);
      owners[i] = owners[heir];
    }
  }
}

}  // namespace

void Leaves(const Encoding& encoding, const ChainHasher& hasher, Starts starts,
            merkle::Indices leaves, OutRows out) {
  const size_t n = out.width();
  const size_t len = encoding.chains();
  const auto steps = static_cast<uint8_t>(encoding.w() - 1);
  std::vector<Chain> chains(std::min(kLeavesAtOnce, leaves.size()) * len);
  Bytes ends(chains.size() * n);  // Each secret in here is replaced by the end of its chain.

  for (size_t first = 0; first < leaves.size(); first += kLeavesAtOnce) {
    const size_t count = std::min(kLeavesAtOnce, leaves.size() - first);
    size_t total = 0;
    for (const uint32_t leaf : leaves.subspan(first, count)) {
      for (size_t i = 0; i < len; ++i) chains[total++] = {leaf, static_cast<uint16_t>(i), 0, steps};
    }
    for (size_t done = 0; done < total; done += kChainsAtOnce) {
      const Chains some = Chains(chains).subspan(done, std::min(kChainsAtOnce, total - done));
      const OutRows values = OutRows(ends, n).Slice(done, some.size());
      starts(some, values);
      hasher.Walk(some, values);
    }
    Declassify(ends);  // The ends of the chains are the one-time public key.
    hasher.Compress(leaves.subspan(first, count), Rows(ends.data(), len * n, count),
                    out.Slice(first, count));
  }
  WipeStack();
}

void Sign(const Encoding& encoding, const ChainHasher& hasher, Starts starts, uint32_t leaf,
          View digest, OutRows signature) {
  LK_CHECK(signature.count() == encoding.chains());
  const std::vector<Chain> chains = Split(encoding, leaf, digest, Half::kUpToDigit);
  Bytes sorted(signature.bytes().size());
  const OutRows values(sorted, signature.width());
  starts(chains, values);
  hasher.Walk(chains, values);
  Declassify(sorted);  // These values are the signature.
  for (size_t i = 0; i < chains.size(); ++i) CopyValue(values[i], signature[chains[i].index]);
  Wipe(sorted);  // The caller may yet withhold it.
  WipeStack();
}

void RecoverLeaf(const Encoding& encoding, const ChainHasher& hasher, uint32_t leaf, View digest,
                 Rows signature, Out out) {
  const size_t len = encoding.chains();
  LK_CHECK(signature.count() == len);
  const std::vector<Chain> chains = Split(encoding, leaf, digest, Half::kFromDigit);
  Bytes buffer(2 * signature.bytes().size());
  const OutRows values = OutRows(buffer, signature.width()).Slice(0, len);
  const OutRows ends = OutRows(buffer, signature.width()).Slice(len, len);
  for (size_t i = 0; i < len; ++i) CopyValue(signature[chains[i].index], values[i]);
  hasher.Walk(chains, values);
  for (size_t i = 0; i < len; ++i) CopyValue(values[i], ends[chains[i].index]);
  hasher.Compress({&leaf, 1}, Rows(ends.bytes(), ends.bytes().size()), OutRows(out, out.size()));
}

void WalkUnmasked(HashBatch& batch, Chains chains, OutRows values) {
  const size_t n = values.width();
  const size_t address_size = batch[0].size() - n;
  const Column position = batch.Field(address_size - 1, 1);
  const Column value = batch.Field(address_size, n);
  while (!chains.empty() && chains.back().steps == 0) chains = chains.first(chains.size() - 1);
  for (size_t i = 0; i < chains.size(); ++i) CopyValue(values[i], value[i]);
  if (const size_t lanes = batch.lanes(); lanes != 0 && chains.size() > lanes) {
    return WalkInRelays(batch, position, value, chains, RowsToKeepFull(chains, lanes), values);
  }
  ForEachStep(chains, [=, &batch](int done, size_t active) {
    for (size_t i = 0; i < active; ++i) position[i][0] = chains[i].from + done;
    batch.Run(active, value);
  });
  for (size_t i = 0; i < chains.size(); ++i) CopyValue(value[i], values[i]);
}

}  // namespace leafkeep::wots
