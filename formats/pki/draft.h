// X.509 and CMS structures that lack only their signature.
//
// Making a draft does all the checking and can fail; finishing it cannot. So no leaf is spent on
// input that is refused afterwards.

#ifndef LEAFKEEP_FORMATS_PKI_DRAFT_H_
#define LEAFKEEP_FORMATS_PKI_DRAFT_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "core/schemes/registry.h"

namespace leafkeep::pki {

// Who is to sign, and when.
struct Signatory {
  const Registry& registry;
  const Algorithm& algorithm;
  View public_key;  // Raw.
  absl::Time now;
  // The same input gives the same draft if it is `dated` alike, and has the same `seed` for its
  // serial number. By default it is dated now, and the number is random.
  std::optional<absl::Time> dated;
  std::string seed;
};

// Each takes the place of a time that would follow from the clock.
struct Dates {
  std::optional<absl::Time> not_before, not_after;
};

struct Draft {
  std::string description;  // Such as "a certificate request for CN=Example".
  std::string pem_label;
  Bytes message;                                // What the key has to sign.
  std::function<Bytes(View signature)> finish;  // From the raw signature to DER.
  std::vector<std::string> warnings;            // Sentences, for whoever is about to sign.
  std::string subject;                          // Of a certificate or request.
  std::string serial;                           // Of a certificate, in hex.
  std::vector<std::string> revoked;             // The serial numbers that a CRL adds, in hex.
};

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_DRAFT_H_
