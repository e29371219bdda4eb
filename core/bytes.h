// Byte strings, runs of equal-length byte strings, and bounds-checked access to both.

#ifndef LEAFKEEP_CORE_BYTES_H_
#define LEAFKEEP_CORE_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/status.h"

namespace leafkeep {

using Bytes = std::vector<uint8_t>;
using View = std::span<const uint8_t>;
using Out = std::span<uint8_t>;

inline View AsView(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline std::string_view AsText(View bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline Bytes ToBytes(View bytes) { return {bytes.begin(), bytes.end()}; }

// For public bytes. Secrets are compared with ConstantTimeEqual.
inline bool Equal(View a, View b) { return AsText(a) == AsText(b); }

inline void Copy(View from, Out to) {
  LK_CHECK(from.size() == to.size());
  if (!to.empty()) std::memmove(to.data(), from.data(), to.size());
}

Bytes Concat(std::initializer_list<View> parts);
std::string ToHex(View bytes);
std::optional<Bytes> FromHex(std::string_view hex);

// Big-endian integers of any width. Bytes above the lowest eight are zero.
constexpr uint64_t LoadBe(View bytes) {
  uint64_t value = 0;
  for (const uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}
constexpr void StoreBe(uint64_t value, Out out) {
  for (size_t i = out.size(); i-- > 0; value >>= 8) out[i] = static_cast<uint8_t>(value);
}

// `count` strings of `width` bytes each, back to back. Does not own them.
template <typename Byte>
class BasicRows {
 public:
  BasicRows(std::span<Byte> bytes, size_t width)
      : data_(bytes.data()), width_(width), count_(bytes.size() / width) {
    LK_CHECK(count_ * width == bytes.size());
  }
  BasicRows(Byte* data, size_t width, size_t count) : data_(data), width_(width), count_(count) {}
  // NOLINTNEXTLINE(google-explicit-constructor): writable rows are readable, as with spans.
  operator BasicRows<const Byte>() const { return {data_, width_, count_}; }

  Byte* data() const { return data_; }
  size_t width() const { return width_; }
  size_t count() const { return count_; }
  std::span<Byte> bytes() const { return {data_, width_ * count_}; }

  std::span<Byte> operator[](size_t i) const {
    LK_CHECK(i < count_);
    return {data_ + i * width_, width_};
  }
  BasicRows Slice(size_t first, size_t count) const {
    LK_CHECK(first <= count_ && count <= count_ - first);
    return {data_ + first * width_, width_, count};
  }

 private:
  Byte* data_;
  size_t width_;
  size_t count_;
};
using Rows = BasicRows<const uint8_t>;
using OutRows = BasicRows<uint8_t>;

// Cuts untrusted bytes into fields. A read past the end yields nothing and clears ok() for good.
class Reader {
 public:
  explicit Reader(View bytes) : rest_(bytes) {}

  View Take(size_t size) {
    ok_ = ok_ && size <= rest_.size();
    if (!ok_) return {};
    const View field = rest_.first(size);
    rest_ = rest_.subspan(size);
    return field;
  }
  uint64_t TakeBe(size_t size) { return LoadBe(Take(size)); }

  View rest() const { return rest_; }
  bool ok() const { return ok_; }
  bool done() const { return ok_ && rest_.empty(); }

 private:
  View rest_;
  bool ok_ = true;
};

// Fills a buffer from the front. Writing past its end is a bug, and aborts.
class Writer {
 public:
  explicit Writer(Out buffer) : rest_(buffer) {}

  // The next `size` bytes, for the caller to fill.
  Out Next(size_t size) {
    LK_CHECK(size <= rest_.size());
    const Out field = rest_.first(size);
    rest_ = rest_.subspan(size);
    return field;
  }
  void Put(View bytes) { Copy(bytes, Next(bytes.size())); }
  void PutBe(uint64_t value, size_t size) { StoreBe(value, Next(size)); }

  bool done() const { return rest_.empty(); }

 private:
  Out rest_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_BYTES_H_
