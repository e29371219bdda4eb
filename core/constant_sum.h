// The constant-sum code of Zhang, Cui and Yu, "Revisiting the Constant-Sum Winternitz One-Time
// Signature with Applications to SPHINCS+ and XMSS" (CRYPTO 2023).

#ifndef LEAFKEEP_CORE_CONSTANT_SUM_H_
#define LEAFKEEP_CORE_CONSTANT_SUM_H_

#include <cstdint>
#include <mutex>

#include "core/bytes.h"
#include "core/encoding.h"

namespace leafkeep {

// The codewords are the lists of `chains` digits below w whose sum is half the largest possible,
// rounded down. A digest is a rank among them in lexicographic order.
//
// With w = 2, the places of the zeros are the subset of that rank, also in lexicographic order.
//
// Construction is free. The first use builds a table of up to a few megabytes, which all objects
// with the same w and length share until the program ends. Not constant-time: digests are public.
class ConstantSumEncoding final : public Encoding {
 public:
  // A digest is a run of 64-bit words, the least significant first. This is the order within each.
  enum class Words : uint8_t { kBigEndian, kLittleEndian };

  ConstantSumEncoding(int w, size_t chains, Words words = Words::kBigEndian)
      : w_(w), chains_(static_cast<int>(chains)), words_(words) {}

  int w() const override { return w_; }
  size_t chains() const override { return chains_; }
  int sum() const { return chains_ * (w_ - 1) / 2; }

  // Aborts on a rank that has no codeword.
  void Encode(View digest, Out digits) const override;

 private:
  class Table;
  const Table& table() const;

  int w_;
  int chains_;
  Words words_;
  mutable std::once_flag table_once_;
  mutable const Table* table_ = nullptr;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_CONSTANT_SUM_H_
