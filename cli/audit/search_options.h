// The options that narrow an export. None reads the environment, where `sign` may have its own.

#ifndef LEAFKEEP_CLI_AUDIT_SEARCH_OPTIONS_H_
#define LEAFKEEP_CLI_AUDIT_SEARCH_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "cli/audit/carried_messages.h"
#include "cli/audit/file_forms.h"
#include "cli/commands/label_option.h"
#include "formats/signature.h"
#include "leafkeep/v1/key_service.pb.h"

namespace leafkeep::cli {

class SearchOptions {
 public:
  void Declare(Parser& parser);
  absl::Status Read();

  bool any() const { return file_.has_value() || filter_.ByteSizeLong() > 0; }
  bool Replaces(const OutputFile& output) const {
    return file_.has_value() && output.Replaces(path());
  }

  // Returns false if no entry of the request's version can match.
  absl::StatusOr<bool> Narrow(Session& session, v1::ListLedgerEntriesRequest& request);

  // Tells the user what a search that is over does and does not show.
  void Explain(uint64_t matches) const;

 private:
  const std::string& path() const { return path_.empty() ? signature_path_ : path_; }
  absl::Status ReadTimes();
  absl::Status ReadFile();
  absl::StatusOr<bool> NarrowToFile(const Algorithm& algorithm, v1::LedgerFilter& filter);

  std::string since_, until_, caller_, request_id_, path_, signature_path_, context_, prehash_;
  LabelOption labels_;
  LabelOption claims_{"--claim"};
  v1::LedgerFilter filter_;
  std::optional<FileForms> file_;
  std::vector<CarriedMessage> carried_;
  std::optional<formats::Signature> bare_signature_;  // With --signature, if it shows no message.
  std::vector<std::string> compared_;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_SEARCH_OPTIONS_H_
