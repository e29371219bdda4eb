// Memory that holds secrets, and the marks that let Valgrind follow them.

#ifndef LEAFKEEP_CORE_SECRET_H_
#define LEAFKEEP_CORE_SECRET_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/bytes.h"

namespace leafkeep {

// Zeroes memory in a way that the compiler cannot drop.
void Wipe(Out bytes);

// Reveals only whether the two are equal, and their lengths.
bool ConstantTimeEqual(View a, View b);

// In the constant-time check, Valgrind reports any branch or address that depends on bytes marked
// secret. Each call of Declassify says why its bytes are public. Elsewhere both do nothing.
void MarkSecret(View bytes);
void Declassify(View bytes);

// Long-lived secret bytes: move-only, wiped when released, left out of core dumps, and locked
// into memory as far as RLIMIT_MEMLOCK allows. Making one takes a lock; hot paths use Scratch.
class Secret {
 public:
  Secret() = default;
  explicit Secret(size_t size);  // Zeros.
  explicit Secret(View bytes);   // A copy. The caller wipes the original.
  Secret(Secret&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Secret& operator=(Secret&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Secret();

  View view() const { return bytes_; }
  Out out() { return bytes_; }
  size_t size() const { return bytes_.size(); }

 private:
  Out bytes_;
};

// A local value, uninitialised, that is wiped when it goes out of scope.
template <typename T>
  requires std::is_trivially_copyable_v<T>
class Scratch {
 public:
  Scratch() {}  // NOLINT(modernize-use-equals-default): `= default` could zero the value.
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { Wipe({reinterpret_cast<uint8_t*>(&value_), sizeof value_}); }

  T& operator*() { return value_; }
  T* operator->() { return &value_; }

 private:
  T value_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SECRET_H_
