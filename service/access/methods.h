// The one table of what each RPC needs.

#ifndef LEAFKEEP_SERVICE_ACCESS_METHODS_H_
#define LEAFKEEP_SERVICE_ACCESS_METHODS_H_

#include <algorithm>
#include <array>
#include <string_view>

#include "service/access/admission.h"
#include "service/access/policy.h"

namespace leafkeep {

struct Method {
  std::string_view name;
  // Any one of these will do: on the key that the call names, or else on some key.
  Rights rights;
  Lane lane;  // Calls in kManaging are administrative acts, and are logged.
  // Without one of these on some key, no request can succeed. 0 if the call needs none.
  Rights least = rights;
};

inline constexpr auto kMethods = std::to_array<Method>({
    {"Sign", kSign, Lane::kSigning},
    {"BatchSign", kSign, Lane::kSigning},
    {"SignStream", kSign, Lane::kStreaming},
    {"Verify", kRead, Lane::kVerifying, kEveryRight},
    {"GetPublicKey", kRead | kSign | kAdmin, Lane::kReading},
    {"CheckGenuine", kAudit, Lane::kReading},
    {"ListAlgorithms", kEveryRight, Lane::kReading},
    {"WhoAmI", kEveryRight, Lane::kReading, 0},
    {"CreateKey", kAdmin, Lane::kManaging},
    {"ImportKey", kAdmin, Lane::kManaging},
    {"GetKey", kRead | kAdmin, Lane::kReading},
    {"ListKeys", kRead | kAdmin, Lane::kReading},
    {"UpdateKey", kAdmin, Lane::kManaging},
    {"CreateKeyVersion", kAdmin, Lane::kManaging},
    {"PromoteKeyVersion", kAdmin, Lane::kManaging},
    {"DisableKeyVersion", kAdmin, Lane::kManaging},
    {"EnableKeyVersion", kAdmin, Lane::kManaging},
    {"DestroyKeyVersion", kAdmin, Lane::kManaging},
    {"AdvanceKeyVersion", kAdmin, Lane::kManaging},
    {"ConfirmKeyVersion", kAdmin, Lane::kManaging},
    {"ListLedgerEntries", kAudit, Lane::kReading},
    {"CheckLedger", kAudit, Lane::kReading},
    {"ListEvents", kAudit, Lane::kReading},
    {"CheckEvents", kAudit, Lane::kReading},
    {"ListApprovals", kApprove | kAudit | kAdmin | kSign, Lane::kReading},
    {"GetApproval", kApprove | kAudit | kAdmin | kSign, Lane::kReading},
    {"GrantApproval", kApprove, Lane::kManaging},
    {"DenyApproval", kApprove | kAdmin | kSign, Lane::kManaging},
});

// A row of kMethods. A name that has none does not compile.
class MethodId {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): handlers name themselves with a literal.
  consteval MethodId(const char* name)
      : index_(std::ranges::find(kMethods, name, &Method::name) - kMethods.begin()) {
    LK_CHECK(index_ < kMethods.size());
  }

  size_t index() const { return index_; }
  const Method* operator->() const { return &kMethods[index_]; }

 private:
  size_t index_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_METHODS_H_
