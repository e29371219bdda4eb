#include "core/hash/korean.h"

#include <array>
#include <cstring>

#include "core/schemes/sphincs/sphincs_hash.h"
#include "core/simd/cham_inl.h"
#include "core/simd/lea_inl.h"
#include "tests/conformance/checks.h"

namespace leafkeep::conformance {
namespace {

using sphincs::Suite;

// On single words. The vector lanes run the same rounds, and are checked through Tandem-DM.
template <typename Cipher>
absl::Status CheckCipher(const Case& c, const Target& /*target*/) {
  std::array<uint32_t, 12> words{};
  const Out bytes(reinterpret_cast<uint8_t*>(words.data()), sizeof words);
  Copy(Concat({c.Hex("key"), c.Hex("input")}), bytes);
  Cipher::Encrypt(words.data(), &words[4], &words[8], &words[8]);
  return c.Expect("output", bytes.last(16));
}

// Alone, and then in every lane of a batch whose rows are the end of the input.
template <Hash (*kNewHash)(Cpu)>
absl::Status CheckHash(const Case& c, const Target& target) {
  const Hash hash = kNewHash(target.cpu);
  const Bytes input = c.Hex("input");
  Bytes digest(hash.digest_size());
  hash.Digest({input}, digest);
  RETURN_IF_ERROR(c.Expect("output", digest));

  constexpr size_t kRows = 8;
  const Midstate prefix = hash.Absorb({View(input).first(input.size() / 3)});
  const View rest = View(input).subspan(prefix.size);
  Bytes room(kRows * digest.size());
  const OutRows digests(room, digest.size());
  HashBatch(hash, prefix, rest.size(), kRows, rest).Run(digests);
  for (size_t i = 0; i < kRows; ++i) RETURN_IF_ERROR(c.Expect("output", digests[i]));
  return absl::OkStatus();
}

Suite SuiteOf(const Case& c, Cpu cpu) {
  const std::string& function = c.Text("function");
  if (function.starts_with("K-SPHINCS-LSH")) return Suite::Lsh(cpu);
  return Suite::TandemDm(function.starts_with("K-SPHINCS-LEA") ? TdmLea(cpu) : TdmCham(cpu));
}

absl::Status CheckRandomizer(const Case& c, const Target& target) {
  const Bytes input = c.Hex("input");
  const View in = input;
  Bytes output(32);
  SuiteOf(c, target.cpu).Randomizer(in.first(32), in.subspan(32, 32), in.subspan(64), output);
  return c.Expect("output", output);
}

absl::Status CheckMessageDigest(const Case& c, const Target& target) {
  const Bytes input = c.Hex("input");
  const View in = input;
  const auto digester = SuiteOf(c, target.cpu).StartMessage(in.first(32), in.subspan(32, 64), 49);
  digester->Update(in.subspan(96));
  return c.Expect("output", digester->Finish());
}

const Checks kChecks("korean-primitives", {
                                              {"CHAM-128/256", CheckCipher<simd::Cham>},
                                              {"LEA-256", CheckCipher<simd::Lea>},
                                              {"LSH-256-256", CheckHash<Lsh256>},
                                              {"LSH-512-512", CheckHash<Lsh512>},
                                              {"TDM-CHAM", CheckHash<TdmCham>},
                                              {"TDM-LEA", CheckHash<TdmLea>},
                                              {"K-SPHINCS-LSH-256f/PRF_msg", CheckRandomizer},
                                              {"K-SPHINCS-CHAM-256f/PRF_msg", CheckRandomizer},
                                              {"K-SPHINCS-LEA-256f/PRF_msg", CheckRandomizer},
                                              {"K-SPHINCS-LSH-256f/H_msg", CheckMessageDigest},
                                              {"K-SPHINCS-CHAM-256f/H_msg", CheckMessageDigest},
                                              {"K-SPHINCS-LEA-256f/H_msg", CheckMessageDigest},
                                          });

}  // namespace
}  // namespace leafkeep::conformance
