#include "storage/keys/creation.h"

#include <vector>

#include "proto/request_id.h"

namespace leafkeep {

absl::StatusOr<Creation> Creation::For(std::string_view caller, std::string_view request_id,
                                       View arguments) {
  RETURN_IF_ERROR(CheckRequestId(request_id));
  Creation creation;
  if (request_id.empty()) return creation;
  const Digest id = Sha256Of({Fields("leafkeep creation").Add(caller).Add(request_id).bytes()});
  creation.name_ = Concat({id, Sha256Of({id, arguments})});
  return creation;
}

absl::StatusOr<std::optional<uint32_t>> Creation::FindEarlier(Tables& tables,
                                                              const std::string& key) const {
  if (name_.empty()) return std::nullopt;
  for (const size_t matched : {name_.size(), sizeof(Digest)}) {
    ASSIGN_OR_RETURN(std::vector<VersionRow> rows,
                     tables.ReadVersions({.key = key, .made_by = View(name_).first(matched)}));
    std::erase_if(rows, [](const VersionRow& row) { return row.failed(); });
    if (rows.empty()) continue;
    if (matched == name_.size()) return rows.front().ref.version;
    return Error(Reason::kRequestIdReused, "this request id made ", Describe(rows.front().ref),
                 ", by another call or with other arguments. Give each request its own id.");
  }
  return std::nullopt;
}

}  // namespace leafkeep
