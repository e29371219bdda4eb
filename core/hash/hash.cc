#include "core/hash/hash.h"

#include <algorithm>
#include <cstring>

#include "core/secret.h"

namespace leafkeep {
namespace {

class HashDigester final : public Digester {
 public:
  HashDigester(Hash hash, std::initializer_list<View> prefix, size_t size)
      : hash_(hash), size_(size) {
    *midstate_ = hash.Absorb(prefix);
  }

  void Update(View piece) override { hash_.Update(*midstate_, piece); }
  Bytes Finish() override {
    Bytes digest(size_);
    hash_.Finish(*midstate_, digest);
    return digest;
  }

 private:
  Hash hash_;
  size_t size_;
  Scratch<Midstate> midstate_;
};

}  // namespace

void Hash::Digest(std::initializer_list<View> parts, Out out) const {
  Midstate midstate = Absorb(parts);
  Finish(midstate, out);
  Wipe({reinterpret_cast<uint8_t*>(&midstate), sizeof midstate});
}

Midstate Hash::Absorb(std::initializer_list<View> parts) const {
  Midstate midstate{};
  spec_->init(midstate.state.data());
  for (const View part : parts) Update(midstate, part);
  return midstate;
}

void Hash::Update(Midstate& midstate, View piece) const {
  const size_t block = block_size();
  const size_t held = midstate.size % block;
  midstate.size += piece.size();
  if (held > 0) {
    const size_t taken = std::min(piece.size(), block - held);
    std::ranges::copy(piece.first(taken), midstate.pending.begin() + held);
    if (held + taken < block) return;
    kernel_->absorb(midstate.state.data(), midstate.pending.data(), block);
    piece = piece.subspan(taken);
  }
  const size_t whole = piece.size() - piece.size() % block;
  if (whole > 0) kernel_->absorb(midstate.state.data(), piece.data(), whole);
  std::ranges::copy(piece.subspan(whole), midstate.pending.begin());
}

void Hash::Finish(const Midstate& midstate, Out out) const {
  LK_CHECK(out.size() <= digest_size());
  std::array<uint8_t, kMaxBlockSize + kMaxPaddingSize> row;
  const size_t held = midstate.size % block_size();
  std::memcpy(row.data(), midstate.pending.data(), held);
  const size_t size = held + spec_->pad(midstate.size, row.data() + held);
  kernel_->finish(midstate.state.data(), {row.data(), size, row.data(), 0, digest_size(), 1});
  Copy(View(row).first(out.size()), out);
  Wipe(Out(row).first(std::max(size, digest_size())));
}

std::unique_ptr<Digester> Hash::NewDigester(std::initializer_list<View> prefix, size_t size) const {
  return std::make_unique<HashDigester>(*this, prefix, size);
}

void Hash::Batch(const Midstate& prefix, Rows in, OutRows out) const {
  LK_CHECK(in.count() == out.count());
  HashBatch batch(*this, prefix, in.width(), in.count());
  for (size_t i = 0; i < in.count(); ++i) Copy(in[i], batch[i]);
  batch.Run(out);
}

HashBatch::HashBatch(const Hash& hash, const Midstate& prefix, size_t width, size_t count,
                     View start)
    : hash_(hash),
      state_(prefix.state.data()),
      lead_(prefix.size % hash.block_size()),
      width_(width),
      count_(count) {
  LK_CHECK(start.size() <= width);
  std::array<uint8_t, kMaxPaddingSize> padding;
  const size_t padding_size = hash.spec_->pad(prefix.size + width, padding.data());
  stride_ = lead_ + width + padding_size;
  const size_t size = stride_ * count;
  if (size > few_.size()) many_ = std::make_unique_for_overwrite<uint8_t[]>(size);
  rows_ = many_ ? many_.get() : few_.data();
  if (count == 0) return;

  uint8_t* next = std::copy_n(prefix.pending.data(), lead_, rows_);
  next = std::ranges::copy(start, next).out;
  next = std::fill_n(next, width - start.size(), 0);
  std::copy_n(padding.data(), padding_size, next);
  for (size_t done = stride_; done < size; done *= 2) {
    std::memcpy(rows_ + done, rows_, std::min(done, size - done));
  }
}

HashBatch::~HashBatch() { Wipe({rows_, stride_ * count_}); }

// Not inlined, so that its frame lies where those of the kernels were.
[[gnu::noinline]] void WipeStack() { const Scratch<std::array<uint8_t, 12 << 10>> frames; }

}  // namespace leafkeep
