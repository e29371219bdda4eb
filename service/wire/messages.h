// Between the API's messages and the types of core and storage.

#ifndef LEAFKEEP_SERVICE_WIRE_MESSAGES_H_
#define LEAFKEEP_SERVICE_WIRE_MESSAGES_H_

#include <string>

#include "leafkeep/v1/resources.pb.h"
#include "storage/approvals/approval.h"
#include "storage/events/audit_event.h"
#include "storage/ledger/audit.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// The years 1 to 9999.
inline constexpr absl::Time kFirstTimestamp = absl::FromUnixSeconds(-62'135'596'800);
inline constexpr absl::Time kLastTimestamp = absl::FromUnixSeconds(253'402'300'799);

KeySettings FromMessage(const v1::KeySettings& message);

void Fill(absl::Time time, google::protobuf::Timestamp& message);  // Within those years.
void Fill(const KeyInfo& key, v1::Key& message);
void Fill(const VersionInfo& version, v1::KeyVersion& message);
void Fill(const std::string& key, const LedgerPage& page, const LedgerEntry& entry,
          v1::LedgerEntry& message);
void Fill(const ApprovalInfo& info, v1::Approval& message);
void Fill(const AuditEvent& event, v1::Event& message);
void Fill(const VersionRef& ref, const Finding& finding, v1::Finding& message);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_WIRE_MESSAGES_H_
