#include "core/schemes/sphincs/sphincs_sets.h"

#include <array>
#include <string_view>
#include <utility>

#include "core/constant_sum.h"
#include "core/hash/korean.h"
#include "core/schemes/sphincs/sphincs.h"

namespace leafkeep {
namespace {

using sphincs::BitOrder;
using sphincs::Suite;

constexpr Family kSlhDsa = {
    .name = "SLH-DSA",
    .usage = Usage::kStateless,
    .standard = true,
    .note =
        "FIPS 205, the standard form of SPHINCS+. The s sets have smaller signatures, and the "
        "f sets sign faster.",
    .framing = Framing::kContextOrPrehash};

constexpr Family kSphincsAlpha = {
    .name = "SPHINCS-A",
    .usage = Usage::kStateless,
    .standard = false,
    .note =
        "SPHINCS-alpha (Zhang, Cui and Yu, 2023): SPHINCS+ with constant-sum chains, for "
        "smaller signatures. An SLH-DSA verifier does not accept them."};

constexpr Family kKSphincs = {
    .name = "K-SPHINCS",
    .usage = Usage::kStateless,
    .standard = false,
    .note =
        "K-SPHINCS+ (Sim et al., 2022): SLH-DSA over Korean hashes, in a format that only "
        "Leafkeep reads. Prefer LSH; the hashes made from CHAM and LEA have had little analysis.",
    .framing = Framing::kContext};

struct Row {
  std::string_view name;
  size_t n;
  int h, d, a;
  size_t k;
  int w;
  size_t constant_sum_chains = 0;  // With 0, the digits have a checksum.
};

// FIPS 205, Table 2.
constexpr auto kSlhDsaRows = std::to_array<Row>({
    {"128s", 16, 63, 7, 12, 14, 16},
    {"128f", 16, 66, 22, 6, 33, 16},
    {"192s", 24, 63, 7, 14, 17, 16},
    {"192f", 24, 66, 22, 8, 33, 16},
    {"256s", 32, 64, 8, 14, 22, 16},
    {"256f", 32, 68, 17, 9, 35, 16},
});

// Zhang, Cui and Yu, Table 4.
constexpr auto kAlphaRows = std::to_array<Row>({
    {"128s", 16, 63, 9, 13, 12, 73, 22},
    {"128f", 16, 63, 21, 8, 25, 14, 36},
    {"192s", 24, 63, 9, 14, 17, 77, 32},
    {"192f", 24, 64, 16, 8, 37, 8, 66},
    {"256s", 32, 66, 11, 13, 23, 79, 42},
    {"256f", 32, 68, 17, 9, 35, 16, 66},
});

std::unique_ptr<const Encoding> EncodingOf(const Row& row) {
  if (row.constant_sum_chains == 0) return std::make_unique<ChecksumEncoding>(row.n, row.w);
  return std::make_unique<ConstantSumEncoding>(row.w, row.constant_sum_chains);
}

}  // namespace

std::vector<std::unique_ptr<const Algorithm>> SphincsSets(Cpu cpu) {
  std::vector<std::unique_ptr<const Algorithm>> sets;
  const auto add = [&](const Family& family, std::string_view hash, Suite suite, const Row& row,
                       BitOrder bit_order = BitOrder::kHighFirst) {
    sets.push_back(sphincs::NewAlgorithm(
        std::string(family.name).append("-").append(hash).append("-").append(row.name), family,
        {row.n, row.d, row.h / row.d, {row.a, row.k, bit_order}, suite, EncodingOf(row)}));
  };
  for (const Row& row : kSlhDsaRows) add(kSlhDsa, "SHA2", Suite::Sha2(cpu, row.n), row);
  for (const Row& row : kSlhDsaRows) add(kSlhDsa, "SHAKE", Suite::Shake(cpu), row);
  for (const Row& row : kAlphaRows) {
    add(kSphincsAlpha, "SHA2", Suite::Sha2(cpu, row.n), row, BitOrder::kLowFirst);
  }
  for (const Row& row : kAlphaRows) {
    add(kSphincsAlpha, "SHAKE", Suite::Shake(cpu), row, BitOrder::kLowFirst);
  }
  add(kKSphincs, "LSH", Suite::Lsh(cpu), kSlhDsaRows.back());
  add(kKSphincs, "CHAM", Suite::TandemDm(TdmCham(cpu)), kSlhDsaRows.back());
  add(kKSphincs, "LEA", Suite::TandemDm(TdmLea(cpu)), kSlhDsaRows.back());
  return sets;
}

}  // namespace leafkeep
