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
using Number = std::array<Limb, kMaxLimbs + 1>;

bool Less(const Limb* a, const Limb* b, size_t limbs) {
  size_t i = limbs - 1;
  while (i > 0 && a[i] == b[i]) --i;
  return a[i] < b[i];
}

// a += plus - minus, modulo 2^(64 limbs).
inline void AddDifference(Limb* a, const Limb* plus, const Limb* minus, size_t limbs) {
  __int128_t carry = 0;
  for (size_t i = 0; i < limbs; ++i, carry >>= 64) {
    carry += __int128_t{a[i]} + plus[i] - minus[i];
    a[i] = static_cast<Limb>(carry);
  }
}

// A rough value: the 32 bits from bit `shift` on.
uint32_t RoughValue(const Number& number, size_t shift) {
  const __uint128_t two = __uint128_t{number[shift / 64 + 1]} << 64 | number[shift / 64];
  return static_cast<uint32_t>(two >> shift % 64);
}

// How many lists of some length have a sum of at most s, for each s. This is the running total of
// the paper's D, so that a digit is found by a search, and not by one subtraction for each unit.
class Totals {
 public:
  // `values` start at s = 0. Below that there are `margin` zeros.
  Totals(const std::vector<Number>& values, int margin) : margin_(margin), rough_(margin) {
    const Number& largest = values.back();
    while (largest[limbs_ - 1] == 0) --limbs_;
    const size_t bits = 64 * limbs_ - std::countl_zero(largest[limbs_ - 1]);
    shift_ = bits - std::min<size_t>(bits, 32);
    exact_.resize(margin * limbs_);
    for (const Number& value : values) {
      exact_.insert(exact_.end(), value.begin(), value.begin() + static_cast<ptrdiff_t>(limbs_));
      rough_.push_back(RoughValue(value, shift_));
    }
  }

  size_t limbs() const { return limbs_; }
  const Limb* operator[](int s) const { return &exact_[(margin_ + s) * limbs_]; }

  // The least s whose total is `target` or more. It must be one of the w that end at `most`.
  int Find(const Number& target, int most, int w) const {
    const uint32_t wanted = RoughValue(target, shift_);
    const uint32_t* const rough = &rough_[margin_];
    int s = most;
    // Without branches, since no processor can predict a digit.
#pragma GCC novector  // Adding the lanes up would take longer.
#pragma GCC unroll 4
    for (int j = 1; j < w; ++j) s -= rough[most - j] > wanted ? 1 : 0;
    while (rough[s - 1] == wanted && !Less((*this)[s - 1], target.data(), limbs_)) --s;
    return s;
  }

 private:
  int margin_;
  size_t limbs_ = kMaxLimbs;
  size_t shift_;
  std::vector<Limb> exact_;
  std::vector<uint32_t> rough_;
};

}  // namespace

// The totals for each length below the number of chains, or with w = 2 the counts themselves.
class ConstantSumEncoding::Table {
 public:
  Table(int w, int chains, int sum) : sums_(sum + 1), limbs_(chains / 64 + 1) {
    std::vector<Number> totals(sums_, Number{1});  // Of the empty list.
    for (int length = 0; length < chains; ++length) {
      LK_CHECK(totals.back()[kMaxLimbs] == 0);
      if (w == 2) {
        AddCounts(totals);
      } else {
        rows_.emplace_back(totals, w);
      }
      // A longer list with the sum s is a digit, and then a list with one of the w sums up to s.
      const std::vector<Number> shorter = totals;
      Number total{};
      for (int s = 0; s <= sum; ++s) {
        AddDifference(total.data(), shorter[s].data(), (s < w ? kZero : shorter[s - w]).data(),
                      total.size());
        totals[s] = total;
      }
    }
  }

  const Totals& operator[](int length) const { return rows_[length]; }

  // A bit takes one comparison, and only a one takes a subtraction, so a search would gain nothing.
  void EncodeBits(Number rank, int left, Out bits) const {
    size_t length = bits.size();
    for (uint8_t& bit : bits) {
      const size_t limbs = length / 64 + 1;
      const Limb* const with_zero = &counts_[(--length * sums_ + left) * limbs_];
      bit = Less(rank.data(), with_zero, limbs) ? 0 : 1;
      if (bit == 0) continue;
      AddDifference(rank.data(), kZero.data(), with_zero, limbs);
      LK_CHECK(left-- > 0);
    }
    LK_CHECK(rank == kZero);
  }

 private:
  static constexpr Number kZero = {};

  void AddCounts(const std::vector<Number>& totals) {
    for (size_t s = 0; s < sums_; ++s) {
      Number count{};
      AddDifference(count.data(), totals[s].data(), (s == 0 ? kZero : totals[s - 1]).data(),
                    limbs_);
      counts_.insert(counts_.end(), count.begin(), count.begin() + static_cast<ptrdiff_t>(limbs_));
    }
  }

  size_t sums_;
  size_t limbs_;  // Of each count.
  std::vector<Totals> rows_;
  std::vector<Limb> counts_;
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

// Algorithm 1 of the paper. Codewords that start with a smaller digit have a larger sum in their
// other digits, so `target` counts the codewords from the last one back, starting at 1.
void ConstantSumEncoding::Encode(View digest, Out digits) const {
  static_assert(std::endian::native == std::endian::little);
  Number rank{};
  LK_CHECK(digest.size() % sizeof(Limb) == 0 && digest.size() <= sizeof rank);
  LK_CHECK(std::cmp_equal(digits.size(), chains_));
  std::memcpy(rank.data(), digest.data(), digest.size());
  if (words_ == Words::kBigEndian) {
    for (Limb& limb : rank) limb = __builtin_bswap64(limb);
  }

  const Table& totals = table();
  if (w_ == 2) return totals.EncodeBits(rank, sum(), digits);
  int left = sum();
  int length = chains_ - 1;
  const size_t limbs = totals[length].limbs();
  Number target{};
  Number all{};
  std::copy_n(totals[length][left], limbs, all.begin());
  LK_CHECK(Less(rank.data(), all.data(), all.size()));
  AddDifference(target.data(), all.data(), rank.data(), limbs);
  LK_CHECK(Less(totals[length][left - w_], target.data(), limbs));

  for (uint8_t& digit : digits.first(length)) {
    const int rest = totals[length].Find(target, left, w_);
    digit = static_cast<uint8_t>(left - rest);
    left = rest;
    const Totals& shorter = totals[--length];
    AddDifference(target.data(), shorter[left - w_], totals[length + 1][left - 1], shorter.limbs());
  }
  digits.back() = static_cast<uint8_t>(left);
}

}  // namespace leafkeep
