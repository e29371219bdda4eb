// The parts of XMSS.

#include "core/schemes/xmss/xmss.h"

#include "core/schemes/throwaway_key.h"
#include "core/schemes/xmss/xmss_sets.h"
#include "tests/conformance/checks.h"

namespace leafkeep::conformance {
namespace {

absl::StatusOr<xmss::Suite> SuiteOf(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, target.registry.Find(c.Text("algorithm")));
  const std::vector<xmss::Set> sets = xmss::AllSets(target.cpu);
  const auto found = std::ranges::find(sets, algorithm->info().name, &xmss::Set::name);
  LK_CHECK(found != sets.end());
  return found->params.suite;
}

struct Address {
  TreeId tree;
  xmss::Hasher::Type type;
  uint32_t words[3];
};

Address AddressOf(const Case& c) {
  const Bytes bytes = c.Hex("address");
  Reader reader(bytes);
  Address address = {{static_cast<int>(reader.TakeBe(4)), reader.TakeBe(8)},
                     static_cast<xmss::Hasher::Type>(reader.TakeBe(4))};
  for (uint32_t& word : address.words) word = reader.TakeBe(4);
  return address;
}

template <xmss::Domain kDomain>
absl::Status CheckPrf(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const xmss::Suite suite, SuiteOf(c, target));
  Bytes out(suite.n);
  suite.hash.Digest({suite.Prefix(kDomain), c.Hex("key"), c.Hex("input")}, out);
  return c.Expect("output", out);
}

absl::Status CheckStep(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const xmss::Suite suite, SuiteOf(c, target));
  const auto [tree, type, words] = AddressOf(c);
  const wots::Chain chain = {words[0], static_cast<uint16_t>(words[1]),
                             static_cast<uint8_t>(words[2]), 1};
  Bytes value = c.Hex("input");
  xmss::Hasher(suite, c.Hex("pub_seed"), tree).Walk({&chain, 1}, OutRows(value, suite.n));
  return c.Expect("output", value);
}

absl::Status CheckJoin(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const xmss::Suite suite, SuiteOf(c, target));
  const auto [tree, type, words] = AddressOf(c);
  const Bytes children = c.Hex("input");
  LK_CHECK(children.size() == 2 * suite.n);
  Bytes out(suite.n);
  const xmss::Hasher::Node node = {words[0], words[2], children.data(), out.data()};
  xmss::Hasher(suite, c.Hex("pub_seed"), tree).Join(type, static_cast<int>(words[1]), {&node, 1});
  return c.Expect("output", out);
}

absl::Status CheckLeaf(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const xmss::Suite suite, SuiteOf(c, target));
  const auto [tree, type, words] = AddressOf(c);
  Bytes out(suite.n);
  xmss::SecretHasher(suite, c.Hex("input"), c.Hex("pub_seed"), tree, Derivation::kCurrent)
      .Leaves({words, 1}, OutRows(out, suite.n));
  return c.Expect("output", out);
}

absl::Status CheckLegacyPublicKey(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, target.registry.Find(c.Text("algorithm")));
  ThrowawayKey key(*algorithm, c.Hex("input"), Derivation::kLegacyXmss);
  return c.Expect("output", key.PublicKey());
}

const Checks kChecks("xmss-primitives", {{"PRF", CheckPrf<xmss::Domain::kPrf>},
                                         {"PRF_keygen", CheckPrf<xmss::Domain::kPrfKeygen>},
                                         {"step", CheckStep},
                                         {"join", CheckJoin},
                                         {"leaf", CheckLeaf},
                                         {"legacy-public-key", CheckLegacyPublicKey}});

}  // namespace
}  // namespace leafkeep::conformance
