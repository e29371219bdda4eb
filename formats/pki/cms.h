// CMS signatures: RFC 9708 for LMS and HSS, RFC 9814 for SLH-DSA, RFC 5753 for ECDSA, RFC 8419 for
// Ed25519 and RFC 9882 for ML-DSA.

#ifndef LEAFKEEP_FORMATS_PKI_CMS_H_
#define LEAFKEEP_FORMATS_PKI_CMS_H_

#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "formats/pki/draft.h"

namespace leafkeep::pki {

// `certificates` is a file with the signatory's certificate, then any others to include. `digest`
// hashes the content with a function that FindPrehash knows; it is called once all else is checked.
// The signed attributes hold no time, so the same content gives the same message. `attached` is the
// content, if the result is to hold it.
using ContentDigest = absl::FunctionRef<absl::StatusOr<Bytes>(std::string_view)>;
absl::StatusOr<Draft> DraftCms(const Signatory& signatory, View certificates, ContentDigest digest,
                               std::optional<View> attached = std::nullopt);

// The message of that draft, which depends on neither the key nor its certificate. Nothing if the
// algorithm has no CMS.
absl::StatusOr<std::optional<Bytes>> CmsMessage(const Algorithm& algorithm, ContentDigest digest);

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_CMS_H_
