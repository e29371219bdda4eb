#include "tests/fuzz/seeds.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "base/armor.h"
#include "core/framing.h"
#include "formats/cose.h"
#include "formats/der.h"
#include "formats/pki/cms.h"
#include "formats/pki/crl.h"
#include "formats/pki/x509.h"
#include "formats/public_key.h"
#include "storage/sites/package.h"
#include "storage/witness/anchor_table.h"
#include "storage/witness/mark_file.h"
#include "tests/formats/samples.h"
#include "tests/fuzz/targets.h"

namespace leafkeep::fuzz {
namespace {

using samples::Key;
using samples::Pattern;

// A quick set for each signature layout.
constexpr std::string_view kSets[] = {
    "LMS-SHA256_M24_H5_W2", "HSS-SHA256_M24_H5_W4_L1", "HSS-SHAKE_M24_H5_W4_H5_W2_L2",
    "XMSS-SHA2_10_192",     "XMSSMT-SHA2_20/4_256",    "XMSSMT-i-SHA2_20/4_192",
    "SLH-DSA-SHA2-128f",    "SPHINCS-A-SHA2-128f",     "K2SN-MSS_10",
    "PRUNE-HORST-S",        "PRUNE-HORST-S-OCTOPUS",
};

// One set of each family, whose keys OpenSSL reads.
void AddCompanions(std::map<std::string_view, std::vector<Bytes>>& seeds) {
  // What stands before the secret in a private key's DER: SEC 1 for ECDSA, and otherwise PKCS #8.
  const std::pair<std::string_view, std::string_view> sets[] = {
      {"ECDSA-P256-SHA256", "30770201010420"},
      {"Ed25519", "302e020100300506032b657004220420"},
      {"ML-DSA-44", "3034020100300b060960864801650304031104228020"},
  };
  for (const auto& [set, prefix] : sets) {
    Key key(set);
    const Bytes message = Concat({FrameFor(key.algorithm.info(), {}, "", 32).value(), Pattern(32)});
    const Bytes signature = key.signer.Sign(0, message);
    seeds["verify"].push_back(Join({AsView(set), key.public_key, message, signature}));
    seeds["key_and_signature"].push_back(Join({AsView(set), key.public_key, signature}));
    seeds["key_and_signature"].push_back(Join({{}, key.File("der"), signature}));
    seeds["cms"].push_back(formats::WriteCose(key.algorithm, signature, View(message)));

    Bytes file = Concat({*FromHex(prefix), Pattern(32)});
    if (set.starts_with("ECDSA")) {  // The curve and the public key follow.
      file = Concat({file, *FromHex("a00a06082a8648ce3d030107a144034200"), key.public_key});
    }
    seeds["private_key"].push_back(Join({AsView("pkcs8"), {}, file}));

    const pki::Signatory signatory = key.At(absl::FromUnixSeconds(kNow));
    const Bytes root = key.Finish(pki::DraftSelfSigned(signatory, "CN=Root", {1, true}).value());
    seeds["x509"].push_back(key.Finish(pki::DraftRequest(signatory, "CN=A").value()));
    seeds["chain"].push_back(Join({root, root, {}}));
  }
}

}  // namespace

std::map<std::string_view, std::vector<Bytes>> Seeds() {
  std::map<std::string_view, std::vector<Bytes>> seeds = ServiceSeeds();
  const Bytes message = Pattern(32);
  for (const std::string_view set : kSets) {
    Key key(set);
    const Bytes signature = key.signer.Sign(5, message);
    seeds["verify"].push_back(Join({AsView(set), key.public_key, message, signature}));
    // Only HSS looks into the signature.
    const View shown = set.starts_with("HSS") ? signature : View(signature).first(64);
    for (const std::string_view format : {"raw", "der", "pem", "botan"}) {
      const auto file = formats::WritePublicKey(key.algorithm, key.public_key, format);
      if (!file.ok()) continue;
      seeds["key_and_signature"].push_back(
          Join({AsView(format == "raw" ? set : ""), *file, shown}));
    }
  }

  Key ca(kSets[0]);
  const pki::Signatory signatory = ca.At(absl::FromUnixSeconds(kNow));
  const Bytes root = ca.Finish(pki::DraftSelfSigned(signatory, "CN=Root", {1, true}).value());
  seeds["x509"] = {root, ca.Finish(pki::DraftRequest(signatory, "CN=A,O=B").value()),
                   ca.Finish(pki::DraftCrl(signatory, root, {1, {}, {root}}).value())};
  seeds["key_and_signature"].push_back(Join({{}, root, message}));

  Key small(kImageSet);
  const Bytes request = small.Finish(pki::DraftRequest(small.At(signatory.now), "CN=End").value());
  const pki::Profile profile = {
      .days = 1, .extensions = {"subjectAltName=DNS:a.example", "certificatePolicies=1.2.3"}};
  const Bytes end = ca.Finish(pki::DraftCertificate(signatory, root, request, profile).value());
  const Bytes crl = ca.Finish(
      pki::DraftCrl(signatory, root, {.days = 1, .serial_numbers = {"a"}, .reason = "superseded"})
          .value());
  const Bytes chain = Concat({Pem("CERTIFICATE", end), Pem("CERTIFICATE", root)});
  seeds["chain"] = {Join({root, end, crl}), Join({root, chain, {}}), Join({end, end, {}})};
  const Bytes cms =
      small.Finish(pki::DraftCms(small.At(signatory.now), end, [](std::string_view /*hash*/) {
                     return Pattern(32);
                   }).value());
  seeds["cms"] = {cms, Pem("CMS", cms),
                  Concat({AsView("MIME-Version: 1.0\nContent-Type: application/pkcs7-mime\n\n"),
                          Pem("CMS", cms)})};
  seeds["key_and_signature"].push_back(Join({{}, chain, AsView("LMS(a)= " + ToHex(message))}));
  seeds["key_and_signature"].push_back(
      Join({{}, Pem("RAW:SLH_DSA_SHA2_128f PUBLIC KEY", message), {}}));
  seeds["lines"] = {samples::WolfBootImage(small.Sign(1, message)),
                    Concat({Key("XMSS-SHA2_10_192").Sign(1, message), message}),
                    ToBytes(AsView(ToHex(message) + "  a\n")),
                    ToBytes(AsView("SHA256 (a) = " + ToHex(message)))};
  for (const char* line :
       {R"(cn=Pr\C3\BCfung+OU="A, B",1.2.3=#0C0141)", "/C=DE/E=a@b/", "serial=0A1b", "0a:bc",
        "4096 (0x1000)", "78187493520", "2030-01-02T03:04:05+01:00", "20300102030405Z",
        "Jan 15 08:00:00 2027 GMT"}) {
    seeds["lines"].push_back(ToBytes(AsView(line)));
  }

  seeds["text"] = {ca.File("pem"), samples::AsUtf16(AsText(ca.File("pem"))),
                   ToBytes(AsView("\xef\xbb\xbfSeed:\r\n0x" + ToHex(message))),
                   ToBytes(AsView("Seed\n" + absl::Base64Escape(AsText(message))))};

  seeds["private_key"] = {
      Join({AsView("seed"), AsView(kSets[0]), Pattern(40)}),
      Join({AsView("pkcs8"),
            {},
            Concat({*FromHex("3052020100300b06096086480165030403150440"), Pattern(64)})})};
  for (const samples::PrivateKeyFile& sample : samples::PrivateKeyFiles(3)) {
    const std::string set = sample.format == "xmss-reference" ? sample.set : "";
    seeds["private_key"].push_back(Join({AsView(sample.format), AsView(set), sample.file}));
  }

  Digest fingerprint;
  fingerprint.fill(kFingerprintByte);
  const Bytes mark =
      EncodeMarkFile(fingerprint, {{Mark::kIntact, {}, 7, 1024, KeyState::kEnabled}});
  seeds["mark_file"] = {ToBytes(View(mark).first(kMarkFileSize - sizeof(Digest)))};

  const Site site{7, Pattern(kSitePublicKeySize)};
  const Package package{{site.Fingerprint(),
                         7,
                         {"firmware", 2},
                         "K2SN-MSS_10",
                         Pattern(64),
                         Derivation::kCurrent,
                         8,
                         72},
                        Pattern(40),
                        Pattern(90)};
  for (const Bytes& file : {site.Encode(), package.Encode()}) {
    const Secret body = Unarmor(file, "it").value().bytes;
    seeds["package"].push_back(file);
    seeds["package"].push_back(ToBytes(body.view().first(body.size() - sizeof(Digest))));
  }
  seeds["anchor_table"] = {
      AnchorTable{.id = 1, .entries = {{5, {9, KeyState::kEnabled}}}}.Encode()};

  // Nodes of 4 bytes: a tree of height 2, and the top two levels of two trees of height 3.
  seeds["tree_record"] = {Join({Bytes{3, 2, 0, 0}, {}, Pattern(28)}),
                          Join({Bytes{3, 3, 1, 2}, message, Pattern(24)})};
  AddCompanions(seeds);
  return seeds;
}

}  // namespace leafkeep::fuzz
