#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "base/armor.h"
#include "companions/algorithms.h"
#include "core/schemes/lms/lms_params.h"
#include "formats/cose.h"
#include "formats/digest.h"
#include "formats/images.h"
#include "formats/last_signature.h"
#include "formats/pki/chain.h"
#include "formats/pki/cms_reader.h"
#include "formats/pki/fields.h"
#include "formats/pki/name.h"
#include "formats/pki/objects.h"
#include "formats/pki/signed_part.h"
#include "formats/pki/warnings.h"
#include "formats/private_key.h"
#include "formats/public_key.h"
#include "formats/signature.h"
#include "storage/sites/package.h"
#include "storage/trees/tree_record.h"
#include "storage/witness/anchor_table.h"
#include "storage/witness/mark_file.h"
#include "tests/fuzz/fields.h"

namespace leafkeep::fuzz {
namespace {

const Registry& TheRegistry() {
  static const auto* const registry = new Registry(Cpu::Detect(), companions::Algorithms());
  return *registry;
}

// Looking for the names nearest to a wrong one would take most of a run. So a damaged name stands
// for the next listed set, which also tries the input on other layouts.
std::string_view SetOf(View field) {
  static const auto* const kListed = [] {
    auto* names = new std::set<std::string_view>;
    for (const Algorithm* set : TheRegistry().All()) names->insert(set->info().name);
    return names;
  }();
  const std::string_view name = AsText(field);
  if (name.empty() || kListed->contains(name) || lms::ParamsOfName(name)) return name;
  const auto next = kListed->lower_bound(name);
  return next != kListed->end() ? *next : *kListed->begin();
}

Digest Fingerprint() {
  Digest fingerprint;
  fingerprint.fill(kFingerprintByte);
  return fingerprint;
}

}  // namespace

Bytes Join(std::initializer_list<View> fields) {
  Bytes input;
  for (const View field : fields) input = Concat({input, AsView(kSeparator), field});
  return ToBytes(View(input).subspan(kSeparator.size()));
}

bool Verify(View input) {
  const auto [set, key, message, signature] = Split<4>(input);
  if (set.empty()) return false;
  const absl::StatusOr<const Algorithm*> found = TheRegistry().Find(SetOf(set));
  if (!found.ok()) return false;
  const Algorithm& algorithm = **found;
  const AlgorithmInfo& info = algorithm.info();

  const std::optional<uint64_t> leaf = algorithm.LeafOf(signature);
  if (algorithm.StartVerify(key, signature) == nullptr) {
    // VerifyDigest promises not to rely on that check.
    LK_CHECK(!algorithm.VerifyDigest(key, message, signature));
  }
  if (!algorithm.Verify(key, message, signature)) return false;
  LK_CHECK(key.size() == info.public_key_size && signature.size() <= info.signature_size);
  LK_CHECK(leaf.has_value() == (info.family->usage == Usage::kStateful));
  LK_CHECK(!algorithm.Verify(key, message, Concat({signature, Bytes(1)})));
  return true;
}

bool Text(View input) {
  const absl::StatusOr<Secret> secret = DecodeSecret(input, 32, "the file");
  LK_CHECK(!secret.ok() || secret->size() == 32);
  const absl::StatusOr<Secret> text = DecodeText(input, "the file");
  LK_CHECK(!text.ok() || std::ranges::count(text->view(), '\r') == 0);
  const absl::StatusOr<Payload> payload = Unarmor(input, "the file");
  if (!payload.ok()) return false;
  if (payload->armor == Armor::kRaw) LK_CHECK(Equal(payload->bytes.view(), input));
  return payload->armor != Armor::kRaw;
}

bool KeyAndSignature(View input) {
  const auto [set, key, signature] = Split<3>(input);
  const auto read = formats::ReadKeyAndSignature(TheRegistry(), SetOf(set), key, signature);
  if (!read.ok()) return false;
  const Algorithm& algorithm = *read->algorithm;
  LK_CHECK(formats::ReadSignature(algorithm, signature).ok());

  // Whatever counts as a key can be written, and read back.
  const absl::StatusOr<Bytes> raw = formats::ReadPublicKey(TheRegistry(), algorithm, key);
  if (!raw.ok()) return false;
  LK_CHECK(*raw == read->public_key);
  const Bytes pem = formats::WritePublicKey(algorithm, *raw, "pem").value();
  LK_CHECK(formats::ReadPublicKey(TheRegistry(), algorithm, pem).value() == *raw);
  return true;
}

bool PrivateKey(View input) {
  const auto [format, set, file] = Split<3>(input);
  // With no format, the second field is the public key that has to decide.
  const auto key = format.empty()
                       ? formats::ReadPrivateKey(TheRegistry(), "", "", file, set)
                       : formats::ReadPrivateKey(TheRegistry(), AsText(format), SetOf(set), file);
  if (!key.ok()) return false;
  const AlgorithmInfo& info = key->algorithm->info();
  LK_CHECK(key->secret.size() == info.secret_size);
  LK_CHECK(key->public_key.empty() || key->public_key.size() == info.public_key_size);
  LK_CHECK(key->first_fresh_leaf.value_or(key->next_leaf) >= key->next_leaf);
  LK_CHECK(key->next_leaf < info.capacity && formats::CheckNextLeaf(*key, key->next_leaf).ok());
  return true;
}

bool X509(View input) {
  // An approver's `show` decodes whatever a caller has asked to sign.
  pki::DecodeSignedPart(input);
  for (const Bytes& part : pki::SignedPartsOf(input)) pki::DecodeSignedPart(part);
  if (const auto request = pki::FromDer<pki::Request>(d2i_X509_REQ, input)) {
    const X509_ALGOR* signature = nullptr;
    X509_REQ_get0_signature(request.get(), nullptr, &signature);
    pki::Weaknesses(X509_REQ_get_X509_PUBKEY(request.get()), signature, "It");
    pki::LeftOut(request.get(), pki::Certificate(X509_new()).get());
  }
  return pki::ReadRequest(TheRegistry(), input).ok() || pki::ReadCrl(input, "the file").ok() ||
         pki::ReadCertificates(input, "the file").ok();
}

bool Cms(View input) {
  if (const auto cose = formats::ReadCose(input); cose.ok() && cose->has_value()) {
    (*cose)->SignatureFor(*TheRegistry().Find("ECDSA-P256-SHA256").value());
    return true;
  }
  const auto cms = pki::ReadCms(input);
  if (!cms.ok() || !cms->has_value()) return false;
  LK_CHECK(!(*cms)->signers.empty() || !(*cms)->flaw.empty());
  for (const pki::CmsSigner& signer : (*cms)->signers) {
    // The digest that the content is held to must be among what is signed.
    LK_CHECK(!signer.attributes ||
             absl::StrContains(AsText(*signer.attributes), AsText(signer.digest)));
  }
  return !(*cms)->signers.empty();
}

bool Chain(View input) {
  const auto [anchors, chain, crls] = Split<3>(input);
  pki::ChainFiles files = {anchors, {chain}};
  if (!crls.empty()) files.crls = {crls};
  const auto verdict = pki::VerifyChain(TheRegistry(), files, absl::FromUnixSeconds(kNow));
  if (!verdict.ok()) return false;
  LK_CHECK(verdict->problem.empty() != verdict->path.empty());
  return verdict->problem.empty();
}

bool Lines(View input) {
  const std::string_view text = AsText(input);
  bool accepted =
      pki::ParseDecimalSerial(text).ok() || formats::ReadDigest("sha256", input, "it").ok();
  if (const auto name = pki::ParseName(text); name.ok()) {
    accepted = true;
    // What is printed may be refused as doubtful, but never reads as another name.
    const std::string printed = pki::TextOf(name->get());
    const auto again = pki::ParseName(printed);
    LK_CHECK(!again.ok() ||
             X509_NAME_entry_count(again->get()) == X509_NAME_entry_count(name->get()));
  }
  if (const auto serial = pki::ParseHexSerial(text); serial.ok()) {
    accepted = true;
    const pki::Integer again = pki::ParseHexSerial("0x" + pki::HexOf(serial->get())).value();
    LK_CHECK(ASN1_INTEGER_cmp(again.get(), serial->get()) == 0);
  }
  if (const auto time = pki::ParseTime(text, {}, "it"); time.ok()) {
    accepted = true;
    LK_CHECK(pki::ParseTime(pki::TextOf(pki::ToTime(*time).get()), {}, "it").value() == *time);
  }
  if (const auto parts = formats::HashedPartsOf(input, input.size())) {
    LK_CHECK(parts->head + parts->tail <= input.size());
  }
  LK_CHECK(formats::RaucSignatureIn(input).size() <= input.size());
  for (const std::string_view set : {kImageSet, std::string_view("XMSS-SHA2_10_192")}) {
    const Algorithm& algorithm = *TheRegistry().Find(set).value();
    const absl::StatusOr<Bytes> signature = formats::ReadLastSignature(algorithm, {}, input);
    LK_CHECK(!signature.ok() || signature->size() == algorithm.info().signature_size);
    accepted |= signature.ok();
  }
  return accepted;
}

// No fuzzer finds a checksum, so the input is tried with the right one too.
bool MarkFile(View input) {
  bool accepted = false;
  for (const Bytes& file : {ToBytes(input), Concat({input, Sha256Of({input})})}) {
    const StampedMark stamped = DecodeMarkFile(Fingerprint(), file);
    const Mark& mark = stamped.mark;
    LK_CHECK((mark.condition == Mark::kMissing) == file.empty());
    if (!mark.intact()) continue;
    LK_CHECK(mark.next_leaf <= kMaxCapacity && mark.leaf_limit <= kMaxCapacity);
    const Bytes again = EncodeMarkFile(Fingerprint(), stamped);
    LK_CHECK(AsText(file).starts_with("LKMARK04")
                 ? again == file
                 : DecodeMarkFile(Fingerprint(), again) == stamped);
    accepted = true;
  }
  return accepted;
}

bool HandOver(View input) {
  const std::string body = absl::Base64Escape(AsText(Concat({input, Sha256Of({input})})));
  const auto pem = [&](std::string_view label) {
    std::string text = absl::StrCat("-----BEGIN ", label, "-----\n");
    for (size_t at = 0; at < body.size(); at += 64)
      absl::StrAppend(&text, body.substr(at, 64), "\n");
    return ToBytes(AsView(absl::StrCat(text, "-----END ", label, "-----\n")));
  };
  const Bytes as_site = pem("LEAFKEEP SITE"), as_package = pem("LEAFKEEP HAND-OVER");
  const absl::StatusOr<Site> site = Site::Decode(as_site, "it");
  const absl::StatusOr<Package> package = Package::Decode(as_package, "it");
  if (site.ok()) LK_CHECK(site->Encode() == as_site);
  if (package.ok()) {
    LK_CHECK(package->Encode() == as_package);
    LK_CHECK(package->header.first < package->header.end && package->header.end <= kMaxCapacity);
  }
  return site.ok() || package.ok() || Site::Decode(input, "it").ok() ||
         Package::Decode(input, "it").ok();
}

bool AnchorCopy(View input) {
  Bytes copy = ToBytes(input);
  copy.resize(AnchorTable::kCopySize - 16);
  const Digest checksum = Sha256Of({copy});
  copy.insert(copy.end(), checksum.begin(), checksum.begin() + 16);
  const std::optional<AnchorTable> table = AnchorTable::Decode(Concat({copy, copy}));
  if (!table.has_value()) return AnchorTable::Decode(input).has_value();
  const Bytes again = table->Encode();
  const std::optional<AnchorTable> read = AnchorTable::Decode(Concat({again, again}));
  LK_CHECK(read.has_value() && read->entries == table->entries);
  return true;
}

// The shape comes from the algorithm, never from the database, so it is always a sound one here.
bool TreeRecord(View input) {
  std::array<Bytes, 3> fields = Split<3>(input);
  Bytes& header = fields[0];
  const Bytes& endorsement = fields[1];
  Bytes& nodes = fields[2];
  header.resize(4 + kTagSize);
  const int height = header[1] % 8;
  const TreeShape shape = {1U + header[0] % 64, height, 1U + header[2] % 4,
                           header[3] % (height + 1)};
  const Tagger tagger(1, Fingerprint(), Fingerprint());
  const auto decode = [&](TreeId id, View tag) {
    return DecodeTree(tagger, id, shape, nodes, endorsement, tag);
  };
  LK_CHECK(!decode({0, 0}, View(header).last(kTagSize)).has_value());
  if (nodes.size() != shape.ByteSize()) return false;

  const Bytes tag = TreeTag(tagger, {0, 0}, {Tree(shape, nodes), endorsement});
  const EndorsedTree tree = decode({0, 0}, tag).value();
  LK_CHECK(Equal(tree.tree.root(), View(nodes).last(shape.roots * shape.node_size)));
  LK_CHECK(!decode({0, 1}, tag).has_value() && !decode({1, 0}, tag).has_value());
  nodes[header[4] % nodes.size()] ^= 1;
  LK_CHECK(!decode({0, 0}, tag).has_value());
  return true;
}

}  // namespace leafkeep::fuzz
