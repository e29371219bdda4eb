// Between the API's messages and the types of core and storage.

#ifndef LEAFKEEP_SERVICE_RPC_MESSAGES_H_
#define LEAFKEEP_SERVICE_RPC_MESSAGES_H_

#include <string>

#include "leafkeep/v1/resources.pb.h"
#include "storage/ledger/audit.h"
#include "storage/types/key_info.h"

namespace leafkeep {

KeySettings FromMessage(const v1::KeySettings& message);

void Fill(const KeyInfo& key, v1::Key& message);
void Fill(const VersionInfo& version, v1::KeyVersion& message);
void Fill(const std::string& key, const LedgerPage& page, const LedgerEntry& entry,
          v1::LedgerEntry& message);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_MESSAGES_H_
