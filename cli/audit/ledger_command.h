// What the commands on the ledger share: which keys and versions they visit.

#ifndef LEAFKEEP_CLI_AUDIT_LEDGER_COMMAND_H_
#define LEAFKEEP_CLI_AUDIT_LEDGER_COMMAND_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"

namespace leafkeep::cli {

// A command on the ledgers of all keys, of one key or of one version.
class LedgerCommand : public Command {
 protected:
  using Visitor = absl::FunctionRef<absl::Status(const std::string& key, uint32_t version)>;

  void DeclareScope(Parser& parser) {
    parser.Add("--key", &key_, "Default: every key that you may read").Shown("NAME");
    parser.Add("--key-version", &version_, "Default: every version");
  }

  absl::Status ForEachVersion(Session& session, Visitor visit) const {
    if (key_.empty() && version_ != 0) {
      return absl::InvalidArgumentError("--key-version needs --key.");
    }
    if (version_ != 0) return visit(key_, version_);
    // A version that was never generated has no ledger, nor has a gap in the numbers.
    const auto visit_if_ready = [&](const std::string& key, uint32_t version) {
      const absl::Status status = visit(key, version);
      return ReasonOf(status) == Reason::kKeyNotReady ? absl::OkStatus() : status;
    };
    // Counting up needs only the right "audit", where asking for the key would need "read".
    for (uint32_t version = 1; !key_.empty(); ++version) {
      const absl::Status status = visit_if_ready(key_, version);
      if (version > 1 && ReasonOf(status) == Reason::kKeyNotFound) return absl::OkStatus();
      RETURN_IF_ERROR(status);
    }
    bool any = false;
    RETURN_IF_ERROR(ForEachKey(session, [&](const v1::Key& key) {
      any = true;
      for (const v1::KeyVersion& version : key.versions()) {
        RETURN_IF_ERROR(visit_if_ready(key.name(), version.version()));
      }
      return absl::OkStatus();
    }));
    if (!any) Note("There is no key that you may read. With only the right \"audit\", give --key.");
    return absl::OkStatus();
  }

  std::string key_;
  uint32_t version_ = 0;
};

template <typename Request>
Request RequestFor(const std::string& key, uint32_t version) {
  Request request;
  request.set_key(key);
  request.set_version(version);
  return request;
}

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_LEDGER_COMMAND_H_
