// Reads what `leafkeep audit export` wrote, at one site or several.

#ifndef LEAFKEEP_CLI_AUDIT_EXPORTS_H_
#define LEAFKEEP_CLI_AUDIT_EXPORTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "cli/shell/files.h"
#include "leafkeep/v1/resources.pb.h"

namespace leafkeep::cli {

// Such an entry says which site has some leaves, and not what became of them.
inline bool IsAboutRanges(const v1::LedgerEntry& entry) {
  return entry.kind() == v1::LEDGER_ENTRY_KIND_HANDED ||
         entry.kind() == v1::LEDGER_ENTRY_KIND_ELSEWHERE ||
         entry.kind() == v1::LEDGER_ENTRY_KIND_RECEIVED;
}

struct Exports {
  // `version` is such as "firmware version 2", and names the file too if there are several.
  using Visitor =
      absl::FunctionRef<absl::Status(const std::string& version, const v1::LedgerEntry&)>;

  absl::Status ForEachEntry(Visitor visit) const;
  absl::Status ForEachEntryOf(const InputFile& file, Visitor visit) const;

  std::vector<InputFile> files;
  std::string key;       // If set, only this key's entries count.
  uint32_t version = 0;  // Likewise.
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_EXPORTS_H_
