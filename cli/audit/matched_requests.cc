#include "cli/audit/matched_requests.h"

#include <map>
#include <tuple>

namespace leafkeep::cli {

absl::StatusOr<Matching> MatchRequests(const Registry& registry,
                                       const std::vector<v1::Approval>& requests,
                                       const std::vector<std::string>& paths) {
  // A file's digests depend on the algorithm, the context and the pre-hash.
  using Way = std::tuple<std::string, std::string, std::string>;
  std::map<Way, std::multimap<Bytes, size_t>> by_digest;
  Matching matching;
  for (const v1::Approval& it : requests) {
    if (!it.digest().empty()) {
      by_digest[{it.algorithm(), it.context(), it.prehash()}].emplace(ToBytes(AsView(it.digest())),
                                                                      matching.requests.size());
    }
    matching.requests.push_back({it});
  }

  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(FileForms file, FileForms::Open(path));
    bool has_one = false;
    for (const auto& [way, indices] : by_digest) {
      const auto& [name, context, prehash] = way;
      ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(name));
      ASSIGN_OR_RETURN(const std::vector<Form> forms,
                       file.With(*algorithm, AsView(context), prehash));
      for (const Form& form : forms) {
        for (auto [found, end] = indices.equal_range(form.digest); found != end; ++found) {
          has_one = true;
          MatchedRequest& match = matching.requests[found->second];
          if (match.file.empty()) std::tie(match.file, match.form) = std::tie(file.name(), form);
        }
      }
    }
    if (!has_one) matching.files_without_one.push_back(file.name());
  }
  return matching;
}

}  // namespace leafkeep::cli
