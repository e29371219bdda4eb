// Usage: repeat_verify SET >SAMPLE
//        repeat_verify SET MASK COUNT <SAMPLE
//
// The first form writes a public key and a signature. The second verifies that COUNT times, and
// does nothing else that depends on COUNT, so that an emulator can count one verification.

#include <iostream>
#include <iterator>
#include <string>

#include "core/schemes/registry.h"
#include "core/schemes/throwaway_key.h"

int main(int argc, char** argv) {
  using namespace leafkeep;  // NOLINT(google-build-using-namespace)
  LK_CHECK(argc == 2 || argc == 4);
  const Registry registry(Cpu::Masked(argc == 4 ? argv[2] : "auto").value());
  const Algorithm& algorithm = *registry.Find(argv[1]).value();
  const View message = AsView("thirty-two bytes, as a digest is");
  if (argc == 2) {
    ThrowawayKey key(algorithm, Bytes(algorithm.info().secret_size, 7));
    std::cout << AsText(key.PublicKey())
              << AsText(key.signer().Sign(key.PublicKey(), 0, key.TreesFor(0), message));
    return 0;
  }
  const std::string sample(std::istreambuf_iterator<char>(std::cin), {});
  Reader reader(AsView(sample));
  const View public_key = reader.Take(algorithm.info().public_key_size);
  for (int left = std::stoi(argv[3]); left > 0; --left) {
    LK_CHECK(algorithm.Verify(public_key, message, reader.rest()));
  }
}
