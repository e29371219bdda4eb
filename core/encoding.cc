#include "core/encoding.h"

#include <bit>

namespace leafkeep {

ChecksumEncoding::ChecksumEncoding(size_t n, int w)
    : bits_(std::countr_zero(static_cast<unsigned>(w))) {
  LK_CHECK(w == 2 || w == 4 || w == 16 || w == 256);
  digest_digits_ = 8 * n / bits_;
  checksum_digits_ = (std::bit_width(digest_digits_ * (w - 1)) + bits_ - 1) / bits_;
}

void ChecksumEncoding::Encode(View digest, Out digits) const {
  LK_CHECK(8 * digest.size() == digest_digits_ * bits_ && digits.size() == chains());
  const unsigned top = w() - 1;
  unsigned checksum = 0;
  size_t next = 0;
  for (const uint8_t byte : digest) {
    for (int shift = 8 - bits_; shift >= 0; shift -= bits_) {
      const unsigned digit = byte >> shift & top;
      digits[next++] = digit;
      checksum += top - digit;
    }
  }
  for (size_t i = digits.size(); i-- > next; checksum >>= bits_) digits[i] = checksum & top;
}

}  // namespace leafkeep
