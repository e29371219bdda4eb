// A version number means one key for ever, so the witness keeps each that it has given out. All of
// this is pure, as in mark_moves.h.

#ifndef LEAFKEEP_STORAGE_RULES_VERSION_NUMBERS_H_
#define LEAFKEEP_STORAGE_RULES_VERSION_NUMBERS_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "storage/rules/mark.h"

namespace leafkeep {

// The fingerprint of each numbered version's secret: zeros if the record is damaged. A version
// takes its number as its generation ends, so one that fails uses none up.
using VersionNumbers = std::map<VersionRef, Digest>;
using MarkTable = std::map<Digest, Mark>;  // By fingerprint.

// A secret that has been a key, and that the database does not hold.
struct LostVersion {
  Digest fingerprint;
  VersionRef ref;  // No name if it was lost before the witness kept numbers.
  Mark mark;

  // What is missing, for an alarm or an audit.
  std::string Problem() const;
};

namespace moves {

// The number for a new version of `key`, whose rows go up to `highest_row`. A secret that returns
// gets its old number if that lies above them.
uint32_t NumberFor(const VersionNumbers& numbers, const std::string& key, const Digest& fingerprint,
                   uint32_t highest_row);

// `held` has the fingerprint of each row whose generation has not failed. Those that were written
// off are among them.
std::vector<LostVersion> FindLost(const std::set<Digest>& held, const MarkTable& marks,
                                  const VersionNumbers& numbers);

}  // namespace moves
}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_VERSION_NUMBERS_H_
