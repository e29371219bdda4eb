#include "core/secret.h"

#include <sys/mman.h>

#include <cstring>
#include <memory_resource>

#ifdef LEAFKEEP_CONSTANT_TIME_CHECK
#include <valgrind/memcheck.h>
#endif

namespace leafkeep {
namespace {

class LockedPages final : public std::pmr::memory_resource {
  void* do_allocate(size_t size, size_t /*alignment*/) override {
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    LK_CHECK(pages != MAP_FAILED);
    // Best effort: past the locked-memory limit, the pages are still wiped and kept out of dumps.
    madvise(pages, size, MADV_DONTDUMP);
    mlock(pages, size);
    return pages;
  }
  void do_deallocate(void* pages, size_t size, size_t /*alignment*/) override {
    munmap(pages, size);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

// Packs small secrets into shared pages. Never destroyed, so a Secret may outlive main().
std::pmr::memory_resource& Pool() {
  static auto* const pool = new std::pmr::synchronized_pool_resource(new LockedPages);
  return *pool;
}

}  // namespace

void Wipe(Out bytes) {
  if (!bytes.empty()) explicit_bzero(bytes.data(), bytes.size());
}

bool ConstantTimeEqual(View a, View b) {
  if (a.size() != b.size()) return false;
  uint8_t difference = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    difference |= a[i] ^ b[i];
    asm("" : "+r"(difference));  // Keeps the compiler from leaving the loop early.
  }
  const auto equal = static_cast<uint8_t>(((difference - 1U) >> 8) & 1);
  Declassify({&equal, 1});  // The verdict is the function's result.
  return equal != 0;
}

#ifdef LEAFKEEP_CONSTANT_TIME_CHECK
void MarkSecret(View bytes) { VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size()); }
void Declassify(View bytes) { VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size()); }
#else
void MarkSecret(View /*bytes*/) {}
void Declassify(View /*bytes*/) {}
#endif

Secret::Secret(size_t size) {
  if (size == 0) return;
  bytes_ = {static_cast<uint8_t*>(Pool().allocate(size)), size};
  Wipe(bytes_);
}

Secret::Secret(View bytes) : Secret(bytes.size()) { Copy(bytes, bytes_); }

Secret::~Secret() {
  if (bytes_.empty()) return;
  Wipe(bytes_);
  Pool().deallocate(bytes_.data(), bytes_.size());
}

}  // namespace leafkeep
