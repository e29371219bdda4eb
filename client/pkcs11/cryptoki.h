// PKCS#11's types, and its conventions for errors and for output.

#ifndef LEAFKEEP_CLIENT_PKCS11_CRYPTOKI_H_
#define LEAFKEEP_CLIENT_PKCS11_CRYPTOKI_H_

// Otherwise the header makes macros of words such as `value` and `count`.
#define CRYPTOKI_GNU
#include <p11-kit/pkcs11.h>  // IWYU pragma: export

#include <algorithm>
#include <span>
#include <utility>

#include "client/plugin/outcome.h"

namespace leafkeep::pkcs11 {

using Ulong = unsigned long;  // NOLINT(google-runtime-int): it is CK_ULONG.

// A return value cannot carry the daemon's words, so they go to standard error.
ck_rv_t Report(const plugin::Failure& failure);

// Section 5.2: tells the size, and gives the items only if there is room for them.
template <typename Item>
ck_rv_t GiveList(std::span<const Item> items, Item* out, Ulong* room) {
  if (room == nullptr) return CKR_ARGUMENTS_BAD;
  const bool fits = std::exchange(*room, items.size()) >= items.size();
  if (out == nullptr) return CKR_OK;
  if (fits) std::ranges::copy(items, out);
  return fits ? CKR_OK : CKR_BUFFER_TOO_SMALL;
}

}  // namespace leafkeep::pkcs11

#endif  // LEAFKEEP_CLIENT_PKCS11_CRYPTOKI_H_
