// The certificates and the policy in force, which follow their files.

#ifndef LEAFKEEP_SERVICE_ACCESS_FILES_H_
#define LEAFKEEP_SERVICE_ACCESS_FILES_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "service/access/policy.h"
#include "service/access/tls.h"
#include "service/telemetry/log.h"
#include "service/telemetry/metrics.h"
#include "service/watched_files.h"

namespace leafkeep {

// Until Watch, stands for plaintext: no TLS, and a policy that allows everything.
class AccessFiles {
 public:
  struct Paths {
    std::string tls_cert;
    std::string tls_key;
    std::string client_ca;
    std::string policy;
  };

  AccessFiles(Log& log, Metrics& metrics);

  // Loads the files, and fails if one is broken.
  absl::Status Watch(const Paths& paths);
  // Takes up changes. Broken files leave the old ones in force, and are logged and counted.
  void Reload();

  const TlsCredentials* tls() const { return tls_ ? &*tls_ : nullptr; }
  // For any thread.
  const std::atomic<std::shared_ptr<const Policy>>& policy() const { return policy_; }

 private:
  Log& log_;
  Metrics& metrics_;
  std::optional<TlsCredentials> tls_;
  std::atomic<std::shared_ptr<const Policy>> policy_;
  std::vector<std::pair<Reloaded, WatchedFiles>> watched_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_FILES_H_
