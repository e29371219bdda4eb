// Usage: valgrind exercise portable|avx2|leak
//
// Generates keys and signs with secrets that Valgrind takes for uninitialised memory, so that it
// reports each branch and each address that depends on one. "leak" plants such an address.

#include <fcntl.h>
#include <unistd.h>

#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/schemes/registry.h"
#include "core/schemes/throwaway_key.h"
#include "core/simd/aes.h"

namespace leafkeep {
namespace {

Bytes MarkedSecret(size_t size) {
  Bytes secret(size);
  std::iota(secret.begin(), secret.end(), 1);
  MarkSecret(secret);
  return secret;
}

// Valgrind checks what a system call reads, so this fails on bytes that were not declassified.
void Publish(View bytes) {
  static const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
  LK_CHECK(write(sink, bytes.data(), bytes.size()) == std::ssize(bytes));
}

// All the jobs of a build run the same code, so one is enough. The nodes of the others stay zero,
// which makes the signature invalid but no less telling.
void Exercise(const Algorithm& algorithm, Derivation derivation) {
  const ThrowawayKey key(algorithm, MarkedSecret(algorithm.info().secret_size), derivation);
  const Signer& signer = key.signer();
  std::vector<EndorsedTree> trees;
  for (int layer = 0; layer < signer.layers(); ++layer) {
    const auto first_job = [&](size_t /*count*/, absl::FunctionRef<void(size_t)> job) {
      if (layer == 0) job(0);
      return absl::OkStatus();
    };
    trees.push_back({signer.BuildTree({layer, 0}, first_job).value()});
    Publish(trees.back().tree.nodes());
    if (layer == 0) continue;
    EndorsedTree& child = trees[layer - 1];
    child.endorsement = signer.Endorse({layer - 1, 0}, child.tree.root(), trees[layer].tree);
    Publish(child.endorsement);
  }
  const Bytes public_key = signer.PublicKey(trees.back().tree);
  Publish(public_key);

  std::vector<const EndorsedTree*> path;
  path.reserve(trees.size());
  for (const EndorsedTree& tree : trees) path.push_back(&tree);
  const std::unique_ptr<Digester> digester = signer.StartSign(public_key, 0);
  digester->Update(AsView("a message"));
  const Bytes digest = digester->Finish();
  const Bytes signature = signer.SignDigest(0, path, digest, {});
  Publish(signature);
  LK_CHECK(signer.IsGenuine(0, digest, signature));
}

// For each family and each of its kernels, the set with the smallest trees.
std::vector<const Algorithm*> Representatives(const Registry& registry) {
  using Cost = std::tuple<int, int, size_t>;
  std::map<std::string, std::pair<Cost, const Algorithm*>> best;
  for (const Algorithm* algorithm : registry.All()) {
    const AlgorithmInfo& info = algorithm->info();
    const ThrowawayKey key(*algorithm, Bytes(info.secret_size));
    const TreeShape shape = key.signer().ShapeOf(0);
    const std::pair entry(Cost(shape.height, key.signer().layers(), shape.node_size), algorithm);
    // An Octopus is a second way to sign within one family.
    const bool octopus = info.name.ends_with("OCTOPUS");
    auto& kept = best.try_emplace(absl::StrCat(info.family->name, info.kernel, octopus), entry)
                     .first->second;
    if (entry.first < kept.first) kept = entry;
  }
  std::vector<const Algorithm*> chosen;
  chosen.reserve(best.size());
  for (const auto& [group, entry] : best) chosen.push_back(entry.second);
  return chosen;
}

// What a table-driven S-box would do to the output of one of our kernels.
void Leak() {
  Bytes state = MarkedSecret(32);
  simd::kAesPortable.haraka256(state.data(), state.data(), 1);
  const Bytes table(256);
  Publish(Bytes{table[state[0]]});
}

}  // namespace
}  // namespace leafkeep

int main(int argc, char** argv) {
  using leafkeep::Derivation;
  const std::string_view mode = argc == 2 ? argv[1] : "";
  if (mode == "leak") {
    leafkeep::Leak();
    return 0;
  }
  const std::optional<leafkeep::Cpu> cpu = leafkeep::Cpu::Masked(mode);
  if (!cpu || (mode == "avx2" && !cpu->avx2)) {
    std::cerr << "Give portable, leak or, on a CPU that has it, avx2.\n";
    return 2;
  }
  const leafkeep::Registry registry(*cpu);
  for (const leafkeep::Algorithm* algorithm : leafkeep::Representatives(registry)) {
    std::cerr << algorithm->info().name << " on " << algorithm->info().kernel << "\n";
    leafkeep::Exercise(*algorithm, Derivation::kCurrent);
    if (algorithm->info().family->name == "XMSSMT" &&
        algorithm->Supports(Derivation::kLegacyXmss)) {
      leafkeep::Exercise(*algorithm, Derivation::kLegacyXmss);
    }
  }
}
