// The store that hands out each leaf once, and does not share the database's fate.

#ifndef LEAFKEEP_STORAGE_WITNESS_WITNESS_H_
#define LEAFKEEP_STORAGE_WITNESS_WITNESS_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "base/instant.h"
#include "storage/rules/mark.h"
#include "storage/rules/pairing.h"
#include "storage/rules/version_numbers.h"

namespace leafkeep {

struct GrantRequest {
  WitnessId witness;  // As the database has it.
  Digest fingerprint;
  Digest binding;
  uint64_t first;
  uint64_t count;
  // If connecting or waiting for a lock takes until then, the database will not wait for the rest.
  Instant deadline = Instant::Never();
  bool anchored = false;  // Whether the anchor was asked. The mark must agree.
};

// What anyone may do with the witness. None of it changes what the witness vouches for.
// Thread-safe. Each wait for a lock heeds the thread's LockWait.
class WitnessReader {
 public:
  virtual ~WitnessReader() = default;

  // Makes a durable write that changes nothing.
  virtual absl::Status ProveWritable() = 0;
  // How often its TPM's table has been written, if it has a TPM.
  virtual std::optional<uint64_t> AnchorWrites() { return std::nullopt; }
  bool HasAnchor() { return AnchorWrites().has_value(); }

  virtual absl::StatusOr<WitnessIdentity> Identity() = 0;

  // One mark for each fingerprint, in order.
  virtual absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) = 0;
  absl::StatusOr<Mark> Read(const Digest& fingerprint) {
    ASSIGN_OR_RETURN(const std::vector<Mark> marks, ReadAll({&fingerprint, 1}));
    return marks.front();
  }
  virtual absl::StatusOr<MarkTable> EveryMark() = 0;
  // Names the write that left the mark as it is. No restore or copy of the witness keeps that name.
  virtual absl::StatusOr<Bytes> WritingOf(const Digest& fingerprint) = 0;

  // Those of one key, or of all if `key` is empty.
  virtual absl::StatusOr<VersionNumbers> Numbers(const std::string& key) = 0;
  virtual absl::StatusOr<std::set<int64_t>> ClosedAmong(std::span<const int64_t> ids) = 0;
  // The highest number of a committed event that it was told of, or 0.
  virtual absl::StatusOr<uint64_t> LastEvent() = 0;

  // The databases whose daemons have used this witness, each with a number that every Beat changes.
  // None of this is durable.
  using Beats = std::map<uint64_t, uint64_t>;
  virtual absl::StatusOr<Beats> ReadBeats() = 0;
  virtual absl::Status Beat(uint64_t database) = 0;
  virtual absl::Status ForgetBeat(uint64_t database) = 0;
};

// Once it is prepared, only Operation has it as this. A write is durable when its call returns;
// after an error it may have happened, unless the error IsHeld.
class Witness : public WitnessReader {
 public:
  // Whether it has any mark. Refuses a witness that was never created, and changes nothing.
  virtual absl::StatusOr<bool> InUse() = 0;
  // Makes an empty witness if there is none, and migrates one that is older. Call it once, before
  // any write.
  virtual absl::Status Prepare() = 0;
  // As sql::Pool::ClusterId, if the witness is a PostgreSQL server.
  virtual absl::StatusOr<std::optional<uint64_t>> ClusterId() = 0;

  // Shows `change` the identity under a lock, and stores and returns what it made of it.
  virtual absl::StatusOr<WitnessIdentity> UpdateIdentity(
      absl::FunctionRef<void(WitnessIdentity&)> change) = 0;

  // Makes moves::Grant, if this is the witness that the request names and it has not retired. Only
  // `true` grants those leaves: a later read cannot tell who moved the mark.
  virtual absl::StatusOr<bool> Grant(const GrantRequest& request) = 0;

  // Shows `change` the mark under a lock. If that succeeds and the mark is intact, it is stored,
  // even unchanged: what was read may be an earlier write that never became durable.
  using Change = absl::FunctionRef<absl::Status(Mark&)>;
  virtual absl::Status Update(const Digest& fingerprint, Change change) = 0;

  // Gives the number to this secret unless it is taken, and says whether it is this secret's now.
  virtual absl::StatusOr<bool> ClaimNumber(const VersionRef& ref, const Digest& fingerprint) = 0;
  // Closes an approval request for ever. Of all the calls with one id, only one gets `true`.
  virtual absl::StatusOr<bool> CloseApproval(int64_t id) = 0;
  virtual absl::Status RaiseLastEvent(uint64_t number) = 0;
};

// One checksummed file for each mark, for the daemons of one machine.
std::unique_ptr<Witness> NewFileWitness(std::string folder, absl::Duration stall_timeout);

// A table on a second PostgreSQL server, for replicas on several.
std::unique_ptr<Witness> NewPostgresWitness(std::string uri, absl::Duration stall_timeout);

// Whichever of the two `place`, the value of --witness, names. It touches neither.
absl::StatusOr<std::unique_ptr<Witness>> NewWitness(const std::string& place,
                                                    absl::Duration stall_timeout);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_WITNESS_H_
