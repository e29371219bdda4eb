// An AES key in a PKCS#11 token: finding it, logging in, and one pass of AES-GCM.

#ifndef LEAFKEEP_STORAGE_KEK_TOKEN_H_
#define LEAFKEEP_STORAGE_KEK_TOKEN_H_

#include <p11-kit/p11-kit.h>
#include <p11-kit/uri.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/kek/token_pin.h"

namespace leafkeep {

// KEK_UNAVAILABLE, unless `result` is CKR_OK. `action` follows "the HSM could not".
absl::Status CheckToken(CK_RV result, std::string_view action);

// Not thread-safe, and any call may hang.
class Token {
 public:
  enum Direction : uint8_t { kDecrypt, kEncrypt };
  using Uri = std::unique_ptr<P11KitUri, void (*)(P11KitUri*)>;
  using Module = std::unique_ptr<CK_FUNCTION_LIST, void (*)(CK_FUNCTION_LIST*)>;

  // Reads the PIN and starts the module. The first use logs in.
  static absl::StatusOr<std::unique_ptr<Token>> Load(const std::string& uri,
                                                     std::shared_ptr<RefusedPins> refused_pins);
  ~Token();

  // The token may write to `nonce`. Sets `out` to the part of it that was written. It is an error
  // only if there is no session; otherwise it returns what the token said.
  absl::StatusOr<CK_RV> Gcm(Direction direction, Out nonce, View aad, View in, Out& out);

 private:
  class Session;

  Token(Uri uri, std::vector<Module> modules, std::optional<TokenPin> pin);

  const Uri uri_;
  const std::vector<Module> modules_;
  std::optional<TokenPin> pin_;
  std::unique_ptr<Session> session_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEK_TOKEN_H_
