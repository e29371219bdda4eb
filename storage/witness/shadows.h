// Where a file witness keeps the shadows of its marks: a folder on a tmpfs, which a reboot clears
// and no copy of the disk includes. shadow_moves.h has the rules.

#ifndef LEAFKEEP_STORAGE_WITNESS_SHADOWS_H_
#define LEAFKEEP_STORAGE_WITNESS_SHADOWS_H_

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "storage/rules/pairing.h"
#include "storage/witness/witness_files.h"

namespace leafkeep {

// `recorded`, if that still exists. Otherwise a place on this machine for the witness in `folder`.
ShadowPlace ChooseShadows(const ShadowPlace& recorded, WitnessId witness,
                          const std::string& folder);

// Makes the place, and claims `folder` for the processes that share its tmpfs, for as long as the
// result is open. Fails while one that does not share it has such a claim.
absl::StatusOr<File> ClaimForShadows(const ShadowPlace& place, const std::string& folder);

// Fails unless the place is a private folder on a tmpfs. If there is none, that is NOT_FOUND.
absl::Status CheckShadows(const ShadowPlace& place);

// File::Open of a file there, after CheckShadows. O_CREAT also makes the folder.
absl::StatusOr<File> OpenShadow(const ShadowPlace& place, std::string_view name, int flags);

// Notes in the place that it is that of these witnesses, or of one that replaces them.
absl::Status NameWitnesses(const ShadowPlace& place, const WitnessIds& witnesses);

// The places on this machine that name any of these witnesses, as far as this user may open them.
std::vector<ShadowPlace> FindShadows(const WitnessIds& witnesses);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_SHADOWS_H_
