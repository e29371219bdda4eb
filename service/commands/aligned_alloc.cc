// The toolchain's jemalloc replaces `free` but not `aligned_alloc`. Without this, memory that Asio
// or a PKCS#11 module got from glibc would be given back to jemalloc, which crashes.

#include <malloc.h>

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
extern "C" void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return memalign(alignment, size);
}
