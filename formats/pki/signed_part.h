// The part of a certificate, request, CRL or CMS signature that its key signs.

#ifndef LEAFKEEP_FORMATS_PKI_SIGNED_PART_H_
#define LEAFKEEP_FORMATS_PKI_SIGNED_PART_H_

#include <optional>
#include <string>
#include <vector>

#include "core/bytes.h"

namespace leafkeep::pki {

// Those of the structures in a file, which is DER, PEM, hex or base64. None for any other file.
std::vector<Bytes> SignedPartsOf(View file);

// Lines that say what signing `message` would vouch for, if it is such a part. They quote the
// message, so may hold any byte.
std::optional<std::string> DecodeSignedPart(View message);

// Whether `message` is the signed attributes of CMS, with a digest as short as SHA-1's or MD5's.
bool HasWeakCmsDigest(View message);

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_SIGNED_PART_H_
