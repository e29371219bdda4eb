// Who may do what with which keys. docs/access.md describes the file.

#ifndef LEAFKEEP_SERVICE_ACCESS_POLICY_H_
#define LEAFKEEP_SERVICE_ACCESS_POLICY_H_

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bytes.h"
#include "service/access/caller.h"
#include "service/access/name_index.h"
#include "storage/types/daily_quotas.h"
#include "storage/types/policy_summary.h"
#include "storage/types/quorum.h"

namespace leafkeep {

// A set of the rights below.
using Rights = uint32_t;
inline constexpr Rights kRead = 1 << 0;
inline constexpr Rights kSign = 1 << 1;
inline constexpr Rights kSignReserve = 1 << 2;
inline constexpr Rights kAudit = 1 << 3;
inline constexpr Rights kAdmin = 1 << 4;
inline constexpr Rights kApprove = 1 << 5;
inline constexpr Rights kEveryRight = kRead | kSign | kSignReserve | kAudit | kAdmin | kApprove;

inline constexpr auto kRightNames = std::to_array<std::pair<std::string_view, Rights>>({
    {"read", kRead},
    {"sign", kSign},
    {"sign-reserve", kSignReserve},
    {"audit", kAudit},
    {"admin", kAdmin},
    {"approve", kApprove},
});

// Such as `"read" or "admin"`.
std::string DescribeAnyOf(Rights rights);

struct Permissions {
  Rights rights = 0;
  DailyQuotas quotas;
  std::set<std::string> recorded_claims;
};

// Someone who signs tokens.
struct Issuer {
  bool operator==(const Issuer&) const = default;

  std::string name;
  std::string url;  // What its tokens have as "iss".
  std::string audience;
  std::string jwks_file;  // Without it, the keys are fetched, with the help of the next two.
  std::string ca_file;
  std::string token_file;
};

// Immutable. What no rule allows is refused.
class Policy {
 public:
  // Takes UTF-8 or UTF-16. An error names the rule, and the field or right, that is wrong.
  static absl::StatusOr<Policy> Parse(View file);
  static Policy AllowingEverything();

  // The rights and the quotas of all the rules that match. `claims` are those of
  // the caller's token.
  Permissions PermissionsFor(std::string_view caller, std::string_view key,
                             const Claims* claims = nullptr) const;
  Rights RightsOnSomeKey(std::string_view caller, const Claims* claims = nullptr) const;

  // What each rule gives the caller, in order.
  struct Grant {
    std::vector<std::string> keys;
    Permissions permissions;
  };
  std::vector<Grant> GrantsOf(std::string_view caller, const Claims* claims) const;

  const std::vector<Issuer>& issuers() const { return issuers_; }
  const PolicySummary& summary() const { return summary_; }
  // A sentence for each pattern of keys that matches none of `keys`. It may be mistyped.
  std::vector<std::string> UnmatchedPatterns(const std::set<std::string>& keys) const;

  // The highest count and the shortest life among the approval rules that match. The result keeps
  // the policy alive.
  static Quorum QuorumFor(std::shared_ptr<const Policy> policy, const std::string& key,
                          Guarded kind);

  struct Rule {
    // Names, each of which may end in "*".
    std::vector<std::string> callers;
    std::vector<std::string> keys;
    Permissions permissions;
    std::shared_ptr<const Claims> claims;  // Null if it asks for none.
  };

  struct ApprovalRule {
    std::vector<std::string> keys;
    std::vector<Guarded> kinds;
    size_t count;
    absl::Duration life;
  };

  // Those that may bear on a key of one of the grants.
  std::vector<ApprovalRule> ApprovalRulesFor(const std::vector<Grant>& grants) const;

 private:
  void Add(Rule rule);

  std::vector<Rule> rules_;
  NameIndex by_caller_;
  NameIndex by_key_;
  std::vector<ApprovalRule> approval_rules_;
  NameIndex approvals_by_key_;
  std::vector<Issuer> issuers_;
  PolicySummary summary_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_POLICY_H_
