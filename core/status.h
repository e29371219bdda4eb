// Errors: the named reasons of the API, and macros to pass on or rule out a failure.

#ifndef LEAFKEEP_CORE_STATUS_H_
#define LEAFKEEP_CORE_STATUS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace leafkeep {

// Why a request was refused. Each reason has one status code and one name, such as KEY_EXHAUSTED.
enum class Reason : uint8_t {
  kBadRequest,
  kUnknownAlgorithm,
  kChecksumMismatch,
  kKeyNotFound,
  kKeyExists,
  kSecretAlreadyHeld,
  kRequestIdReused,
  kKeyExhausted,
  kKeyNotReady,
  kKeyDisabled,
  kKeyDestroyed,
  kWitnessBehind,
  kNoIdentity,
  kNotAllowed,
  kOverloaded,
  kQuotaExceeded,
  kDatabaseUnavailable,
  kWitnessUnavailable,
  kShuttingDown,
  kStateCorrupt,
  kSelfCheckFailed,
  kWrongKek,
  kKekUnavailable,
  kApprovalRequired,
  kApprovalNotFound,
  kApprovalClosed,
  kIssuerUnavailable,
  kKeyUnconfirmed,
  kWitnessShared,
};
inline constexpr int kReasonCount = static_cast<int>(Reason::kWitnessShared) + 1;

std::string_view NameOf(Reason reason);
absl::StatusCode CodeOf(Reason reason);

// A status carries its reason as a payload, so the reason survives a change of the message.
std::optional<Reason> ReasonOf(const absl::Status& status);
// The reason's name, even one that only a later release knows. Without one, the code's name.
std::string ReasonNameOf(const absl::Status& status);
absl::Status WithReason(absl::Status status, std::string_view name);

// An error whose message is the reason's name, then `advice`: what happened and what to do next.
template <typename... Pieces>
absl::Status Error(Reason reason, const Pieces&... advice) {
  return WithReason({CodeOf(reason), absl::StrCat(NameOf(reason), ": ", advice...)},
                    NameOf(reason));
}

// The message, without the name that Error put in front of it.
std::string_view AdviceOf(const absl::Status& status);

namespace internal {
[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);
}  // namespace internal
}  // namespace leafkeep

// Aborts on a broken invariant, in every build mode. Bad input gets a Status instead.
#define LK_CHECK(condition)           \
  (__builtin_expect(!!(condition), 1) \
       ? void()                       \
       : ::leafkeep::internal::CheckFailed(#condition, __FILE__, __LINE__))

// A program may have its own macros of these two names, so no header of a public target uses them.
#ifndef RETURN_IF_ERROR
#define RETURN_IF_ERROR(expression)                                               \
  do {                                                                            \
    if (absl::Status lk_status = (expression); !lk_status.ok()) return lk_status; \
  } while (false)
#endif

#define LK_JOIN_EXPANDED(a, b) a##b
#define LK_JOIN(a, b) LK_JOIN_EXPANDED(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` is a declaration.
#define LK_ASSIGN_OR_RETURN(result, target, ...)       \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#ifndef ASSIGN_OR_RETURN
#define ASSIGN_OR_RETURN(target, ...) \
  LK_ASSIGN_OR_RETURN(LK_JOIN(lk_result_, __LINE__), target, __VA_ARGS__)
#endif

#endif  // LEAFKEEP_CORE_STATUS_H_
