// The certificates, the policy and the issuers' keys in force, which follow their sources.

#ifndef LEAFKEEP_SERVICE_ACCESS_FILES_H_
#define LEAFKEEP_SERVICE_ACCESS_FILES_H_

#include <atomic>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "service/access/policy.h"
#include "service/access/tls.h"
#include "service/telemetry/log.h"
#include "service/telemetry/metrics.h"
#include "service/tokens/issuers.h"
#include "service/watched_files.h"

namespace leafkeep {

// Until Watch, stands for plaintext: no TLS, and a policy that allows everything.
class AccessFiles {
 public:
  struct Paths {
    std::string tls_cert;
    std::string tls_key;
    std::string client_ca;  // May be empty where tokens are allowed.
    std::string policy;
  };

  AccessFiles(Log& log, Metrics& metrics);

  // Loads the files, and fails if one is broken.
  absl::Status Watch(const Paths& paths, bool allow_tokens);
  // Takes up changes. Broken files leave the old ones in force, and are logged and counted.
  void Reload();

  const TlsCredentials* tls() const { return tls_ ? &*tls_ : nullptr; }
  // For any thread.
  Issuers* issuers() { return issuers_ ? &*issuers_ : nullptr; }
  const std::atomic<std::shared_ptr<const Policy>>& policy() const { return policy_; }

 private:
  void ReportIssuers();

  Log& log_;
  Metrics& metrics_;
  std::optional<TlsCredentials> tls_;
  std::optional<Issuers> issuers_;
  std::set<std::string> failing_issuers_;
  std::atomic<std::shared_ptr<const Policy>> policy_;
  std::vector<std::pair<Reloaded, WatchedFiles>> watched_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_FILES_H_
