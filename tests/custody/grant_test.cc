// Each kind of witness keeps a mark as it is given, and grants exactly when moves::Grant does.

#include <random>

#include "storage/rules/mark_moves.h"
#include "storage/witness/witness.h"
#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

TEST_P(EitherWitness, GrantsAsTheStateMachineDoes) {
  const auto witness = Must(NewWitness(NewWitnessPlace(), kPatience));
  Must(witness->Prepare());
  const WitnessId id = Must(witness->Identity()).id;
  const Digest fingerprint = {1};
  std::mt19937 random(1);
  // Mostly `usual`, so that one condition at a time is seen to fail.
  const auto near = [&](uint64_t usual) { return random() % 6 ? usual : usual - 1 + random() % 3; };
  int grants = 0;
  for (int i = 0; i < 200; ++i) {
    Mark mark{Mark::kIntact, {static_cast<uint8_t>(near(1))}, near(5),
              near(7),       static_cast<KeyState>(near(1)),  near(1),
              near(5),       static_cast<int64_t>(near(0)),   i % 2 == 0,
              i % 3 == 0};
    mark.range_first = near(1);
    mark.current = near(1) != 0;
    Must(witness->Update(fingerprint, [&](Mark& stored) {
      stored = mark;
      return absl::OkStatus();
    }));
    const GrantRequest request{near(id), fingerprint, {1}, 5, 2};
    const bool expected = request.witness == id && moves::Grant(mark, {1}, 5, 2);
    ASSERT_EQ(Must(witness->Grant(request)), expected) << i;
    ASSERT_EQ(Must(witness->Read(fingerprint)), mark) << i;
    grants += expected ? 1 : 0;
  }
  EXPECT_GT(grants, 50);

  Must(witness->Update(fingerprint, [](Mark& stored) {
    stored = {Mark::kIntact, {1}, 5, 7, KeyState::kEnabled};
    stored.current = true;
    return absl::OkStatus();
  }));
  Must(witness->UpdateIdentity([](WitnessIdentity& identity) { identity.retired = true; }));
  EXPECT_FALSE(Must(witness->Grant({id, fingerprint, {1}, 5, 2})));
}

}  // namespace
}  // namespace leafkeep::harness
