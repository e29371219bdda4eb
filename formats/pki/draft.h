// X.509 and CMS structures that lack only their signature.
//
// Making a draft does all the checking and can fail; finishing it cannot. So no leaf is spent on
// input that is refused afterwards.

#ifndef LEAFKEEP_FORMATS_PKI_DRAFT_H_
#define LEAFKEEP_FORMATS_PKI_DRAFT_H_

#include <functional>
#include <string>

#include "absl/time/time.h"
#include "core/schemes/registry.h"

namespace leafkeep::pki {

// Who is to sign, and when.
struct Signatory {
  const Registry& registry;
  const Algorithm& algorithm;
  View public_key;  // Raw.
  absl::Time now;
};

struct Draft {
  std::string description;  // Such as "a request for CN=Example".
  std::string pem_label;
  Bytes message;                                // What the key has to sign.
  std::function<Bytes(View signature)> finish;  // From the raw signature to DER.
};

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_DRAFT_H_
