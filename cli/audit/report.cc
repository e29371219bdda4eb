#include "cli/audit/report.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

constexpr uint64_t kRecordsAtATime = 1000;

// RFC 4180. A spreadsheet takes a cell for a formula by its first character, unless that is an
// apostrophe. In some countries, it starts a new cell at each semicolon.
void AppendCsv(std::string* line, const std::string& cell) {
  std::string text;
  bool at_start = true;
  for (const char byte : cell) {
    if (at_start && std::string_view("=+-@").find(byte) != std::string_view::npos) text += '\'';
    if (byte != ' ' && byte != '"') at_start = byte == ';';
    text += byte;
  }
  const bool plain = text.find_first_of("\",;") == std::string::npos;
  *line += plain ? text : absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

}  // namespace

std::string TimeText(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

Cells LabelTexts(const google::protobuf::Map<std::string, std::string>& labels) {
  Cells texts;
  for (const auto& [name, value] : labels) texts.push_back(absl::StrCat(name, "=", value));
  std::ranges::sort(texts);
  return texts;
}

Option DeclareFormat(Parser& parser, std::string* format) {
  return parser.Add("--format", format, "How to write them")
      .Shown("FORMAT")
      .OneOf({"jsonl", "csv", "table"})
      .NotFromEnvironment();
}

Report::Report(std::string format, Cells columns, OutputFile::Sink sink)
    : format_(std::move(format)), columns_(std::move(columns)), sink_(sink) {
  if (format_ == "csv") AddRow(columns_);
}

absl::Status Report::Add(const google::protobuf::Message& record,
                         absl::FunctionRef<Cells()> cells) {
  if (format_ == "jsonl") {
    absl::StrAppend(&lines_, JsonText(record), "\n");
  } else {
    AddRow(cells());
  }
  return ++records_ % kRecordsAtATime == 0 ? Flush() : absl::OkStatus();
}

void Report::AddRow(Cells cells) {
  for (std::string& cell : cells) cell = Inert(cell);
  if (format_ == "csv") {
    absl::StrAppend(&lines_, absl::StrJoin(cells, ",", AppendCsv), "\n");
    return;
  }
  if (rows_.empty()) {
    for (std::string& title : rows_.emplace_back(columns_)) absl::AsciiStrToUpper(&title);
  }
  for (std::string& cell : cells) {
    if (cell.empty()) cell = "-";
  }
  rows_.push_back(std::move(cells));
}

absl::Status Report::Flush() {
  lines_ += FormatTable(std::exchange(rows_, {}));
  return sink_(AsView(std::exchange(lines_, "")));
}

}  // namespace leafkeep::cli
