// How a database and its witness know each other. All of it is pure, as in mark_moves.h.

#ifndef LEAFKEEP_STORAGE_RULES_PAIRING_H_
#define LEAFKEEP_STORAGE_RULES_PAIRING_H_

#include <cstdint>
#include <set>

#include "core/bytes.h"

namespace leafkeep {

using WitnessId = uint64_t;  // Random. 0 is none.
using WitnessIds = std::set<WitnessId>;

// What a witness says of itself.
struct WitnessIdentity {
  WitnessId id = 0;
  WitnessIds replaces;   // Backups that name one of these may be restored beside this witness.
  bool retired = false;  // It has seen that it was replaced, and grants nothing any more.

  bool operator==(const WitnessIdentity&) const = default;
};

// What a database says of its witness.
struct Pairing {
  WitnessId witness = 0;
  WitnessIds replaced;   // By a reseed. Any of these that is still in use must retire.
  WitnessIds set_aside;  // By `init`, which may have been a mistake and can be undone.

  bool operator==(const Pairing&) const = default;
};

// Eight big-endian bytes for each id.
Bytes PackIds(const WitnessIds& ids);
WitnessIds UnpackIds(View bytes);

namespace moves {

// WITNESS_BEHIND unless the witness is the database's own, or has replaced that, or the database
// is from before witnesses had ids.
absl::Status CheckPairing(const Pairing& database, const WitnessIdentity& witness);

// Makes it last that this witness was replaced, since a restore makes the database forget.
void RetireIfReplaced(const Pairing& database, WitnessIdentity& witness);

// Has the database name a witness that has passed CheckPairing.
absl::Status RecordWitness(Pairing& database, const WitnessIdentity& witness);

// For `init`: has the database name any witness that was not replaced.
absl::Status ChooseWitness(Pairing& database, const WitnessIdentity& witness);

// For `reseed`: gives the witness a new id, so that it replaces every earlier one, and any copy of
// itself. RecordWitness follows.
void RenewWitness(const Pairing& database, WitnessIdentity& witness, WitnessId fresh);

}  // namespace moves
}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_PAIRING_H_
