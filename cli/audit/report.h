// Records as JSON Lines, CSV or a table, written as they arrive.

#ifndef LEAFKEEP_CLI_AUDIT_REPORT_H_
#define LEAFKEEP_CLI_AUDIT_REPORT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "cli/shell/files.h"
#include "cli/shell/session.h"
#include "google/protobuf/map.h"
#include "google/protobuf/timestamp.pb.h"

namespace leafkeep::cli {

using Cells = std::vector<std::string>;

// Such as "2030-12-31T23:59:59Z".
std::string TimeText(const google::protobuf::Timestamp& time);
// "NAME=VALUE" for each, by name.
Cells LabelTexts(const google::protobuf::Map<std::string, std::string>& labels);

Option DeclareFormat(Parser& parser, std::string* format);

// No cell can become a formula in a spreadsheet, or a command to a terminal.
class Report {
 public:
  // `sink` must outlive it.
  Report(std::string format, Cells columns, OutputFile::Sink sink);

  // `cells` is not asked for JSON Lines.
  absl::Status Add(const google::protobuf::Message& record, absl::FunctionRef<Cells()> cells);
  absl::Status Finish() { return Flush(); }

  uint64_t records() const { return records_; }

 private:
  void AddRow(Cells cells);
  absl::Status Flush();

  const std::string format_;
  const Cells columns_;
  const OutputFile::Sink sink_;
  uint64_t records_ = 0;
  std::string lines_;
  std::vector<Cells> rows_;  // Of a table, which is aligned a stretch at a time.
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_REPORT_H_
