#include "service/access/claims.h"

#include <algorithm>
#include <string>

#include "nlohmann/json.hpp"
#include "proto/api_limits.h"

// NOLINTBEGIN(misc-no-recursion): ParseJson bounds the depth.
namespace leafkeep {
namespace {

std::string TextOf(const Claims& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

const Claims* FindClaim(const Claims& given, const std::string& name) {
  if (const auto whole = given.find(name); whole != given.end()) return &*whole;
  const size_t slash = name.find('/');
  const auto outer = given.find(name.substr(0, slash));
  return outer == given.end() ? nullptr : FindClaim(*outer, name.substr(slash + 1));
}

absl::Status NeedsValues() {
  return absl::InvalidArgumentError(R"(needs values in "claims", such as {"ref": "refs/tags/*"}.)");
}

absl::Status CheckPatterns(const Claims& wanted) {
  if (wanted.empty()) return NeedsValues();  // Null, or an empty list or object.
  if (wanted.is_structured()) {
    for (const Claims& part : wanted) RETURN_IF_ERROR(CheckPatterns(part));
    return absl::OkStatus();
  }
  const std::string pattern = TextOf(wanted);
  if (pattern.empty() || pattern.find('*') >= pattern.size() - 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("has \"", pattern, R"(" in "claims", but * may only end a value.)"));
}

}  // namespace

bool HasClaims(const Claims& given, const Claims& wanted) {
  if (wanted.is_array())
    return std::ranges::any_of(wanted, [&](const Claims& one) { return HasClaims(given, one); });
  if (given.is_array())
    return std::ranges::any_of(given, [&](const Claims& one) { return HasClaims(one, wanted); });
  if (!wanted.is_object())
    return !given.is_object() && !given.is_null() && Matches(TextOf(wanted), TextOf(given));
  return std::ranges::all_of(wanted.get_ref<const Claims::object_t&>(), [&](const auto& field) {
    const auto found = given.find(field.first);
    return found != given.end() && HasClaims(*found, field.second);
  });
}

Labels ClaimsToRecord(const Claims& given, const std::set<std::string>& names) {
  Labels values;
  for (const std::string& name : names) {
    const Claims* claim = FindClaim(given, name);
    if (claim == nullptr) continue;
    std::string& value = values[name] = TextOf(*claim);
    size_t room = kMaxLabelSize - name.size();
    if (value.size() <= room) continue;
    // Not within a letter of UTF-8.
    for (room -= 3; (static_cast<uint8_t>(value[room]) & 0xc0) == 0x80;) --room;
    value = value.substr(0, room) + "...";
  }
  return values;
}

absl::Status CheckWantedClaims(const Claims& wanted) {
  return wanted.is_object() ? CheckPatterns(wanted) : NeedsValues();
}

}  // namespace leafkeep
// NOLINTEND(misc-no-recursion)
