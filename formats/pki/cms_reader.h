// Takes a CMS signature (RFC 5652) apart, into what a verifier has to check.

#ifndef LEAFKEEP_FORMATS_PKI_CMS_READER_H_
#define LEAFKEEP_FORMATS_PKI_CMS_READER_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/identifiers.h"

namespace leafkeep::pki {

struct CmsSigner {
  std::string name;  // The subject of its certificate, if the file has that.
  formats::Identifier algorithm;
  Bytes signature;
  // Without attributes, the content is the message. With them, they are, and the content must have
  // this digest under this hash.
  std::optional<Bytes> attributes;
  std::string_view hash;
  Bytes digest;
};

struct Cms {
  std::vector<CmsSigner> signers;  // Those that are sound, and of a type that Leafkeep has.
  std::optional<Bytes> content;    // Unless it is detached.
  std::string flaw;  // A sentence about a damaged file, or about a signer that was left out.
};

// `file` is DER, BER, PEM, S/MIME, hex or base64. Nothing if it is not CMS. Fails if no signer is
// of such a type. It checks no signature and no certificate.
absl::StatusOr<std::optional<Cms>> ReadCms(View file);

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_CMS_READER_H_
