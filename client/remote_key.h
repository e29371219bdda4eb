// Signs with a key in the daemon in such a way that a retry never costs a second leaf.

#ifndef LEAFKEEP_CLIENT_REMOTE_KEY_H_
#define LEAFKEEP_CLIENT_REMOTE_KEY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/batching.h"
#include "client/client.h"
#include "client/message_source.h"
#include "core/algorithm.h"

namespace leafkeep::client {

class Merger;

struct Signature {
  Bytes bytes;
  std::optional<uint64_t> leaf;       // Of a stateful key.
  std::optional<uint64_t> remaining;  // Absent if the key has no limit.
  bool replayed = false;              // An earlier attempt had spent the leaf.
  std::string request_id;
};

// One version of a key, pinned: a rotation between two attempts cannot move a request. Open it
// again to follow a promotion. Thread-safe.
class RemoteKey {
 public:
  // Version 0 is the one that is primary now. Spends nothing.
  static absl::StatusOr<RemoteKey> Open(Client client, std::string name, uint32_t version = 0);

  const std::string& name() const { return name_; }
  uint32_t version() const { return version_; }
  const Algorithm& algorithm() const { return *algorithm_; }
  View public_key() const { return public_key_; }  // Raw.

  // These spend a leaf for each message, retry with one request id and check the CRCs. Where a
  // leaf may be spent although they failed, UnsettledOf the error tells how to ask again. A message
  // that is too long for one call is streamed, or for ECDSA hashed here. Other stateless keys sign
  // up to 15 MiB.
  absl::StatusOr<Signature> Sign(View message, const SignOptions& options = {}) const;
  absl::StatusOr<Signature> Sign(const MessageSource& message,
                                 const SignOptions& options = {}) const;
  // Any number of messages, in as few calls as the limits allow. One result for each, in order.
  std::vector<absl::StatusOr<Signature>> SignAll(std::span<const SignItem> items) const;

  // With these two, a caller opens all of its approval requests before it waits for any. The
  // first gives a key whose calls fail at once with APPROVAL_REQUIRED. The second waits for such
  // refusals, as the options say, and turns each whose call should be repeated into OK.
  RemoteKey WithoutWaiting() const;
  std::vector<absl::Status> AwaitApprovals(std::vector<absl::Status> refusals) const;

  // Fails if the key cannot sign a message of this size with these options.
  absl::Status Check(uint64_t message_size, const SignOptions& options) const;

 private:
  RemoteKey(Client client, std::string name) : client_(std::move(client)), name_(std::move(name)) {}

  absl::StatusOr<Signature> SignAlone(View message, const SignOptions& options) const;
  absl::StatusOr<Signature> SignStream(const MessageSource& message,
                                       const SignOptions& options) const;
  absl::StatusOr<Signature> SignOwnDigest(const MessageSource& message, SignOptions options) const;
  std::vector<absl::StatusOr<Signature>> SignBatch(std::span<const SignItem> items) const;
  absl::StatusOr<Signature> Accept(const absl::StatusOr<v1::SignResponse>& response,
                                   const std::string& request_id, bool was_unsettled) const;

  Client client_;
  std::string name_;
  uint32_t version_ = 0;
  bool waits_ = true;
  const Algorithm* algorithm_ = nullptr;  // The client owns it.
  Bytes public_key_;
  std::shared_ptr<Merger> merger_;  // Null if calls are not merged.
};

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_REMOTE_KEY_H_
