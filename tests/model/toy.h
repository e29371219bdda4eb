// Algorithms that have the shape of each Scheme and no cryptography, and a seeded source of chance.

#ifndef LEAFKEEP_TESTS_MODEL_TOY_H_
#define LEAFKEEP_TESTS_MODEL_TOY_H_

#include <string_view>

#include "core/algorithm.h"
#include "tests/model/system.h"

namespace leafkeep::model {

// Makes all of the product's random ids and secrets follow from `seed`, so that a failure repeats.
void SeedRandomness(uint64_t seed);

// A secret has eight bytes, and a signature is its leaf.
const Algorithm& ToyAlgorithm(Scheme scheme);
absl::StatusOr<const Algorithm*> FindToyAlgorithm(std::string_view name);
Bytes ToyPublicKey(const Algorithm& algorithm, View secret);

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_TOY_H_
