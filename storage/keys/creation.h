// Recognises a repeat of a call that made a version, by its request id.

#ifndef LEAFKEEP_STORAGE_KEYS_CREATION_H_
#define LEAFKEEP_STORAGE_KEYS_CREATION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "storage/tables/tables.h"

namespace leafkeep {

// One call that creates, imports or rotates. The version's row keeps its name, so the two commit
// together, and a restore takes both away or neither. The name has no tag: an edit can only have a
// call make nothing, or a repeat make a version with a secret of its own.
class Creation {
 public:
  // `arguments` are all that the call asks for.
  static absl::StatusOr<Creation> For(std::string_view caller, std::string_view request_id,
                                      View arguments);

  // A hash of the caller and the id, and then one of the arguments. Empty if there is no id.
  const Bytes& name() const { return name_; }

  // The version of `key` that this call has already made, unless its generation failed. Call it
  // once creation is locked. A repeat must still commit, so that it waits for a standby that may
  // lack the row.
  absl::StatusOr<std::optional<uint32_t>> FindEarlier(Tables& tables, const std::string& key) const;

 private:
  Bytes name_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_CREATION_H_
