// A mark's file in a witness's folder together with its shadow, by the rules of shadow_moves.h.

#ifndef LEAFKEEP_STORAGE_WITNESS_MARK_PAIR_H_
#define LEAFKEEP_STORAGE_WITNESS_MARK_PAIR_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/file.h"
#include "storage/witness/mark_file.h"
#include "storage/witness/witness_files.h"

namespace leafkeep {

// Takes flock(2)'s lock, heeding the thread's LockWait. If `patience` runs out, the error IsHeld.
absl::Status WaitForLock(File& file, int kind, absl::Duration patience);

// Holds whichever locks it took for as long as it lives.
class MarkPair {
 public:
  enum class Access : uint8_t {
    kRead,    // Takes a lock only if it meets a write, since a paused daemon may hold one.
    kChange,  // Locks both files, if they exist.
    kCreate,  // Makes them if need be. An empty one, which that may leave behind, is missing.
  };

  static absl::StatusOr<MarkPair> Open(const std::string& folder, const ShadowPlace& shadows,
                                       const Digest& fingerprint, Access access,
                                       absl::Duration patience);

  // Of the mark's file and of its shadow, and back.
  static std::string NameOf(const Digest& fingerprint);
  static std::vector<Digest> FingerprintsAmong(std::span<const std::string> names);

  // Takes the stamp from a shadow alone.
  static absl::Status Unstamp(const ShadowPlace& shadows, const Digest& fingerprint,
                              absl::Duration patience);

  // Once it has followed its shadow.
  Mark mark() const;
  // Whether only the shadow knows how far that is.
  bool went_back() const;

  // Writes the file durably, and then the shadow. Both must exist, as they do if mark() is current.
  absl::Status Store(const Mark& mark);

 private:
  struct Half {
    std::optional<File> file;
    size_t size = 0;
    StampedMark contents;
  };

  explicit MarkPair(const Digest& fingerprint) : fingerprint_(fingerprint) {}
  absl::StatusOr<Half> Load(absl::StatusOr<File> file, Access access,
                            absl::Duration patience) const;

  Digest fingerprint_;
  Half disk_;
  Half shadow_;
};

// For a mark that is about to become current. A witness that came before or after this one has
// other shadows on this machine, which will hear no more of the version, and so must not vouch for
// it.
absl::Status UnstampRelatives(const Label& label, const Digest& fingerprint,
                              absl::Duration patience);

// Leaves no mark current in any folder of these witnesses on this machine, unless the folder has
// the shadows at `except`.
absl::Status UnstampShadowsOf(const WitnessIds& witnesses, const std::string& except,
                              absl::Duration patience);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_MARK_PAIR_H_
