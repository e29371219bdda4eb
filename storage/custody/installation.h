// Keeps the database paired with its witness.

#ifndef LEAFKEEP_STORAGE_CUSTODY_INSTALLATION_H_
#define LEAFKEEP_STORAGE_CUSTODY_INSTALLATION_H_

#include <vector>

#include "storage/postgres/pool.h"
#include "storage/rules/pairing.h"
#include "storage/tables/installation_row.h"
#include "storage/witness/witness.h"

namespace leafkeep {

// moves::CheckPairing on the real witness, which retires if it was replaced. Returns its id.
absl::StatusOr<WitnessId> CheckWitness(const Pairing& pairing, Witness& witness);

// The same, and it has a database that was restored or upgraded name this witness.
absl::StatusOr<WitnessId> KeepPaired(sql::Pool& database, Witness& witness);

// moves::ChooseWitness and moves::RenewWitness on the real stores. Each locks the pairing, and
// returns the writes for the caller to commit: none if nothing changed.
using PairingWrites = absl::StatusOr<std::vector<sql::Statement>>;
PairingWrites ChooseWitness(sql::Transaction& transaction, Witness& witness);
PairingWrites RenewWitness(sql::Transaction& transaction, Witness& witness);

// How often a daemon reads the pairing, whatever its sweep interval.
inline constexpr absl::Duration kPairingPoll = absl::Milliseconds(500);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_INSTALLATION_H_
