// Signs with a key in the daemon in such a way that a retry never costs a second leaf.

#ifndef LEAFKEEP_CLIENT_REMOTE_KEY_H_
#define LEAFKEEP_CLIENT_REMOTE_KEY_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/shell/files.h"
#include "cli/shell/session.h"
#include "core/algorithm.h"

namespace leafkeep::cli {

struct SignOptions {
  std::string request_id;  // If empty, one is made up.
  Bytes context;
  std::string prehash;  // If set, the message is that digest.
};

struct Signature {
  Bytes bytes;
  std::optional<uint64_t> leaf;
  std::optional<uint64_t> remaining;
  bool replayed = false;
  std::string request_id;
};

// One version of a key, pinned: a rotation between two attempts cannot move a request.
class RemoteKey {
 public:
  // Version 0 is the one that is primary now. Spends nothing. Must not outlive `session`.
  static absl::StatusOr<RemoteKey> Open(Session& session, const std::string& name,
                                        uint32_t version);

  const std::string& name() const { return name_; }
  uint32_t version() const { return version_; }
  const Algorithm& algorithm() const { return *algorithm_; }
  View public_key() const { return public_key_; }  // Raw.

  // These spend a leaf for each message, retry with one request id and check the CRCs. Where a
  // leaf may be spent although they failed, the error gives the id with which to ask again.
  absl::StatusOr<Signature> Sign(View message, const SignOptions& options = {}) const;
  // Streams a file that is too large for one call.
  absl::StatusOr<Signature> SignFile(const InputFile& file, const SignOptions& options) const;
  // Any number of messages, each within kMaxMessageSize, in as few calls as the limits allow.
  struct Item {
    Bytes message;
    SignOptions options;
  };
  std::vector<absl::StatusOr<Signature>> SignAll(std::span<const Item> items) const;

  // Fails if the key cannot sign a message of this size with these options.
  absl::Status Check(uint64_t message_size, const SignOptions& options) const;

  // A sentence on how to ask for the same leaf again.
  std::string HowToRepeat(const std::string& request_id) const;
  // As a SignResponse.
  std::string ToJson(const Signature& signature) const;
  // Such as "fw version 1, leaf 7, 1,016 signatures left".
  std::string Describe(const Signature& signature) const;

 private:
  RemoteKey() = default;
  std::vector<absl::StatusOr<Signature>> SignBatch(std::span<const Item> items) const;
  absl::StatusOr<Signature> Accept(const absl::StatusOr<v1::SignResponse>& response,
                                   const std::string& request_id) const;

  const Client* client_ = nullptr;
  std::string name_;
  uint32_t version_ = 0;
  const Algorithm* algorithm_ = nullptr;
  Bytes public_key_;
};

// 128 random bits in hex.
std::string NewRequestId();

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLIENT_REMOTE_KEY_H_
