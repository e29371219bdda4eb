#include "client/pkcs11/cryptoki.h"

#include <cstdio>
#include <string_view>

namespace leafkeep::pkcs11 {

ck_rv_t Report(const plugin::Failure& failure) {
  static_cast<void>(std::fprintf(stderr, "leafkeep: %s\n", failure.message.c_str()));
  constexpr std::string_view kRejections[] = {
      "NO_IDENTITY",   "NOT_ALLOWED",       "QUOTA_EXCEEDED",  "KEY_DISABLED",
      "KEY_DESTROYED", "APPROVAL_REQUIRED", "APPROVAL_CLOSED", "KEY_UNCONFIRMED"};
  if (failure.reason == "KEY_EXHAUSTED") return CKR_KEY_EXHAUSTED;
  if (failure.reason == "BAD_REQUEST") return CKR_DATA_LEN_RANGE;  // All else was checked here.
  return std::ranges::count(kRejections, failure.reason) > 0 ? CKR_FUNCTION_REJECTED
                                                             : CKR_DEVICE_ERROR;
}

}  // namespace leafkeep::pkcs11
