// Verifies a signature of any family: public key, message and signature in, verdict out.
//
// This header is installed with the library, so it includes only the standard library. Keys
// and signatures are in their scheme's raw encoding, and may come from anyone. docs/verifier.md has
// an example.

#ifndef LEAFKEEP_CORE_VERIFIER_H_
#define LEAFKEEP_CORE_VERIFIER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace leafkeep {

class Algorithm;

struct [[nodiscard]] Verdict {
  explicit operator bool() const { return valid; }

  bool valid = false;
  std::optional<uint64_t> leaf;  // The one that made a valid signature of a stateful key.
  // If not empty, the question itself was wrong, and this says why: an unknown algorithm, say.
  // A key or a signature that is malformed is simply not valid.
  std::string refusal;
};

// What the signer was given beside the message. Most families take neither.
struct VerifyOptions {
  std::span<const uint8_t> context = {};
  // A hash such as "SHA2-256", for the pre-hash mode of FIPS 205. The message is then that digest.
  std::string_view prehash = {};
};

// `algorithm` is the name of a parameter set, such as "XMSS-SHA2_16_256". Thread-safe.
Verdict Verify(std::string_view algorithm, std::span<const uint8_t> public_key,
               std::span<const uint8_t> message, std::span<const uint8_t> signature,
               const VerifyOptions& options = {});

// The same for a message that arrives in pieces, in constant memory. It copies its arguments.
// Not thread-safe.
class Verifier {
 public:
  Verifier(std::string_view algorithm, std::span<const uint8_t> public_key,
           std::span<const uint8_t> signature, const VerifyOptions& options = {});
  // For a caller with a Registry of its own, which must outlive this object.
  Verifier(const Algorithm& algorithm, std::span<const uint8_t> public_key,
           std::span<const uint8_t> signature, const VerifyOptions& options = {});
  Verifier(Verifier&&) noexcept;
  Verifier& operator=(Verifier&&) noexcept;
  ~Verifier();

  // False if no message could be valid, so that a long one need not be read.
  bool may_be_valid() const;

  void Update(std::span<const uint8_t> piece);
  // Takes the last piece, which may be the whole message.
  Verdict Finish(std::span<const uint8_t> piece = {}) &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_VERIFIER_H_
