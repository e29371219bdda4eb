// What every parameter set offers to a verifier.

#ifndef LEAFKEEP_CORE_ALGORITHM_H_
#define LEAFKEEP_CORE_ALGORITHM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/bytes.h"
#include "core/secret.h"

namespace leafkeep {

class Signer;

// The most signatures that any key may make, so that counts fit a signed 64-bit integer.
inline constexpr uint64_t kMaxCapacity = uint64_t{1} << 62;

enum class Usage : uint8_t {
  kStateful,   // Broken if a leaf signs two messages.
  kFewTime,    // Weakens with each distinct message.
  kStateless,  // No practical limit.
};

// How a caller's message becomes the bytes that the scheme signs; see framing.h.
enum class Framing : uint8_t { kNone, kContext, kContextOrPrehash, kOwnPrehash };

// What the parameter sets of one family share.
struct Family {
  std::string_view name;  // Such as "XMSSMT" or "SLH-DSA".
  Usage usage;
  bool standard;          // False for a research scheme.
  std::string_view note;  // Where it is defined and how far to trust it, in a sentence or two.
  Framing framing = Framing::kNone;
};

struct AlgorithmInfo {
  std::string name;
  const Family* family;
  size_t secret_size;
  size_t seed_size;  // The one-time secrets come from this many leading bytes of the secret.
  size_t public_key_size;
  size_t signature_size;  // The largest, where it varies.
  uint64_t capacity;      // Leaves or distinct messages, at most kMaxCapacity.
  std::string kernel;     // The kernels in use, such as "sha256-shani".
  int layers = 1;         // Of trees in a stateful key: more than one only in XMSS^MT and HSS.
  std::string_view own_prehash = {};  // With Framing::kOwnPrehash: the hash that it applies itself.
};

// Takes a message in pieces, and yields the value that the one-time or few-time key signs. A
// stateless signer reads a message twice, so its own yields the whole message. Not thread-safe.
class Digester {
 public:
  virtual ~Digester() = default;
  virtual void Update(View piece) = 0;
  virtual Bytes Finish() = 0;
};

// How a secret yields its one-time keys. Verifiers cannot tell the difference.
enum class Derivation : uint8_t {
  kCurrent = 0,
  kLegacyXmss = 1,  // XMSS signers from before SP 800-208, such as Botan 2 and Bouncy Castle.
};

// One parameter set. Immutable and thread-safe. Keys and signatures are untrusted bytes.
class Algorithm {
 public:
  explicit Algorithm(AlgorithmInfo info) : info_(std::move(info)) {}
  virtual ~Algorithm() = default;

  const AlgorithmInfo& info() const { return info_; }

  // `message` starts with its frame; see framing.h. Verifier, in verifier.h, sees to that.
  bool Verify(View public_key, View message, View signature) const;

  // Verify in two steps, for a message that arrives in pieces. StartVerify returns null if the
  // key or the signature is malformed. VerifyDigest does not rely on that check.
  virtual std::unique_ptr<Digester> StartVerify(View public_key, View signature) const = 0;
  virtual bool VerifyDigest(View public_key, View digest, View signature) const = 0;

  // For a set with several layers: does the bottom layer's part of VerifyDigest, and returns all
  // that the other layers' part depends on, besides the key. So two signatures with the same result
  // get the same verdict. Nothing if that is already known to be "not valid".
  virtual std::optional<Bytes> VerifyBottomLayer(View /*public_key*/, View /*digest*/,
                                                 View /*signature*/) const {
    return std::nullopt;
  }

  // The leaf that a signature names; nothing if it is malformed or the scheme is not stateful.
  virtual std::optional<uint64_t> LeafOf(View /*signature*/) const { return std::nullopt; }

  // For a few-time scheme, the bits of security left after this many distinct messages.
  struct SecurityBits {
    double classical;
    double quantum;
  };
  virtual std::optional<SecurityBits> SecurityAfter(uint64_t /*messages*/) const {
    return std::nullopt;
  }

  // Fails on bytes that are no secret of this set, or a derivation that the scheme lacks. The
  // signer must not outlive this object.
  absl::StatusOr<std::unique_ptr<Signer>> NewSigner(
      Secret secret, Derivation derivation = Derivation::kCurrent) const;
  virtual bool Supports(Derivation derivation) const { return derivation == Derivation::kCurrent; }

 private:
  virtual bool TakesSecret(View /*secret*/) const { return true; }  // It has the right size.
  virtual std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation derivation) const = 0;

  AlgorithmInfo info_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_ALGORITHM_H_
