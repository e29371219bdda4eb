#include "storage/witness/table_indices.h"

namespace leafkeep {
namespace {

absl::Status NotATable() {
  return Error(Reason::kWitnessUnavailable,
               "the TPM's index holds something other than Leafkeep's table, or that is damaged. "
               "Follow \"Unconfirmed keys\" in the runbook.");
}

}  // namespace

// The TCG's registry of handles leaves 0x1800000 to 0x1bfffff to the TPM's owner.
TableIndices::TableIndices(const std::string& tcti, absl::Duration timeout)
    : first_(tcti, "0x1804c4b", AnchorTable::kCopySize, timeout),
      second_(tcti, "0x1804c4c", AnchorTable::kCopySize, timeout),
      joint_(tcti, "0x1004c4b", AnchorTable::kSize, timeout) {}

absl::StatusOr<std::optional<AnchorTable>> TableIndices::Find() {
  ASSIGN_OR_RETURN(const Bytes first, first_.ReadIfWritten());
  ASSIGN_OR_RETURN(const Bytes second, second_.ReadIfWritten());
  if (first.empty() && second.empty()) {
    ASSIGN_OR_RETURN(const Bytes both, joint_.ReadIfWritten());
    if (both.empty()) return std::nullopt;
    is_joint_ = true;
    if (auto table = AnchorTable::Decode(both)) return table;
    return NotATable();
  }
  std::optional<AnchorTable> table = AnchorTable::Decode(Concat({first, second}));
  if (!table.has_value()) return NotATable();
  if (!first.empty() && !second.empty()) return table;
  // Either Make was cut short, or an index was removed. That one may have had the newer copy.
  if (table->writes == 0) return std::nullopt;
  return NotATable();
}

absl::Status TableIndices::Make(const AnchorTable& table) {
  for (const TpmIndex* index : {&first_, &second_}) {
    RETURN_IF_ERROR(index->Define());
    RETURN_IF_ERROR(index->Write(0, table.Encode(), Descriptor()));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<AnchorTable>> TableIndices::Read() const {
  if (is_joint_) {
    ASSIGN_OR_RETURN(const Bytes both, joint_.Read());
    return AnchorTable::Decode(both);
  }
  ASSIGN_OR_RETURN(const Bytes first, first_.Read());
  ASSIGN_OR_RETURN(const Bytes second, second_.Read());
  return AnchorTable::Decode(Concat({first, second}));
}

absl::Status TableIndices::Write(const AnchorTable& table, const Descriptor& lock) const {
  if (is_joint_) return joint_.Write(table.offset(), table.Encode(), lock);
  return (table.offset() == 0 ? first_ : second_).Write(0, table.Encode(), lock);
}

}  // namespace leafkeep
