// Linked into each of our programs that speaks gRPC, so that OpenSSL stays up until the process is
// gone.
//
// gRPC's threads can outlive main(). One that has made a TLS handshake frees its OpenSSL state as
// it ends, and crashes if OpenSSL's exit handler is freeing the same. Only the first use of OpenSSL
// can decline that handler, which is why this runs before main(): gRPC declines it too late.

#include <openssl/crypto.h>

namespace {

// If this fails, so does every later use of OpenSSL, and that reports it.
__attribute__((constructor)) void DeclineExitHandler() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
}

}  // namespace
