#include "service/rpc/identity.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "service/access/tls.h"

namespace leafkeep {
namespace {

absl::StatusOr<std::string_view> TokenIn(const Credentials& credentials) {
  constexpr std::string_view kScheme = "Bearer ";
  if (!credentials.certificate.empty()) {
    return Error(Reason::kNoIdentity,
                 "the call has both a client certificate and a token. Bring one of them.");
  }
  if (credentials.authorization.size() > 1 ||
      !absl::StartsWithIgnoreCase(credentials.authorization.front(), kScheme)) {
    return Error(Reason::kNoIdentity,
                 R"(give the token in one header, "Authorization: Bearer TOKEN".)");
  }
  return absl::StripAsciiWhitespace(credentials.authorization.front().substr(kScheme.size()));
}

}  // namespace

absl::StatusOr<Caller> Identify(const Runtime& runtime, const Policy& policy,
                                const Credentials& credentials) {
  if (runtime.plaintext) return Caller{"plaintext"};
  if (runtime.issuers != nullptr && !credentials.authorization.empty()) {
    ASSIGN_OR_RETURN(const std::string_view token, TokenIn(credentials));
    return runtime.issuers->Identify(policy, token);
  }
  if (credentials.certificate.empty()) {
    return Error(Reason::kNoIdentity,
                 "the call has no client certificate and no token. Bring one.");
  }
  return CallerOf(credentials.certificate, absl::Now());
}

absl::Status CheckAcquainted(const Policy& policy, const Caller& caller) {
  if (caller.claims == nullptr || policy.RightsOnSomeKey(caller.name, caller.claims.get()) != 0) {
    return absl::OkStatus();
  }
  return Error(Reason::kNotAllowed, "the policy gives \"", caller.name,
               "\" no right, with the claims ",
               "that this token has. Ask the operator for a rule.");
}

}  // namespace leafkeep
