// How a digest picks a position in each Winternitz chain.

#ifndef LEAFKEEP_CORE_ENCODING_H_
#define LEAFKEEP_CORE_ENCODING_H_

#include <cstddef>

#include "core/bytes.h"

namespace leafkeep {

// No codeword is at or below another in every digit, so no signature can be walked on to a second
// one. Digests are public. Thread-safe.
class Encoding {
 public:
  virtual ~Encoding() = default;

  // The values in a chain: 2 to 256, and not always a power of two.
  virtual int w() const = 0;
  virtual size_t chains() const = 0;
  // Writes chains() digits below w().
  virtual void Encode(View digest, Out digits) const = 0;
};

// The digest in base w, high digits first, and then the sum of (w - 1 - digit) in as few digits as
// always hold it. The left shifts of RFC 8391, RFC 8554 and FIPS 205 all come to this.
class ChecksumEncoding final : public Encoding {
 public:
  // For digests of n bytes; w is 2, 4, 16 or 256.
  ChecksumEncoding(size_t n, int w);

  int w() const override { return 1 << bits_; }
  size_t chains() const override { return digest_digits_ + checksum_digits_; }
  void Encode(View digest, Out digits) const override;

 private:
  int bits_;
  size_t digest_digits_;
  size_t checksum_digits_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_ENCODING_H_
