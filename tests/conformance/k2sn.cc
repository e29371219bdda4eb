#include "core/schemes/k2sn/k2sn_hash.h"
#include "core/schemes/ksn_sum.h"
#include "tests/conformance/checks.h"

namespace leafkeep::conformance {
namespace {

using k2sn::Kernels;
using k2sn::kNodeSize;
using k2sn::kSeedSize;

int Int(const Case& c, std::string_view name) { return static_cast<int>(c.Integer(name)); }
uint32_t Word(const Case& c, std::string_view name) { return c.Integer(name); }

// The files hold 16-bit numbers in little-endian order, as memory does.
View BytesOf(std::span<const uint16_t> numbers) {
  return {reinterpret_cast<const uint8_t*>(numbers.data()), numbers.size_bytes()};
}

absl::Status CheckSwifft(const Case& c, const Target& target) {
  const k2sn::SummedKsn ksn(target.cpu, c.Hex("key"));
  return c.Expect("output", BytesOf(ksn.Swifft(c.Hex("input"))));
}

absl::Status CheckGeneralSwifft(const Case& c, const Target& target) {
  const k2sn::SummedKsn ksn(target.cpu, c.Hex("key"));
  return c.Expect("output", BytesOf(ksn.GeneralSwifft(c.Hex("input"))));
}

absl::Status CheckHash(const Case& c, const Target& target) {
  Bytes output(kNodeSize);
  k2sn::Compress(Kernels(target.cpu), k2sn::SliceKey(c.Hex("key")), c.Hex("input"), output);
  return c.Expect("output", output);
}

absl::Status CheckSubset(const Case& c, const Target& /*target*/) {
  const k2sn::Subset subset(c.Hex("input"));
  const std::vector<uint16_t> opened(subset.opened.begin(), subset.opened.end());
  return c.Expect("output", BytesOf(opened));
}

absl::Status CheckStream(const Case& c, const Target& target) {
  Bytes output(c.Hex("output").size());
  k2sn::Stream(Kernels(target.cpu), c.Hex("input"),
               {static_cast<k2sn::Use>(c.Integer("type")), Int(c, "h"), Int(c, "level"),
                Word(c, "a"), Word(c, "b")},
               output);
  return c.Expect("output", output);
}

absl::Status CheckSeed(const Case& c, const Target& target) {
  Bytes seeds(k2sn::kComponents * kSeedSize);
  k2sn::SecretHasher(Kernels(target.cpu), Int(c, "h"), c.Hex("input"))
      .ComponentSeeds(Word(c, "index"), seeds);
  return c.Expect("output", Rows(seeds, kSeedSize)[c.Integer("component")]);
}

absl::Status CheckImage(const Case& c, const Target& target) {
  const uint32_t component = Word(c, "component");
  Bytes image(kNodeSize);
  k2sn::PublicHasher(Kernels(target.cpu), Int(c, "h"), c.Hex("pub_seed"))
      .Images(Word(c, "index"), {&component, 1}, Rows(c.Hex("input"), kSeedSize),
              OutRows(image, kNodeSize));
  return c.Expect("output", image);
}

absl::Status CheckNode(const Case& c, const Target& target) {
  const uint32_t b = Word(c, "b");
  Bytes node(kNodeSize);
  k2sn::PublicHasher(Kernels(target.cpu), Int(c, "h"), c.Hex("pub_seed"))
      .Nodes(Int(c, "level"), Word(c, "a"), {&b, 1}, Rows(c.Hex("input"), 2 * kNodeSize),
             OutRows(node, kNodeSize));
  return c.Expect("output", node);
}

absl::Status CheckTree(const Case& c, const Target& target) {
  if (Int(c, "k") >= kTallHeight && !target.tall) return Skipped();
  const Bytes secret = c.Hex("input");
  const k2sn::SecretHasher hasher(Kernels(target.cpu), Int(c, "h"), secret);
  return c.Expect("output", SubtreeRoot(hasher, kNodeSize, Int(c, "k"), Word(c, "b")));
}

// Through a signature that is blank but for its leaf and randomiser.
absl::Status CheckDigest(const Case& c, const Target& target) {
  const Bytes public_key = c.Hex("public_key");
  ASSIGN_OR_RETURN(const Algorithm* algorithm,
                   target.registry.Find(absl::StrCat("K2SN-MSS_", public_key.at(3))));
  Bytes signature(algorithm->info().signature_size);
  Writer writer(signature);
  writer.PutBe(c.Integer("index"), 4);
  writer.Put(c.Hex("r"));
  const std::unique_ptr<Digester> digester = algorithm->StartVerify(public_key, signature);
  if (digester == nullptr) return absl::DataLossError("the key or the leaf was refused");
  digester->Update(c.Hex("input"));
  return c.Expect("output", digester->Finish());
}

// One case is a forgery, which the published check must accept.
absl::Status CheckSum(const Case& c, const Target& target) {
  const k2sn::SummedKsn ksn(target.cpu, c.Hex("key"));
  std::vector<k2sn::Residues> images(k2sn::kComponents);
  const Out image_bytes(reinterpret_cast<uint8_t*>(images.data()),
                        images.size() * sizeof images[0]);
  Copy(c.Hex("images"), image_bytes);
  if (c.Has("components")) {
    const Bytes bytes = c.Hex("components");
    const Rows components(bytes, simd::kSwifftInputSize);
    if (ksn.PublicKey(components) != images) return absl::DataLossError("the images differ");
    RETURN_IF_ERROR(c.Expect("output", k2sn::SummedKsn::Sign(components, c.Hex("input"))));
  }
  if (ksn.Verify(images, c.Hex("input"), c.Hex("output")) != c.Flag("accepted")) {
    return absl::DataLossError("the verdict differs");
  }
  return absl::OkStatus();
}

const Checks kChecks("k2sn-mss-primitives", {{"swifft", CheckSwifft},
                                             {"gswifft", CheckGeneralSwifft},
                                             {"hash", CheckHash},
                                             {"subset", CheckSubset},
                                             {"stream", CheckStream},
                                             {"seed", CheckSeed},
                                             {"image", CheckImage},
                                             {"node", CheckNode},
                                             {"tree", CheckTree},
                                             {"digest", CheckDigest}});
const Checks kSumChecks("ksn-sum-primitives", {{"ksn-sum", CheckSum}});

}  // namespace
}  // namespace leafkeep::conformance
