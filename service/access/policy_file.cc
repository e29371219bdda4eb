// Reads a policy from its file.

#include <algorithm>
#include <limits>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/armor.h"
#include "base/crypto.h"
#include "nlohmann/json.hpp"
#include "proto/api_limits.h"
#include "service/access/claims.h"
#include "service/access/json.h"
#include "service/access/policy.h"
#include "storage/types/key_info.h"

namespace leafkeep {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

constexpr uint64_t kMostApprovers = 16;
constexpr size_t kMostIssuers = 256;  // Each has a thread.
constexpr absl::Duration kDefaultApprovalLife = absl::Hours(24);

template <typename... Pieces>
absl::Status Invalid(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

// Parsers keep the last of two fields with one name, but a reviewer may read only the first.
absl::Status CheckNoFieldRepeats(std::string_view json) {
  using enum Json::parse_event_t;
  std::vector<std::set<std::string>> open_objects;
  std::optional<std::string> repeated;
  std::ignore =
      Json::parse(json, [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
        if (event == object_start) open_objects.emplace_back();
        if (event == object_end) open_objects.pop_back();
        if (event == key && !open_objects.back().insert(parsed.get<std::string>()).second)
          repeated = parsed.get<std::string>();
        // Keeping nothing makes this pass linear: after each object, the parser searches its list.
        return event != object_end && event != array_end && event != value;
      });
  if (repeated) return Invalid("the policy gives the field \"", *repeated, "\" twice.");
  return absl::OkStatus();
}

absl::Status CheckFields(const Json& object, const std::set<std::string_view>& known) {
  const std::string fields = absl::StrJoin(known, "\", \"");
  if (!object.is_object()) return Invalid("must be an object with \"", fields, "\".");
  for (const auto& field : object.items()) {
    if (!known.contains(field.key())) {
      return Invalid("has the unknown field \"", field.key(), "\". It may have \"", fields, "\".");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Names> ParseNames(const Json& rule, const char* field) {
  const auto list = rule.find(field);
  const auto is_name = [](const Json& name) {
    return name.is_string() && !name.get_ref<const std::string&>().empty();
  };
  if (list == rule.end() || !list->is_array() || list->empty() ||
      !std::all_of(list->begin(), list->end(), is_name)) {
    return Invalid("needs \"", field, "\": a list of one or more names.");
  }
  Names names = list->get<Names>();
  for (const std::string& name : names) {
    if (name.find('*') < name.size() - 1) {
      return Invalid("has \"", name, "\" in \"", field, "\", but * may only end a name.");
    }
  }
  return names;
}

// A quota or an approval rule on a misspelt name would silently bind nobody.
absl::StatusOr<Names> ParseKeys(const Json& rule) {
  ASSIGN_OR_RETURN(Names keys, ParseNames(rule, "keys"));
  for (const std::string& key : keys) {
    if (key != "*" && !CheckKeyName(key.substr(0, key.find('*'))).ok()) {
      return Invalid("has \"", key, R"(" in "keys", which no key can be called. Names have 1 to )",
                     "63 of a-z, 0-9, '.', '_' and '-'.");
    }
  }
  return keys;
}

absl::StatusOr<uint64_t> ParseCount(const Json& rule, const char* field, uint64_t most) {
  const auto number = rule.find(field);
  const uint64_t count =
      number != rule.end() && number->is_number_unsigned() ? number->get<uint64_t>() : 0;
  if (count >= 1 && count <= most) return count;
  return Invalid("needs a whole number from 1 to ", most, ", without quotes, as its \"", field,
                 "\".");
}

absl::StatusOr<Rights> ParseRights(const Json& rule) {
  ASSIGN_OR_RETURN(const Names names, ParseNames(rule, "rights"));
  Rights rights = 0;
  for (const std::string& name : names) {
    const auto* found = std::ranges::find(kRightNames, name, [](auto row) { return row.first; });
    if (found == kRightNames.end()) {
      return Invalid("has the unknown right \"", name, "\". Use ", DescribeAnyOf(kEveryRight), ".");
    }
    rights |= found->second;
  }
  return rights;
}

absl::Status ParseClaims(const Json& json, Policy::Rule& rule) {
  RETURN_IF_ERROR(CheckWantedClaims(json));
  rule.claims = std::make_shared<Claims>(json);
  if ((rule.permissions.rights & kApprove) != 0) {
    return Invalid(R"(has "claims" and the right "approve". An approval is counted later, when )",
                   "only its approver's name is known, so give that right by name alone.");
  }
  return absl::OkStatus();
}

absl::Status ParseRecordedClaims(const Json& json, Policy::Rule& rule) {
  constexpr size_t kLongestName = 128;
  ASSIGN_OR_RETURN(const Names names, ParseNames(json, "record_claims"));
  const auto is_unfit = [](const std::string& name) {
    return name.size() > kLongestName || name.find_first_of("=*") != std::string::npos;
  };
  if (std::ranges::any_of(names, is_unfit)) {
    return Invalid(R"(needs whole names in "record_claims", with no = or *, of at most )",
                   kLongestName, " bytes.");
  }
  if ((rule.permissions.rights & kSign) == 0) {
    return Invalid(R"(has "record_claims" but not the right "sign".)");
  }
  rule.permissions.recorded_claims.insert(names.begin(), names.end());
  return absl::OkStatus();
}

// Names the callers that a rule matches. Its count so outlives a change of its limit or its place.
std::string GroupOf(const Policy::Rule& rule) {
  const Json who = {{"callers", std::set(rule.callers.begin(), rule.callers.end())},
                    {"claims", rule.claims != nullptr ? *rule.claims : Json()}};
  const Digest digest = Sha256Of({AsView(who.dump())});
  return ToHex(View(digest).first(16));
}

absl::Status ParseQuota(const Json& json, Policy::Rule& rule) {
  const auto quota = json.find("leaves_per_day");
  if (quota == json.end()) {
    if (!json.contains("quota_per")) return absl::OkStatus();
    return Invalid(R"(has "quota_per" but no "leaves_per_day".)");
  }
  if (!quota->is_number_unsigned() ||
      quota->get<uint64_t>() > uint64_t{std::numeric_limits<int64_t>::max()}) {
    return Invalid("needs a whole number from 0 to 2^63 - 1, without quotes, as its ",
                   "\"leaves_per_day\".");
  }
  if ((rule.permissions.rights & kSign) == 0) {
    return Invalid(R"(has "leaves_per_day" but not the right "sign".)");
  }
  // Whoever can make a tag or a branch can make a new subject, and so a new caller.
  const Json per = json.value("quota_per", Json(rule.claims != nullptr ? "rule" : "caller"));
  if (per == "rule") {
    rule.permissions.quotas.shared[GroupOf(rule)] = quota->get<uint64_t>();
  } else if (per == "caller") {
    rule.permissions.quotas.own = quota->get<uint64_t>();
  } else {
    return Invalid(R"(needs "rule" or "caller" as its "quota_per".)");
  }
  return absl::OkStatus();
}

absl::StatusOr<Policy::Rule> ParseRule(const Json& json) {
  RETURN_IF_ERROR(CheckFields(json, {"callers", "keys", "rights", "leaves_per_day", "quota_per",
                                     "claims", "record_claims"}));
  Policy::Rule rule;
  ASSIGN_OR_RETURN(rule.callers, ParseNames(json, "callers"));
  ASSIGN_OR_RETURN(rule.keys, ParseKeys(json));
  ASSIGN_OR_RETURN(rule.permissions.rights, ParseRights(json));
  if (json.contains("claims")) RETURN_IF_ERROR(ParseClaims(json["claims"], rule));
  if (json.contains("record_claims")) RETURN_IF_ERROR(ParseRecordedClaims(json, rule));
  RETURN_IF_ERROR(ParseQuota(json, rule));
  return rule;
}

absl::StatusOr<Policy::ApprovalRule> ParseApprovalRule(const Json& json) {
  constexpr const char* kLife = "expires_after_seconds";
  RETURN_IF_ERROR(CheckFields(json, {"keys", "for", "count", kLife}));
  Policy::ApprovalRule rule{.life = kDefaultApprovalLife};
  ASSIGN_OR_RETURN(rule.keys, ParseKeys(json));
  ASSIGN_OR_RETURN(const Names kinds, ParseNames(json, "for"));
  for (const std::string& kind : kinds) {
    if (kind != "sign" && kind != "admin") {
      return Invalid("has \"", kind, R"(" in "for". Use "sign" or "admin".)");
    }
    rule.kinds.push_back(kind == "sign" ? Guarded::kSign : Guarded::kAdmin);
  }
  ASSIGN_OR_RETURN(rule.count, ParseCount(json, "count", kMostApprovers));
  if (json.contains(kLife)) {
    ASSIGN_OR_RETURN(const uint64_t seconds,
                     ParseCount(json, kLife, absl::ToInt64Seconds(kLongestApprovalLife)));
    rule.life = absl::Seconds(seconds);
  }
  return rule;
}

absl::StatusOr<Issuer> ParseIssuer(const Json& json, const std::vector<Issuer>& earlier) {
  RETURN_IF_ERROR(
      CheckFields(json, {"name", "issuer", "audience", "jwks_file", "ca_file", "token_file"}));
  Issuer issuer;
  for (const auto& [field, text, required] : {std::tuple("name", &issuer.name, true),
                                              {"issuer", &issuer.url, true},
                                              {"audience", &issuer.audience, true},
                                              {"jwks_file", &issuer.jwks_file, false},
                                              {"ca_file", &issuer.ca_file, false},
                                              {"token_file", &issuer.token_file, false}}) {
    if (!required && !json.contains(field)) continue;
    if (const Json value = json.value(field, Json()); value.is_string()) *text = value;
    if (text->empty()) return Invalid("needs text as its \"", field, "\".");
  }
  if (!CheckKeyName(issuer.name).ok()) {
    return Invalid(R"(needs a "name" of 1 to 63 of a-z, 0-9, '.', '_' and '-'.)");
  }
  if (issuer.jwks_file.empty() && !issuer.url.starts_with("https://")) {
    return Invalid(R"(needs an "issuer" that starts with https://, or else a "jwks_file".)");
  }
  if (!issuer.jwks_file.empty() && !(issuer.ca_file + issuer.token_file).empty()) {
    return Invalid(R"(has a "jwks_file", so it would not use "ca_file" or "token_file".)");
  }
  for (const Issuer& other : earlier) {
    if (other.name != issuer.name && other.url != issuer.url) continue;
    return Invalid(R"(has the "name" or the "issuer" of an earlier one. Give each once.)");
  }
  return issuer;
}

// An entry that is too long for an event is known by its start and its digest.
std::string Summarised(std::string_view section, const Json& entry) {
  constexpr size_t kLongest = size_t{16} << 10;
  constexpr size_t kStart = 1024;
  std::string text = absl::StrCat(section, " ", entry.dump(-1, ' ', /*ensure_ascii=*/true));
  if (text.size() <= kLongest) return text;
  return absl::StrCat(text.substr(0, kStart), "... sha256=", ToHex(Sha256Of({AsView(text)})));
}

}  // namespace

absl::StatusOr<Policy> Policy::Parse(View file) {
  ASSIGN_OR_RETURN(const Secret text, DecodeText(file, "the policy"));
  ASSIGN_OR_RETURN(const Json json, ParseJson(AsText(text.view()), "the policy"));
  RETURN_IF_ERROR(CheckNoFieldRepeats(AsText(text.view())));
  if (const absl::Status status = CheckFields(json, {"rules", "approvals", "issuers"});
      !status.ok()) {
    return Invalid("the policy ", status.message());
  }
  const auto rules = json.find("rules");
  if (rules == json.end() || !rules->is_array()) {
    return Invalid("the policy needs \"rules\": a list.");
  }
  Policy policy;
  policy.summary_.sha256 = ToHex(Sha256Of({file}));
  for (const auto& [section, entries] : json.items()) {
    for (const Json& entry : entries) {
      policy.summary_.entries.insert(Summarised(section, entry));
    }
  }
  std::set<std::string> recorded;
  for (const Json& entry : *rules) {
    absl::StatusOr<Rule> rule = ParseRule(entry);
    if (!rule.ok()) {
      return Invalid("rule ", policy.rules_.size() + 1, " of the policy ", rule.status().message());
    }
    recorded.insert(rule->permissions.recorded_claims.begin(),
                    rule->permissions.recorded_claims.end());
    policy.Add(*std::move(rule));
  }
  if (recorded.size() > kMaxRecordedClaims) {
    return Invalid(R"(the policy may have )", kMaxRecordedClaims,
                   R"( different names in "record_claims".)");
  }

  const Json approvals = json.value("approvals", Json::array());
  if (!approvals.is_array()) return Invalid("the policy's \"approvals\" must be a list.");
  for (const Json& entry : approvals) {
    const size_t index = policy.approval_rules_.size();
    absl::StatusOr<ApprovalRule> rule = ParseApprovalRule(entry);
    if (!rule.ok()) {
      return Invalid("entry ", index + 1, " of the policy's \"approvals\" ",
                     rule.status().message());
    }
    for (const std::string& key : rule->keys) policy.approvals_by_key_.Add(key, index);
    policy.approval_rules_.push_back(*std::move(rule));
  }

  const Json issuers = json.value("issuers", Json::array());
  if (!issuers.is_array() || issuers.size() > kMostIssuers) {
    return Invalid("the policy's \"issuers\" must be a list of at most ", kMostIssuers, ".");
  }
  for (const Json& entry : issuers) {
    absl::StatusOr<Issuer> issuer = ParseIssuer(entry, policy.issuers_);
    if (!issuer.ok()) {
      return Invalid("entry ", policy.issuers_.size() + 1, " of the policy's \"issuers\" ",
                     issuer.status().message());
    }
    policy.issuers_.push_back(*std::move(issuer));
  }
  return policy;
}

}  // namespace leafkeep
