// Verifies a hash-based signature of any family, from C or from any language that can call C.
//
// The library needs only libc, does no I/O and holds no secret. Keys and signatures are in their
// scheme's raw encoding, and may come from anyone. docs/verifier.md has an example.

#ifndef LEAFKEEP_CLIENT_C_VERIFIER_H_
#define LEAFKEEP_CLIENT_C_VERIFIER_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// All that a verifier needs but the message. Leave the fields that you do not use zero.
struct leafkeep_signature {
  const char* algorithm;  // The name of a parameter set, such as "XMSS-SHA2_16_256".
  const uint8_t* public_key;
  size_t public_key_size;
  const uint8_t* signature;
  size_t signature_size;
  // The context and the pre-hash function of FIPS 205. With a function, such as "SHA2-256", the
  // message is that digest.
  const uint8_t* context;
  size_t context_size;
  const char* prehash;
};

struct leafkeep_details {
  bool has_leaf;  // Set for a valid signature of a stateful key.
  uint64_t leaf;
  // If not empty, the question itself was wrong, and this says why: an unknown algorithm, say.
  // A key or a signature that is malformed is simply not valid.
  char refusal[1024];
};

// Returns whether the signature is valid. `details` may be null. Thread-safe.
bool leafkeep_verify(const struct leafkeep_signature* signature, const uint8_t* message,
                     size_t message_size, struct leafkeep_details* details);

// The same for a message that arrives in pieces, in constant memory. One verifier is for one thread
// at a time. `start` copies what it is given, and never returns null. `finish` frees the verifier.
struct leafkeep_verifier;
struct leafkeep_verifier* leafkeep_verifier_start(const struct leafkeep_signature* signature);
void leafkeep_verifier_update(struct leafkeep_verifier* verifier, const uint8_t* piece,
                              size_t size);
bool leafkeep_verifier_finish(struct leafkeep_verifier* verifier, struct leafkeep_details* details);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)

#endif  // LEAFKEEP_CLIENT_C_VERIFIER_H_
