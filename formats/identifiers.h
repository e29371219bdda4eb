// The ASN.1 identifiers of the standard sets: RFC 9802, RFC 9909, and those in use before them;
// and for the companions RFC 5480, RFC 5758, RFC 8410 and RFC 9881.

#ifndef LEAFKEEP_FORMATS_IDENTIFIERS_H_
#define LEAFKEEP_FORMATS_IDENTIFIERS_H_

#include <optional>
#include <string>
#include <string_view>

#include "companions/sets.h"
#include "core/algorithm.h"
#include "formats/der.h"

namespace leafkeep::formats {

// Names of families in the registry.
inline constexpr std::string_view kLms = "LMS";
inline constexpr std::string_view kHss = "HSS";
inline constexpr std::string_view kXmss = "XMSS";
inline constexpr std::string_view kXmssMt = "XMSSMT";
inline constexpr std::string_view kSlhDsa = "SLH-DSA";
using companions::kEcdsa;
using companions::kEd25519;
using companions::kMlDsa;

// An ECDSA key has this identifier and then its curve's. Its signatures have another.
inline constexpr std::string_view kEcKey = "1.2.840.10045.2.1";

// HSS with one level is LMS with these words in front.
inline constexpr uint8_t kOneLevelKey[] = {0, 0, 0, 1};
inline constexpr uint8_t kOneLevelSignature[] = {0, 0, 0, 0};

// A type of key and signature that a standard gives an identifier. LMS goes under that of HSS.
struct StandardType {
  std::string_view oid;
  std::string_view family;
  std::string_view set;    // Empty unless the identifier alone names one.
  std::string_view curve;  // Only for ECDSA.
};
inline constexpr size_t kStandardTypeCount = 21;
const StandardType& StandardTypeAt(size_t index);

// What an AlgorithmIdentifier says.
struct Identifier {
  bool Names(const Algorithm& algorithm) const;  // In either mode, if it is SLH-DSA.

  std::string oid;           // For a key on a named curve, that of the curve.
  std::string_view family;   // Empty unless it is one of ours.
  std::string set;           // Empty unless the identifier alone names one.
  std::string_view prehash;  // The hash of a pre-hash identifier of RFC 9909, such as "SHA2-256".
};

// Clears reader.ok() on broken DER.
Identifier TakeIdentifier(DerReader& reader);

// The AlgorithmIdentifier of signatures. LMS has that of HSS. Fails on a research
// set.
absl::StatusOr<Bytes> StandardIdentifier(const Algorithm& algorithm);
// The one from the drafts of RFC 9802, which only XMSS and XMSS^MT have.
std::optional<Bytes> DraftIdentifier(const Algorithm& algorithm);

// A raw key or signature as it goes under the standard identifier, where LMS is HSS.
Bytes StandardKey(const Algorithm& algorithm, View public_key);
Bytes StandardSignature(const Algorithm& algorithm, View signature);

// In DER. Nothing for a research set. With `prehash`, an SLH-DSA key gets that mode's identifier.
std::optional<Bytes> SubjectPublicKeyInfo(const Algorithm& algorithm, View public_key,
                                          bool prehash = false);

// The standard set that a raw key of `family` names in its first bytes. An HSS key names only its
// top level: the lower ones come from `signature`, or are taken to be the same.
std::optional<std::string> SetOfKey(std::string_view family, View public_key, View signature = {});

// The raw key of the standard XMSS or XMSS^MT set `set`. Empty if there is no such set.
Bytes XmssPublicKey(std::string_view set, View root, View pub_seed);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_IDENTIFIERS_H_
