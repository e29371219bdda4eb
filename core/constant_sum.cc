#include "core/constant_sum.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "core/mutex.h"

namespace leafkeep {
namespace {

// Numbers are runs of limbs, the least significant first.
using Limb = uint64_t;
constexpr size_t kMaxLimbs = 9;  // For the codewords of a 512-bit digest.

bool Less(const Limb* a, const Limb* b, size_t limbs) {
  size_t i = limbs - 1;
  while (i > 0 && a[i] == b[i]) --i;
  return a[i] < b[i];
}

// a += b, where the sum fits.
void Add(Limb* a, const Limb* b, size_t limbs) {
  __uint128_t carry = 0;
  for (size_t i = 0; i < limbs; ++i, carry >>= 64) {
    carry += __uint128_t{a[i]} + b[i];
    a[i] = static_cast<Limb>(carry);
  }
}

// a -= b, where a >= b.
void Subtract(Limb* a, const Limb* b, size_t limbs) {
  Limb borrow = 0;
  for (size_t i = 0; i < limbs; ++i) {
    const __uint128_t difference = __uint128_t{a[i]} - b[i] - borrow;
    a[i] = static_cast<Limb>(difference);
    borrow = static_cast<Limb>(difference >> 127);
  }
}

}  // namespace

// The paper's D: how many lists of `length` digits have a given sum.
class ConstantSumEncoding::Table {
 public:
  Table(int w, int chains, int sum) : rows_(chains + 1) {
    for (int length = 0; length <= chains; ++length) {
      // A row is as wide as w^(length + 1), which bounds the ranks that it is compared with.
      Row& row = rows_[length];
      row.limbs = (length + 1) * std::bit_width(w - 1U) / 64 + 1;
      LK_CHECK(row.limbs <= kMaxLimbs);
      row.counts.resize((sum + 1) * row.limbs);
    }
    rows_[0].counts[0] = 1;
    for (int length = 1; length <= chains; ++length) {
      // The sum of the w entries above that end at s. It is at most w^(length - 1).
      std::array<Limb, kMaxLimbs> window{};
      for (int s = 0; s <= sum; ++s) {
        if (s >= w) Subtract(window.data(), Count(length - 1, s - w), limbs(length - 1));
        Add(window.data(), Count(length - 1, s), limbs(length - 1));
        std::copy_n(window.begin(), limbs(length), &rows_[length].counts[s * limbs(length)]);
      }
    }
  }

  size_t limbs(int length) const { return rows_[length].limbs; }
  const Limb* Count(int length, int sum) const {
    return &rows_[length].counts[sum * limbs(length)];
  }

 private:
  struct Row {
    size_t limbs;
    std::vector<Limb> counts;
  };
  std::vector<Row> rows_;
};

const ConstantSumEncoding::Table& ConstantSumEncoding::table() const {
  std::call_once(table_once_, [this] {
    static Mutex mutex;  // Guards `tables`.
    static auto& tables = *new std::map<std::pair<int, int>, Table>;
    const MutexLock lock(mutex);
    table_ = &tables.try_emplace({w_, chains_}, w_, chains_, sum()).first->second;
  });
  return *table_;
}

// Algorithm 1 of the paper.
void ConstantSumEncoding::Encode(View digest, Out digits) const {
  static_assert(std::endian::native == std::endian::little);
  std::array<Limb, kMaxLimbs> rank{};
  LK_CHECK(digest.size() % sizeof(Limb) == 0 && digest.size() <= sizeof rank);
  LK_CHECK(std::cmp_equal(digits.size(), chains_));
  std::memcpy(rank.data(), digest.data(), digest.size());
  if (words_ == Words::kBigEndian) {
    for (Limb& limb : rank) limb = __builtin_bswap64(limb);
  }

  const Table& d = table();
  int left = sum();
  int length = chains_;
  LK_CHECK(digest.size() <= sizeof(Limb) * d.limbs(length));
  LK_CHECK(Less(rank.data(), d.Count(length, left), d.limbs(length)));
  for (uint8_t& digit : digits) {
    // Pass over the codewords that go on with a 0, then those with a 1, and so on.
    const size_t limbs = d.limbs(--length);
    int passed = 0;
    for (const Limb* count = d.Count(length, left); !Less(rank.data(), count, limbs);
         count -= limbs, ++passed) {
      Subtract(rank.data(), count, limbs);
    }
    digit = static_cast<uint8_t>(passed);
    left -= passed;
  }
}

}  // namespace leafkeep
