#include "tests/model/toy.h"

#include <sys/random.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/signer.h"

namespace leafkeep::model {
namespace {

uint64_t random_state = 0;

[[noreturn]] void Unused() {
  internal::CheckFailed("a toy makes no tree and no signature", __FILE__, __LINE__);
}

class ToySigner final : public Signer {
 public:
  explicit ToySigner(const std::vector<int>& heights) : heights_(heights) {}

  int layers() const override { return static_cast<int>(heights_.size()); }
  TreeShape ShapeOf(int layer) const override { return {1, heights_[layer]}; }
  absl::StatusOr<Tree> BuildTree(TreeId /*id*/, ParallelFor /*run*/) const override { Unused(); }
  Bytes PublicKey(const Tree& /*top*/) const override { Unused(); }
  std::unique_ptr<Digester> StartSign(View /*key*/, uint64_t /*leaf*/) const override { Unused(); }
  Bytes SignDigest(uint64_t /*leaf*/, Trees /*trees*/, View /*digest*/,
                   View /*entropy*/) const override {
    Unused();
  }
  bool IsGenuine(uint64_t /*leaf*/, View /*digest*/, View /*signature*/) const override {
    Unused();
  }

 private:
  const std::vector<int>& heights_;
};

class Toy final : public Algorithm {
 public:
  // The bottom tree's height comes first.
  Toy(std::string name, const Family& family, uint64_t capacity, std::vector<int> heights)
      : Algorithm(
            {std::move(name), &family, 8, 8, 9, 8, capacity, "", static_cast<int>(heights.size())}),
        heights(std::move(heights)) {}

  std::unique_ptr<Digester> StartVerify(View /*key*/, View /*signature*/) const override {
    Unused();
  }
  bool VerifyDigest(View /*key*/, View /*digest*/, View /*signature*/) const override { Unused(); }
  std::optional<uint64_t> LeafOf(View signature) const override { return LoadBe(signature); }

  const std::vector<int> heights;

 private:
  std::unique_ptr<Signer> MakeSigner(Secret /*secret*/, Derivation /*derivation*/) const override {
    return std::make_unique<ToySigner>(heights);
  }
};

constexpr Family kLms = {"LMS", Usage::kStateful};
constexpr Family kHss = {"HSS", Usage::kStateful};
constexpr Family kFewTime = {"few-time", Usage::kFewTime};

// In the order of Scheme.
const std::array<Toy, 5> kToys = {
    Toy("lms", kLms, 32, {5}), Toy("hss", kHss, 1024, {5, 5}), Toy("few-time", kFewTime, 100, {1}),
    Toy("taller", kLms, 1024, {10}), Toy("deeper", kHss, 32768, {10, 5})};

}  // namespace

void SeedRandomness(uint64_t seed) { random_state = seed; }

const Algorithm& ToyAlgorithm(Scheme scheme) { return kToys[static_cast<size_t>(scheme)]; }

absl::StatusOr<const Algorithm*> FindToyAlgorithm(std::string_view name) {
  return &*std::ranges::find(kToys, name,
                             [](const Toy& toy) -> std::string_view { return toy.info().name; });
}

// As in HSS, it names only the top tree.
Bytes ToyPublicKey(const Algorithm& algorithm, View secret) {
  Bytes key = ToBytes(secret);
  key.push_back(static_cast<const Toy&>(algorithm).heights.back());
  return key;
}

// It takes the place of the C library's. The generator is Knuth's MMIX.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t getrandom(void* buffer, size_t size, unsigned /*flags*/) {
  for (uint8_t& byte : Out(static_cast<uint8_t*>(buffer), size)) {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    byte = random_state >> 56;
  }
  return static_cast<ssize_t>(size);
}

}  // namespace leafkeep::model
