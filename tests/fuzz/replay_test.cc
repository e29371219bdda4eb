#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"

namespace leafkeep::fuzz {
namespace {

constexpr int kMutantsPerSeed = 150;

// Half of the changes fall near the start, where the names, lengths and type codes are.
Bytes Mutate(Bytes input, std::mt19937& random) {
  const size_t range = random() % 2 == 0 ? input.size() : std::min<size_t>(input.size(), 200);
  const auto place = input.begin() + static_cast<ptrdiff_t>(random() % range);
  switch (random() % 5) {
    case 0:
      input.erase(place, input.end());
      break;
    case 1:
      input.erase(place);
      break;
    case 2:
      input.insert(place, static_cast<uint8_t>(random()));
      break;
    case 3:
      *place = 0xff;
      break;
    default:
      *place ^= 1 << random() % 8;
  }
  return input;
}

TEST(Replay, EachTargetAcceptsItsSeedsAndSurvivesTheirMutants) {
  const auto seeds = Seeds();
  ASSERT_EQ(seeds.size(), std::size(kTargets));
  std::mt19937 random(1);
  for (const Target& target : kTargets) {
    int refused = 0;
    for (const Bytes& seed : seeds.at(target.name)) {
      EXPECT_TRUE(target.run(seed)) << target.name << ": " << AsText(seed).substr(0, 40);
      for (int i = 0; i < kMutantsPerSeed; ++i) refused += target.run(Mutate(seed, random)) ? 0 : 1;
    }
    EXPECT_GT(refused, 0) << target.name;
    EXPECT_FALSE(target.run({})) << target.name;
  }
}

}  // namespace
}  // namespace leafkeep::fuzz
