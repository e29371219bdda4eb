#include "service/access/claims.h"

#include <utility>
#include <vector>

#include "nlohmann/json.hpp"

namespace leafkeep {

Claims ClaimsOf(const nlohmann::json& object) {
  using Json = nlohmann::json;
  Claims claims;
  std::vector<std::pair<Json::json_pointer, const Json*>> unread = {
      {Json::json_pointer(), &object}};
  while (!unread.empty()) {
    const auto [path, value] = std::move(unread.back());
    unread.pop_back();
    if (value->is_structured()) {
      for (const auto& item : value->items()) {
        unread.emplace_back(value->is_object() ? path / item.key() : path, &item.value());
      }
    } else if (!value->is_null()) {
      claims.emplace(path.to_string(),
                     value->is_string() ? value->get<std::string>() : value->dump());
    }
  }
  return claims;
}

}  // namespace leafkeep
