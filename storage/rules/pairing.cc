#include "storage/rules/pairing.h"

namespace leafkeep {

Bytes PackIds(const WitnessIds& ids) {
  Bytes bytes(ids.size() * sizeof(WitnessId));
  Writer writer(bytes);
  for (const WitnessId id : ids) writer.PutBe(id, sizeof(id));
  return bytes;
}

WitnessIds UnpackIds(View bytes) {
  WitnessIds ids;
  for (Reader reader(bytes); reader.rest().size() >= sizeof(WitnessId);) {
    ids.insert(reader.TakeBe(sizeof(WitnessId)));
  }
  return ids;
}

namespace moves {
namespace {

absl::Status CheckNotReplaced(const Pairing& database, const WitnessIdentity& witness) {
  if (!witness.retired && !database.replaced.contains(witness.id)) return absl::OkStatus();
  return Error(
      Reason::kWitnessBehind,
      "`leafkeepd reseed` has replaced this witness, so nothing signs with it. Give "
      "--witness the new one. If there is none, follow \"Unconfirmed keys\" in the runbook.");
}

void Name(Pairing& database, const WitnessIdentity& witness) {
  database.witness = witness.id;
  database.replaced.insert(witness.replaces.begin(), witness.replaces.end());
  std::erase_if(database.set_aside,
                [&](WitnessId id) { return id == witness.id || database.replaced.contains(id); });
}

}  // namespace

absl::Status CheckPairing(const Pairing& database, const WitnessIdentity& witness) {
  RETURN_IF_ERROR(CheckNotReplaced(database, witness));
  if (database.witness == witness.id || database.witness == 0 ||
      witness.replaces.contains(database.witness)) {
    return absl::OkStatus();
  }
  return Error(Reason::kWitnessBehind,
               "this is not the witness that the database was last used with, so nothing signs. "
               "Check --witness and --database, then follow \"Unconfirmed keys\" in the runbook.");
}

void RetireIfReplaced(const Pairing& database, WitnessIdentity& witness) {
  witness.retired |= database.replaced.contains(witness.id);
}

absl::Status RecordWitness(Pairing& database, const WitnessIdentity& witness) {
  RETURN_IF_ERROR(CheckPairing(database, witness));
  Name(database, witness);
  return absl::OkStatus();
}

absl::Status ChooseWitness(Pairing& database, const WitnessIdentity& witness) {
  RETURN_IF_ERROR(CheckNotReplaced(database, witness));
  if (database.witness != 0) database.set_aside.insert(database.witness);
  Name(database, witness);
  return absl::OkStatus();
}

void RenewWitness(const Pairing& database, WitnessIdentity& witness, WitnessId fresh) {
  witness.replaces.insert(database.replaced.begin(), database.replaced.end());
  witness.replaces.insert(database.set_aside.begin(), database.set_aside.end());
  witness.replaces.insert({database.witness, witness.id});
  witness.replaces.erase(0);
  witness.id = fresh;
  witness.retired = false;
}

}  // namespace moves
}  // namespace leafkeep
