// The store that hands out each leaf once, and does not share the database's fate.

#ifndef LEAFKEEP_STORAGE_WITNESS_H_
#define LEAFKEEP_STORAGE_WITNESS_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "storage/mark.h"

namespace leafkeep {

// Thread-safe. A write is durable when its call returns; after an error it may have happened.
class Witness {
 public:
  virtual ~Witness() = default;

  // Makes an empty witness if there is none.
  virtual absl::Status Create() = 0;
  // Refuses a witness that was never created, and migrates one that was.
  virtual absl::Status Open() = 0;
  // As sql::Pool::ClusterId, if the witness is a PostgreSQL server.
  virtual absl::StatusOr<std::optional<uint64_t>> ClusterId() = 0;

  // One mark for each fingerprint, in order.
  virtual absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) = 0;
  absl::StatusOr<Mark> Read(const Digest& fingerprint) {
    ASSIGN_OR_RETURN(const std::vector<Mark> marks, ReadAll({&fingerprint, 1}));
    return marks.front();
  }

  // Moves an enabled mark with this binding from `first` to `first + count`, within its limit.
  // Only `true` grants those leaves: a later read cannot tell who moved the mark.
  virtual absl::StatusOr<bool> Grant(const Digest& fingerprint, const Digest& binding,
                                     uint64_t first, uint64_t count) = 0;

  // Shows `change` the mark under a lock, and returns what it made of it. That is stored if it is
  // intact, differs, and `change` succeeds.
  using Change = absl::FunctionRef<absl::Status(Mark&)>;
  virtual absl::StatusOr<Mark> Update(const Digest& fingerprint, Change change) = 0;
};

// One checksummed file for each mark, for the daemons of one machine.
std::unique_ptr<Witness> NewFileWitness(std::string folder, absl::Duration stall_timeout);

// A table on a second PostgreSQL server, for replicas on several.
std::unique_ptr<Witness> NewPostgresWitness(std::string uri, absl::Duration stall_timeout);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_H_
