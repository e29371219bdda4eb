// Preloaded into a program, this says after the exit handlers whether OpenSSL can still be used.

#include <openssl/crypto.h>

#include <cstdio>

namespace {

__attribute__((destructor)) void Report() {
  const bool usable = OPENSSL_init_crypto(0, nullptr) == 1;
  static_cast<void>(std::fputs(usable ? "OpenSSL is usable\n" : "OpenSSL is gone\n", stderr));
}

}  // namespace
