// Usage: valgrind exercise portable|avx2|leak
//
// Generates keys and signs with secrets that Valgrind takes for uninitialised memory, so that it
// reports each branch and each address that depends on one. "leak" plants such an address.

#include <fcntl.h>
#include <unistd.h>

#include <iostream>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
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

// Sets with small trees that between them have every kernel, the Octopus, and every family
// with one layer and with several.
std::vector<const Algorithm*> Representatives(const Registry& registry) {
  std::multimap<std::tuple<int, int, size_t>, const Algorithm*> by_cost;
  for (const Algorithm* algorithm : registry.All()) {
    const ThrowawayKey key(*algorithm, Bytes(algorithm->info().secret_size));
    const TreeShape shape = key.signer().ShapeOf(0);
    by_cost.emplace(std::tuple(shape.height, key.signer().layers(), shape.node_size), algorithm);
  }
  std::set<std::string> covered;
  std::vector<const Algorithm*> chosen;
  for (const auto& [cost, algorithm] : by_cost) {
    const AlgorithmInfo& info = algorithm->info();
    const size_t before = covered.size();
    const bool layered = std::get<1>(cost) > 1;
    covered.insert({absl::StrCat(info.family->name, layered ? " in layers" : ""), info.kernel});
    if (info.name.ends_with("OCTOPUS")) covered.insert("Octopus");
    if (covered.size() > before) chosen.push_back(algorithm);
  }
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
    if (algorithm->Supports(Derivation::kLegacyXmss)) {
      leafkeep::Exercise(*algorithm, Derivation::kLegacyXmss);
    }
  }
}
