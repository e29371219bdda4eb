// What is weak in a request or a certificate, and what a certificate leaves out of its request.

#ifndef LEAFKEEP_FORMATS_PKI_WARNINGS_H_
#define LEAFKEEP_FORMATS_PKI_WARNINGS_H_

#include <string>
#include <string_view>
#include <vector>

#include "formats/pki/objects.h"

namespace leafkeep::pki {

// Each returns sentences.

// Of a key and of a signature's algorithm, which may be null. `whose` starts each sentence.
std::vector<std::string> Weaknesses(const X509_PUBKEY* key, const X509_ALGOR* signature,
                                    std::string_view whose);

// The requested extensions that `certificate` lacks, or has with another value.
std::vector<std::string> LeftOut(X509_REQ* request, const X509* certificate);

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_WARNINGS_H_
