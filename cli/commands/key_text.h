// What the commands on keys share: fetching keys, their settings, and words for their state.

#ifndef LEAFKEEP_CLI_COMMANDS_KEY_TEXT_H_
#define LEAFKEEP_CLI_COMMANDS_KEY_TEXT_H_

#include <optional>
#include <string>
#include <vector>

#include "cli/shell/session.h"
#include "client/paging.h"
#include "leafkeep/v1/key_service.pb.h"

namespace leafkeep::cli {

// client::ForEachPage, on the session's daemon.
absl::Status ForEachPage(Session& session, auto method, auto request, auto visit) {
  ASSIGN_OR_RETURN(const Client* daemon, session.client());
  return client::ForEachPage(*daemon, method, std::move(request), visit);
}

absl::StatusOr<v1::Key> GetKey(Session& session, const std::string& name);

// Visits every key that the caller may read, by name.
absl::Status ForEachKey(Session& session, absl::FunctionRef<absl::Status(const v1::Key&)> visit);

// Version 0 is the primary one.
absl::StatusOr<v1::KeyVersion> FindVersion(const v1::Key& key, uint32_t version);

// "firmware version 2".
std::string NameOf(const v1::KeyVersion& version);
// "1,016 signatures left", or "no limit on signatures".
std::string RemainingOf(const v1::KeyVersion& version);

// "leaves 64 to 127, to site 3f9a...", for each range that the version has handed over.
std::vector<std::string> RangesOut(const v1::KeyVersion& version);

// A sentence, or nothing if the algorithm is a standard.
std::string ResearchNotice(Session& session, const std::string& algorithm);

// The key's settings, and a row for each version.
void PrintKey(Session& session, const v1::Key& key);
// A row for each version of each key.
void PrintVersions(const google::protobuf::RepeatedPtrField<v1::Key>& keys);

class SettingsOptions {
 public:
  void Declare(Parser& parser);
  v1::KeySettings ToProto() const;  // Has only the fields that were given.

 private:
  std::optional<uint64_t> max_signatures_, reserve_;
  std::optional<uint32_t> successor_at_;
  std::optional<bool> auto_promote_, exportable_, anchored_;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_KEY_TEXT_H_
