#include "storage/custody/installation.h"

namespace leafkeep {
namespace {

using PairingMove = absl::Status (*)(Pairing&, const WitnessIdentity&);
using GetIdentity = absl::FunctionRef<absl::StatusOr<WitnessIdentity>(const Pairing&)>;

absl::Status ChangePairing(sql::Pool& database, PairingMove move, GetIdentity get_identity) {
  sql::Transaction transaction(database);
  ASSIGN_OR_RETURN(Pairing pairing, ParsePairing(transaction.Run(LockPairing())));
  ASSIGN_OR_RETURN(const WitnessIdentity identity, get_identity(pairing));
  RETURN_IF_ERROR(move(pairing, identity));
  return transaction.Commit({UpdatePairing(pairing)}).status();
}

}  // namespace

absl::StatusOr<WitnessId> CheckWitness(const Pairing& pairing, Witness& witness) {
  ASSIGN_OR_RETURN(const WitnessIdentity identity, witness.Identity());
  const auto retire = [&](WitnessIdentity& current) { moves::RetireIfReplaced(pairing, current); };
  WitnessIdentity due = identity;
  retire(due);
  if (due != identity) RETURN_IF_ERROR(witness.UpdateIdentity(retire).status());
  RETURN_IF_ERROR(moves::CheckPairing(pairing, identity));
  return identity.id;
}

absl::Status KeepPaired(sql::Pool& database, Witness& witness) {
  ASSIGN_OR_RETURN(const Pairing pairing, ParsePairing(database.Run(SelectPairing())));
  ASSIGN_OR_RETURN(const WitnessId id, CheckWitness(pairing, witness));
  if (id == pairing.witness) return absl::OkStatus();
  return ChangePairing(database, moves::RecordWitness,
                       [&](const Pairing&) { return witness.Identity(); });
}

absl::Status ChooseWitness(sql::Pool& database, Witness& witness) {
  return ChangePairing(database, moves::ChooseWitness,
                       [&](const Pairing&) { return witness.Identity(); });
}

absl::Status RenewWitness(sql::Pool& database, Witness& witness) {
  return ChangePairing(database, moves::RecordWitness, [&](const Pairing& pairing) {
    return witness.UpdateIdentity(
        [&](WitnessIdentity& identity) { moves::RenewWitness(pairing, identity, RandomId()); });
  });
}

}  // namespace leafkeep
