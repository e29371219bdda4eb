// Block hashes, for one message or for many of the same length at once.

#ifndef LEAFKEEP_CORE_HASH_HASH_H_
#define LEAFKEEP_CORE_HASH_HASH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <string_view>

#include "core/algorithm.h"
#include "core/bytes.h"
#include "core/simd/hash_kernel.h"

namespace leafkeep {

inline constexpr size_t kMaxDigestSize = 64;
inline constexpr size_t kMaxBlockSize = 256;
inline constexpr size_t kMaxPaddingSize = 256;

// A hash that has read a prefix of any length. Keep that of a secret prefix in a Scratch.
struct Midstate {
  std::array<uint64_t, 25> state;              // After the prefix's whole blocks.
  uint64_t size;                               // Of the prefix.
  std::array<uint8_t, kMaxBlockSize> pending;  // Its last (size mod block size) bytes.
};

// A hash function, apart from its kernel.
struct HashSpec {
  size_t block_size;
  size_t digest_size;
  void (*init)(void* state);  // Finds the state zeroed.
  // Writes what follows a message of `size` bytes, up to a block border, and returns its length.
  size_t (*pad)(uint64_t size, uint8_t* padding);
};

// A small value that is cheap to copy, and thread-safe. Each digest is cut to the room given for
// it, which is at most digest_size().
class Hash {
 public:
  // Both arguments must be static.
  Hash(const HashSpec& spec, const simd::HashKernel& kernel) : spec_(&spec), kernel_(&kernel) {}

  size_t block_size() const { return spec_->block_size; }
  size_t digest_size() const { return spec_->digest_size; }
  std::string_view kernel() const { return kernel_->name; }

  void Digest(std::initializer_list<View> parts, Out out) const;

  Midstate Absorb(std::initializer_list<View> parts) const;
  void Update(Midstate& midstate, View piece) const;
  void Finish(const Midstate& midstate, Out out) const;

  // Yields the first `size` bytes of the hash of `prefix` and the pieces.
  std::unique_ptr<Digester> NewDigester(std::initializer_list<View> prefix, size_t size) const;

  // out[i] = H(prefix || in[i]), with a width that is a multiple of 8. It copies the rows into a
  // HashBatch; a caller that builds them anyway should build them there.
  void Batch(const Midstate& prefix, Rows in, OutRows out) const;

 private:
  friend class HashBatch;

  const HashSpec* spec_;
  const simd::HashKernel* kernel_;
};

// StoreBe in one instruction, for the words of an address.
inline void StoreWord(uint32_t value, uint8_t* to) {
  value = __builtin_bswap32(value);
  std::memcpy(to, &value, sizeof value);
}

// The same field of each row in a run. Does not own them.
struct Column {
  Column(uint8_t* data, size_t stride, size_t width) : data(data), stride(stride), width(width) {}
  // NOLINTNEXTLINE(google-explicit-constructor): whole rows are a column.
  Column(OutRows rows) : Column(rows.data(), rows.width(), rows.width()) {}

  Out operator[](size_t i) const { return {data + i * stride, width}; }

  uint8_t* data;
  size_t stride;
  size_t width;
};

// Messages of one length behind one prefix, kept padded so that a kernel reads them where they
// lie. Callers change only the bytes that differ from run to run, and can direct digests into the
// rows of this or another batch: a chain step then copies nothing. Wiped when destroyed.
class HashBatch {
 public:
  // Makes `count` rows of `width` bytes, each `start` and then zeros. `prefix` must outlive this.
  HashBatch(const Hash& hash, const Midstate& prefix, size_t width, size_t count, View start = {});
  HashBatch(const Hash&, Midstate&&, size_t, size_t, View = {}) = delete;
  HashBatch(const HashBatch&) = delete;
  HashBatch& operator=(const HashBatch&) = delete;
  ~HashBatch();

  size_t lanes() const { return hash_.kernel_->lanes; }

  Out operator[](size_t i) { return Field(0, width_)[i]; }
  Column Field(size_t offset, size_t width) {
    LK_CHECK(offset + width <= width_);
    return {rows_ + lead_ + offset, stride_, width};
  }

  // out[i] = H(prefix || row i) for the first `count` rows. Its width is a multiple of 8.
  void Run(size_t count, Column out) const {
    LK_CHECK(count <= count_ && out.width % 8 == 0 && out.width <= hash_.digest_size());
    hash_.kernel_->finish(state_, {rows_, stride_, out.data, out.stride, out.width, count, lead_,
                                   stride_ - lead_ - width_});
  }
  void Run(OutRows out) const { Run(out.count(), out); }

 private:
  Hash hash_;
  const void* state_;
  size_t lead_;  // Each row is the prefix's pending bytes, the message and the padding.
  size_t width_;
  size_t stride_;
  size_t count_;
  uint8_t* rows_;  // In one of these two. The few rows of a step up a path need no allocation.
  alignas(16) std::array<uint8_t, 512> few_;
  std::unique_ptr<uint8_t[]> many_;
};

// Kernels spill their state to the stack. Call this once after a run of hashes of secrets.
void WipeStack();

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_HASH_HASH_H_
