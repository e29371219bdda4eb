// The issuers that the policy names, and the callers that their tokens stand for.

#ifndef LEAFKEEP_SERVICE_TOKENS_ISSUERS_H_
#define LEAFKEEP_SERVICE_TOKENS_ISSUERS_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/crypto.h"
#include "core/mutex.h"
#include "service/tokens/key_source.h"

namespace leafkeep {

// Identify is for any thread, and never waits for an issuer. The rest is for one thread.
class Issuers {
 public:
  // Follows these from now on. One that has not changed keeps its keys.
  void Follow(const std::vector<Issuer>& issuers);

  // How each issuer's last attempt to load its keys went, by name, once there has been one.
  std::map<std::string, absl::Status> Outcomes() const;

  // For the start: gives each issuer a few seconds to answer. Fails only on a broken jwks_file.
  absl::Status AwaitKeys() const;

  // By the issuers in `policy`. Fails with NO_IDENTITY or ISSUER_UNAVAILABLE.
  absl::StatusOr<Caller> Identify(const Policy& policy, std::string_view token);

 private:
  // A token that has passed the check. That takes as long as signing.
  struct Known {
    std::string issuer_url;
    std::shared_ptr<const KeySet> keys;
    Caller holder;
  };

  KeySource* SourceOf(const Issuer& issuer) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::StatusOr<std::shared_ptr<const KeySet>> KeysOf(const Issuer& issuer) const;
  std::shared_ptr<const Known> Recall(const Digest& token) const;
  void Remember(const Digest& token, size_t size, Known known);
  absl::Status RefuseUnknownKey(const Issuer& issuer, const KeySet& keys) const;

  mutable Mutex mutex_;
  std::vector<std::unique_ptr<KeySource>> sources_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<Digest, std::shared_ptr<const Known>> known_ ABSL_GUARDED_BY(mutex_);
  size_t known_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TOKENS_ISSUERS_H_
