#include "core/schemes/xmss/xmss_sets.h"

#include <span>

#include "core/constant_sum.h"
#include "core/hash/korean.h"
#include "core/hash/sha2.h"
#include "core/hash/shake.h"
#include "core/schemes/xmss/xmss.h"

namespace leafkeep::xmss {
namespace {

constexpr int kW = 16;

struct HashRow {
  std::string_view name;
  Hash (*make)(Cpu);
  size_t n;
  size_t domain_size;
};
constexpr HashRow kStandardHashes[] = {
    {"SHA2", Sha256, 32, 32},      {"SHA2", Sha512, 64, 64}, {"SHAKE", Shake128, 32, 32},
    {"SHAKE", Shake256, 64, 64},   {"SHA2", Sha256, 24, 4},  {"SHAKE256", Shake256, 32, 32},
    {"SHAKE256", Shake256, 24, 4},
};
constexpr HashRow kKoreanHashes[] = {{"LSH", Lsh256, 32, 32},
                                     {"LSH", Lsh512, 64, 64},
                                     {"CHAM", TdmCham, 32, 32},
                                     {"LEA", TdmLea, 32, 32}};

struct Shape {
  int h;
  int d;
};
constexpr Shape kSingleTree[] = {{10, 1}, {16, 1}, {20, 1}};
constexpr Shape kMultiTree[] = {{20, 2}, {20, 4}, {40, 2}, {40, 4},
                                {40, 8}, {60, 3}, {60, 6}, {60, 12}};

using SharedEncoding = std::shared_ptr<const Encoding>;
SharedEncoding Checksum(size_t n) { return std::make_shared<ChecksumEncoding>(n, kW); }
// 2n + 2 is the fewest chains that have 2^(8n) codewords, for each n here.
SharedEncoding ConstantSum(size_t n) {
  return std::make_shared<ConstantSumEncoding>(kW, 2 * n + 2);
}

// A family has a set for each hash and shape. Its OIDs count them in that order.
struct Grid {
  Family family;
  std::span<const HashRow> hashes;
  std::span<const Shape> shapes;
  SharedEncoding (*encoding)(size_t n);
  uint32_t first_oid = 1;

  size_t size() const { return hashes.size() * shapes.size(); }

  std::string Name(size_t i) const {
    const HashRow& hash = hashes[i / shapes.size()];
    const auto [h, d] = shapes[i % shapes.size()];
    std::string name(family.name);
    name.append("-").append(hash.name).append("_").append(std::to_string(h));
    if (d > 1) name.append("/").append(std::to_string(d));
    return name + "_" + std::to_string(8 * hash.n);
  }
};

constexpr std::string_view kStandardNote =
    "RFC 8391 and NIST SP 800-208. The latter approves only the SHA2 and SHAKE256 sets of 192 and "
    "256 bits.";
constexpr std::string_view kConstantSumNote =
    "A research scheme: the constant-sum chains of Zhang, Cui and Yu (CRYPTO 2023). Its public "
    "keys look like standard ones, so keep the algorithm's name with them.";
constexpr std::string_view kKoreanNote =
    "A research scheme: XMSS over Korean hashes, after Sim et al. The OIDs and the Tandem-DM "
    "padding are Leafkeep's own, so no other software accepts these keys.";

constexpr Grid kXmss = {
    {"XMSS", Usage::kStateful, true, kStandardNote}, kStandardHashes, kSingleTree, Checksum};
constexpr Grid kXmssMt = {
    {"XMSSMT", Usage::kStateful, true, kStandardNote}, kStandardHashes, kMultiTree, Checksum};
constexpr Grid kXmssI = {{"XMSS-i", Usage::kStateful, false, kConstantSumNote},
                         kStandardHashes,
                         kSingleTree,
                         ConstantSum};
constexpr Grid kXmssMtI = {{"XMSSMT-i", Usage::kStateful, false, kConstantSumNote},
                           kStandardHashes,
                           kMultiTree,
                           ConstantSum};
// These OIDs are from the range that RFC 8391 leaves for private use.
constexpr Grid kKXmss = {{"K-XMSS", Usage::kStateful, false, kKoreanNote},
                         kKoreanHashes,
                         kSingleTree,
                         Checksum,
                         0xe0000001};

std::vector<std::unique_ptr<const Algorithm>> AlgorithmsOf(bool standard, Cpu cpu) {
  std::vector<std::unique_ptr<const Algorithm>> algorithms;
  for (Set& set : AllSets(cpu)) {
    if (set.family->standard == standard)
      algorithms.push_back(NewAlgorithm(std::move(set.name), *set.family, std::move(set.params)));
  }
  return algorithms;
}

}  // namespace

std::vector<Set> AllSets(Cpu cpu) {
  std::vector<Set> sets;
  for (const Grid* grid : {&kXmss, &kXmssMt, &kXmssI, &kXmssMtI, &kKXmss}) {
    uint32_t i = 0;
    for (const HashRow& row : grid->hashes) {
      const Suite suite = {row.make(cpu), row.n, row.domain_size, grid->encoding(row.n)};
      for (const auto [h, d] : grid->shapes) {
        sets.push_back({grid->Name(i), &grid->family, {suite, grid->first_oid + i, h, d}});
        ++i;
      }
    }
  }
  return sets;
}

std::vector<std::unique_ptr<const Algorithm>> StandardSets(Cpu cpu) {
  return AlgorithmsOf(true, cpu);
}
std::vector<std::unique_ptr<const Algorithm>> ResearchSets(Cpu cpu) {
  return AlgorithmsOf(false, cpu);
}

std::optional<std::string> NameOfOid(Kind kind, uint32_t oid) {
  const Grid& grid = kind == Kind::kSingleTree ? kXmss : kXmssMt;
  if (oid < grid.first_oid || oid - grid.first_oid >= grid.size()) return std::nullopt;
  return grid.Name(oid - grid.first_oid);
}

std::optional<uint32_t> OidOfName(std::string_view name) {
  for (const Grid* grid : {&kXmss, &kXmssMt}) {
    for (uint32_t i = 0; i < grid->size(); ++i) {
      if (grid->Name(i) == name) return grid->first_oid + i;
    }
  }
  return std::nullopt;
}

}  // namespace leafkeep::xmss
