#include "storage/custody/installation.h"

namespace leafkeep {
namespace {

using PairingMove = absl::Status (*)(Pairing&, const WitnessIdentity&);
using GetIdentity = absl::FunctionRef<absl::StatusOr<WitnessIdentity>(const Pairing&)>;

PairingWrites ChangePairing(sql::Transaction& transaction, PairingMove move,
                            GetIdentity get_identity) {
  ASSIGN_OR_RETURN(const Pairing before, ParsePairing(transaction.Run(LockPairing())));
  ASSIGN_OR_RETURN(const WitnessIdentity identity, get_identity(before));
  Pairing after = before;
  RETURN_IF_ERROR(move(after, identity));
  return after == before ? std::vector<sql::Statement>() : std::vector{UpdatePairing(after)};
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

absl::StatusOr<WitnessId> KeepPaired(sql::Pool& database, Witness& witness) {
  ASSIGN_OR_RETURN(const Pairing pairing, ParsePairing(database.Run(SelectPairing())));
  ASSIGN_OR_RETURN(const WitnessId id, CheckWitness(pairing, witness));
  if (id == pairing.witness) return id;
  sql::Transaction transaction(database);
  ASSIGN_OR_RETURN(std::vector<sql::Statement> writes,
                   ChangePairing(transaction, moves::RecordWitness,
                                 [&](const Pairing&) { return witness.Identity(); }));
  RETURN_IF_ERROR(transaction.Commit(std::move(writes)).status());
  return id;
}

PairingWrites ChooseWitness(sql::Transaction& transaction, Witness& witness) {
  return ChangePairing(transaction, moves::ChooseWitness,
                       [&](const Pairing&) { return witness.Identity(); });
}

PairingWrites RenewWitness(sql::Transaction& transaction, Witness& witness) {
  return ChangePairing(transaction, moves::RecordWitness, [&](const Pairing& pairing) {
    return witness.UpdateIdentity(
        [&](WitnessIdentity& identity) { moves::RenewWitness(pairing, identity, RandomId()); });
  });
}

}  // namespace leafkeep
