// For buffers that a request passes through, since an import has a secret in it.

#ifndef LEAFKEEP_SERVICE_HTTP_WIPING_ALLOCATOR_H_
#define LEAFKEEP_SERVICE_HTTP_WIPING_ALLOCATOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/secret.h"

namespace leafkeep {

template <typename T>
struct WipingAllocator {
  // NOLINTBEGIN(readability-identifier-naming, google-explicit-constructor): the standard's names.
  using value_type = T;

  WipingAllocator() = default;
  template <typename Other>
  WipingAllocator(const WipingAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* items, size_t count) {
    Wipe({reinterpret_cast<uint8_t*>(items), count * sizeof(T)});
    std::allocator<T>().deallocate(items, count);
  }
  // NOLINTEND(readability-identifier-naming, google-explicit-constructor)

  bool operator==(const WipingAllocator&) const = default;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_WIPING_ALLOCATOR_H_
