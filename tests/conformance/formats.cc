// Public and private keys in the encodings of other programs.

#include "core/schemes/throwaway_key.h"
#include "formats/private_key.h"
#include "formats/public_key.h"
#include "tests/conformance/checks.h"

namespace leafkeep::conformance {
namespace {

// Both ways, between the fields `raw` and `der`.
absl::Status CheckSpki(const Case& c, const Target& target, std::string_view raw,
                       std::string_view der) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, target.registry.Find(c.Text("algorithm")));
  ASSIGN_OR_RETURN(const Bytes written, formats::WritePublicKey(*algorithm, c.Hex(raw), "der"));
  RETURN_IF_ERROR(c.Expect(der, written));
  ASSIGN_OR_RETURN(const Bytes read,
                   formats::ReadPublicKey(target.registry, *algorithm, c.Hex(der)));
  return c.Expect(raw, read);
}

absl::Status CheckWrite(const Case& c, const Target& target) {
  return CheckSpki(c, target, "input", "output");
}

absl::Status CheckSpkiField(const Case& c, const Target& target) {
  return CheckSpki(c, target, "public_key", "spki");
}

absl::Status CheckRead(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, target.registry.Find(c.Text("algorithm")));
  ASSIGN_OR_RETURN(const Bytes key,
                   formats::ReadPublicKey(target.registry, *algorithm, c.Hex("input")));
  return c.Expect("output", key);
}

absl::Status CheckPkcs8(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(
      const formats::PrivateKey key,
      formats::ReadPrivateKey(target.registry, "pkcs8", c.Text("algorithm"), c.Hex("pkcs8")));
  RETURN_IF_ERROR(c.Expect("secret", key.secret.view()));
  return c.Expect("public_key", key.public_key);
}

absl::Status CheckImport(const Case& c, const Target& target) {
  const std::string& function = c.Text("function");
  const std::string format =
      function == "import-reference" ? "xmss-reference" : function.substr(function.find('-') + 1);
  ASSIGN_OR_RETURN(
      const formats::PrivateKey key,
      formats::ReadPrivateKey(target.registry, format, c.Text("algorithm"), c.Hex("input")));
  if (key.next_leaf != c.Integer("index")) return absl::UnknownError("wrong index");
  RETURN_IF_ERROR(c.Expect("output", key.secret.view()));
  if (!key.public_key.empty()) RETURN_IF_ERROR(c.Expect("public_key", key.public_key));
  return c.Expect("public_key", ThrowawayKey(*key.algorithm, key.secret.view()).PublicKey());
}

const Checks kXmss("xmss-primitives", {{"spki", CheckWrite},
                                       {"spki-read", CheckRead},
                                       {"import-reference", CheckImport},
                                       {"import-botan", CheckImport}});
const Checks kLms("lms-primitives", {{"spki", CheckWrite}, {"import-hash-sigs", CheckImport}});
const Checks kEncodings(kKeyEncodings, {{"spki", CheckSpkiField}, {"pkcs8", CheckPkcs8}});

}  // namespace
}  // namespace leafkeep::conformance
