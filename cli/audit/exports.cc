#include "cli/audit/exports.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "cli/audit/event_text.h"
#include "cli/shell/json.h"
#include "core/algorithm.h"

namespace leafkeep::cli {
namespace {

constexpr size_t kMaxLineSize = size_t{256} << 10;

}  // namespace

absl::Status Exports::ForEachEntry(Visitor visit) const {
  for (const InputFile& file : files) RETURN_IF_ERROR(ForEachEntryOf(file, visit));
  return absl::OkStatus();
}

absl::Status Exports::ForEachEntryOf(const InputFile& file, Visitor visit) const {
  std::string line;
  uint64_t number = 0;
  v1::LedgerEntry entry;
  const auto end_line = [&]() -> absl::Status {
    const std::string whole = std::exchange(line, "");
    // Exports that were joined may each begin with a byte-order mark.
    const auto json = absl::StripAsciiWhitespace(absl::StripPrefix(whole, "\xef\xbb\xbf"));
    ++number;
    if (json.empty() || json.starts_with(kEventLineStart)) return absl::OkStatus();
    if (!FromJson(json, entry).ok() || entry.key().empty() || entry.span() == 0 ||
        entry.leaf() > kMaxCapacity || entry.span() > kMaxCapacity) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, " of ", file.name(), " is not a ledger entry. Use the ",
                       "output of `leafkeep audit export`, as JSON Lines in UTF-8."));
    }
    const bool wanted =
        (key.empty() || entry.key() == key) && (version == 0 || entry.version() == version);
    if (!wanted) return absl::OkStatus();
    return visit(absl::StrCat(entry.key(), " version ", entry.version(),
                              files.size() > 1 ? " in " + file.name() : ""),
                 entry);
  };
  RETURN_IF_ERROR(file.Read("Reading the ledger", [&](View piece) {
    for (const char byte : AsText(piece)) {
      line += byte;
      if (byte == '\n' || line.size() > kMaxLineSize) RETURN_IF_ERROR(end_line());
    }
    return absl::OkStatus();
  }));
  return end_line();
}

}  // namespace leafkeep::cli
