#include "service/access/policy.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>
#include <utility>

#include "service/access/claims.h"

namespace leafkeep {
namespace {

bool MatchesAny(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [name](auto& pattern) { return Matches(pattern, name); });
}

// What a rule gives to a caller whom it names. Some issuers give a token to anyone at all, so a
// bare "*" sets a token its quota but gives it no right.
Permissions GivenBy(const Policy::Rule& rule, std::string_view caller, const Claims* claims) {
  if (rule.claims != nullptr && (claims == nullptr || !HasClaims(*claims, *rule.claims))) return {};
  const auto names_token = [caller](std::string_view pattern) {
    return pattern.starts_with(kTokenPrefix) && Matches(pattern, caller);
  };
  const bool meant = !caller.starts_with(kTokenPrefix) || rule.claims != nullptr ||
                     std::ranges::any_of(rule.callers, names_token);
  return {meant ? rule.permissions.rights : 0, rule.permissions.quotas,
          rule.permissions.recorded_claims};
}

}  // namespace

std::string DescribeAnyOf(Rights rights) {
  std::string text;
  for (const auto& [name, right] : kRightNames) {
    if ((rights & right) != 0) absl::StrAppend(&text, text.empty() ? "\"" : " or \"", name, "\"");
  }
  return text;
}

Policy Policy::AllowingEverything() {
  Policy policy;
  policy.Add({.callers = {"*"}, .keys = {"*"}, .permissions = {.rights = kEveryRight}});
  policy.summary_.entries = {"no policy: every caller may do everything, with no approval"};
  return policy;
}

void Policy::Add(Rule rule) {
  for (const std::string& caller : rule.callers) by_caller_.Add(caller, rules_.size());
  for (const std::string& key : rule.keys) by_key_.Add(key, rules_.size());
  rules_.push_back(std::move(rule));
}

Permissions Policy::PermissionsFor(std::string_view caller, std::string_view key,
                                   const Claims* claims) const {
  const NameIndex::Found of_caller = by_caller_.Find(caller);
  const NameIndex::Found of_key = by_key_.Find(key);
  const bool by_caller = of_caller.count <= of_key.count;

  Permissions permissions;
  for (const size_t index : std::views::join(by_caller ? of_caller.lists : of_key.lists)) {
    const Rule& rule = rules_[index];
    if (!(by_caller ? MatchesAny(rule.keys, key) : MatchesAny(rule.callers, caller))) continue;
    const Permissions given = GivenBy(rule, caller, claims);
    permissions.rights |= given.rights;
    permissions.quotas.Add(given.quotas);
    permissions.recorded_claims.insert(given.recorded_claims.begin(), given.recorded_claims.end());
  }
  return permissions;
}

Rights Policy::RightsOnSomeKey(std::string_view caller, const Claims* claims) const {
  const NameIndex::Found found = by_caller_.Find(caller);
  Rights rights = 0;
  for (const size_t index : std::views::join(found.lists)) {
    rights |= GivenBy(rules_[index], caller, claims).rights;
  }
  return rights;
}

std::vector<Policy::Grant> Policy::GrantsOf(std::string_view caller, const Claims* claims) const {
  const NameIndex::Found found = by_caller_.Find(caller);
  std::set<size_t> indices;
  for (const size_t index : std::views::join(found.lists)) indices.insert(index);
  std::vector<Grant> grants;
  for (const size_t index : indices) {
    const Permissions given = GivenBy(rules_[index], caller, claims);
    if (given.rights != 0 || !given.quotas.empty()) grants.push_back({rules_[index].keys, given});
  }
  return grants;
}

std::vector<Policy::ApprovalRule> Policy::ApprovalRulesFor(const std::vector<Grant>& grants) const {
  std::vector<std::string> granted;
  for (const Grant& grant : grants)
    granted.insert(granted.end(), grant.keys.begin(), grant.keys.end());
  // Two patterns share a name exactly if one of them matches the other.
  const auto is_granted = [&](const std::string& pattern) {
    return MatchesAny(granted, pattern) ||
           std::ranges::any_of(granted,
                               [&](const std::string& one) { return Matches(pattern, one); });
  };
  std::vector<ApprovalRule> rules;
  for (ApprovalRule rule : approval_rules_) {
    std::erase_if(rule.keys, std::not_fn(is_granted));
    if (!rule.keys.empty()) rules.push_back(std::move(rule));
  }
  return rules;
}

std::vector<std::string> Policy::UnmatchedPatterns(const std::set<std::string>& keys) const {
  std::vector<std::string> sentences;
  const auto check = [&](const auto& rules, std::string_view before, std::string_view after) {
    for (size_t i = 0; i < rules.size(); ++i) {
      for (const std::string& pattern : rules[i].keys) {
        const auto first = keys.lower_bound(pattern.substr(0, pattern.find('*')));
        if (pattern == "*" || (first != keys.end() && Matches(pattern, *first))) continue;
        sentences.push_back(
            absl::StrCat("\"", pattern, "\" in ", before, i + 1, after, " matches no key."));
      }
    }
  };
  check(approval_rules_, "entry ", " of \"approvals\"");
  check(rules_, "rule ", "");
  return sentences;
}

Quorum Policy::QuorumFor(std::shared_ptr<const Policy> policy, const std::string& key,
                         Guarded kind) {
  Quorum quorum;
  const NameIndex::Found found = policy->approvals_by_key_.Find(key);
  for (const size_t index : std::views::join(found.lists)) {
    const ApprovalRule& rule = policy->approval_rules_[index];
    if (std::ranges::count(rule.kinds, kind) == 0) continue;
    quorum.count = std::max(quorum.count, rule.count);
    quorum.life = std::min(quorum.life, rule.life);
  }
  quorum.may_approve = [policy = std::move(policy), key](std::string_view caller) {
    return (policy->PermissionsFor(caller, key).rights & kApprove) != 0;
  };
  return quorum;
}

}  // namespace leafkeep
