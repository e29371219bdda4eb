// k2sn-paper/...: Tables 7 and 8 of Karati and Safavi-Naini. Table 7 times SWIFFT and gSWIFFT.
// Table 8 sets their one-time signature, as published, against W-OTS+ with SHA-512 and w = 16.
// Both one-time keys expand from a seed, and neither public key is compressed by an L-tree.

#include <vector>

#include "bench/bench.h"
#include "core/schemes/ksn_sum.h"
#include "core/schemes/xmss/xmss.h"
#include "core/schemes/xmss/xmss_sets.h"

namespace leafkeep::bench {
namespace {

constexpr size_t kInputs = 64;

// Times run(i) with i going round the inputs, after making a `Fixture`.
template <typename Fixture, typename Run>
void AddRow(const std::string& name, const Registry& registry, Cpu cpu, Run run) {
  Add("k2sn-paper/" + name, benchmark::kMicrosecond, [=, &registry](benchmark::State& state) {
    const Fixture fixture(registry, cpu);
    for (size_t i = 0; state.KeepRunning(); ++i) {
      benchmark::DoNotOptimize(run(fixture, i % kInputs));
    }
  });
}

struct Ksn {
  Ksn(const Registry& /*registry*/, Cpu cpu) : kernels(cpu), ots(cpu, RandomBytes(1024)) {
    for (size_t i = 0; i < kInputs; ++i) {
      digests.push_back(RandomBytes(k2sn::kDigestSize, i));
      signatures.push_back(Sign(i));
    }
  }

  Bytes Components() const {
    Bytes bytes(k2sn::kComponents * simd::kSwifftInputSize);
    k2sn::Stream(kernels, seed, {k2sn::Use::kComponent}, bytes);
    return bytes;
  }
  std::vector<k2sn::Residues> PublicKey() const {
    return ots.PublicKey(Rows(Components(), simd::kSwifftInputSize));
  }
  Bytes Sign(size_t i) const {
    return k2sn::SummedKsn::Sign(Rows(Components(), simd::kSwifftInputSize), digests[i]);
  }
  bool Verify(size_t i) const {
    LK_CHECK(ots.Verify(images, digests[i], signatures[i]));
    return true;
  }

  k2sn::Kernels kernels;
  k2sn::SummedKsn ots;
  Bytes seed = RandomBytes(k2sn::kSeedSize);
  Bytes components = Components();
  std::vector<k2sn::Residues> images = PublicKey();
  std::vector<Bytes> digests;
  std::vector<Bytes> signatures;
};

// Walks the chains of XMSS, and hands their ends over as they are.
class BareChains final : public wots::ChainHasher {
 public:
  BareChains(const xmss::Suite& suite, View pub_seed) : hasher_(suite, pub_seed, {}) {}

  void Walk(wots::Chains chains, OutRows values) const override { hasher_.Walk(chains, values); }
  void Compress(merkle::Indices /*leaves*/, Rows ends, OutRows out) const override {
    Copy(ends.bytes(), out.bytes());
  }

 private:
  xmss::Hasher hasher_;
};

struct Wots {
  static xmss::Suite SuiteIn(const std::vector<xmss::Set>& sets) {
    return std::ranges::find(sets, "XMSS-SHA2_10_512", &xmss::Set::name)->params.suite;
  }

  Wots(const Registry& /*registry*/, Cpu cpu) : suite(SuiteIn(xmss::AllSets(cpu))) {
    for (size_t i = 0; i < kInputs; ++i) {
      digests.push_back(RandomBytes(suite.n, i));
      signatures.push_back(Sign(i));
    }
  }

  // As in RFC 8391, section 3.1.7: the start of chain i is PRF(seed, i).
  auto Starts() const {
    return [this](wots::Chains list, OutRows values) {
      HashBatch batch(suite.hash, prf, 32, list.size());
      for (size_t i = 0; i < list.size(); ++i) StoreBe(list[i].index, batch[i]);
      batch.Run(values);
    };
  }
  Bytes PublicKey() const {
    Bytes ends(size);
    std::vector<wots::Chain> whole(suite.encoding->chains());
    const auto steps = static_cast<uint8_t>(suite.encoding->w() - 1);
    for (size_t i = 0; i < whole.size(); ++i) whole[i] = {0, static_cast<uint16_t>(i), 0, steps};
    Starts()(whole, OutRows(ends, suite.n));
    chains.Walk(whole, OutRows(ends, suite.n));
    return ends;
  }
  Bytes Sign(size_t i) const {
    Bytes signature(size);
    wots::Sign(*suite.encoding, chains, Starts(), 0, digests[i], OutRows(signature, suite.n));
    return signature;
  }
  bool Verify(size_t i) const {
    Bytes ends(size);
    wots::RecoverLeaf(*suite.encoding, chains, 0, digests[i], Rows(signatures[i], suite.n), ends);
    LK_CHECK(ends == public_key);
    return true;
  }

  const xmss::Suite suite;
  size_t size = suite.encoding->chains() * suite.n;
  Midstate prf = suite.hash.Absorb({suite.Prefix(xmss::Domain::kPrf), RandomBytes(suite.n, 1)});
  BareChains chains{suite, RandomBytes(suite.n, 2)};
  Bytes public_key = PublicKey();
  std::vector<Bytes> digests;
  std::vector<Bytes> signatures;
};

template <typename Ots>
void AddTable8(const std::string& name, const Registry& registry, Cpu cpu) {
  AddRow<Ots>(name + "/keygen", registry, cpu,
              [](const Ots& ots, size_t) { return ots.PublicKey(); });
  AddRow<Ots>(name + "/sign", registry, cpu, [](const Ots& ots, size_t i) { return ots.Sign(i); });
  AddRow<Ots>(name + "/verify", registry, cpu,
              [](const Ots& ots, size_t i) { return ots.Verify(i); });
}

}  // namespace

void AddK2snPaper(const Registry& registry, Cpu cpu) {
  AddRow<Ksn>("table7/SWIFFT", registry, cpu, [](const Ksn& ksn, size_t i) {
    return ksn.ots.Swifft(Rows(ksn.components, simd::kSwifftInputSize)[i]);
  });
  AddRow<Ksn>("table7/gSWIFFT", registry, cpu,
              [](const Ksn& ksn, size_t i) { return ksn.ots.GeneralSwifft(ksn.signatures[i]); });
  AddTable8<Ksn>("table8/KSN-OTS", registry, cpu);
  AddTable8<Wots>("table8/W-OTS+", registry, cpu);
}

}  // namespace leafkeep::bench
