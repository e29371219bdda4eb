#include "formats/key_file.h"

#include <openssl/x509.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "companions/keys.h"
#include "core/schemes/lms/lms_params.h"
#include "formats/identifiers.h"
#include "formats/private_key.h"

namespace leafkeep::formats {
namespace {

absl::Status PrivateKeyError() {
  return Error(Reason::kBadRequest, "the public key file holds a private key. Keep that file ",
               "secret, and give the public key instead.");
}

using Spki = Owned<X509_PUBKEY, X509_PUBKEY_free>;
using Certificate = Owned<X509, X509_free>;

// `spki` is null if its DER was damaged.
absl::StatusOr<KeyFile> FromSpki(const X509_PUBKEY* spki) {
  const uint8_t* bits = nullptr;
  int size = 0;
  X509_ALGOR* algorithm = nullptr;
  if (spki == nullptr || X509_PUBKEY_get0_param(nullptr, &bits, &size, &algorithm, spki) != 1) {
    return Error(Reason::kBadRequest, "the public key file holds damaged DER; copy it again.");
  }
  const View key(bits, size);
  const Bytes encoded = ToDer(i2d_X509_ALGOR, algorithm);
  DerReader reader(encoded);
  const Identifier identifier = TakeIdentifier(reader);
  if (identifier.family.empty()) {
    return Error(Reason::kBadRequest, "the public key is of type ", NameOfOid(identifier.oid),
                 ", which is not one of Leafkeep's algorithms.");
  }
  KeyFile file = {identifier.family, identifier.set, ToBytes(key), identifier.prehash};
  if (file.family == kSlhDsa) return file;
  if (const companions::Set* set = companions::SetNamed(file.set)) {
    const std::optional<Bytes> checked = companions::CheckedPublicKey(*set, key);
    if (!checked)
      return Error(Reason::kBadRequest, "the public key is no valid ", file.set, " key.");
    file.bytes = *checked;
    return file;
  }

  // The raw keys of the other families start with a zero byte, so any tag is a wrapper.
  if (file.set.empty()) {
    file.bytes = ToBytes(WithoutOctetString(key));
  } else {
    DerReader parts = DerReader(key).TakeSequence();  // SEQUENCE { 0, PUB_SEED, root }
    parts.TakeInteger();
    const View pub_seed = parts.Take(Tag::kOctetString);
    file.bytes = XmssPublicKey(file.set, parts.Take(Tag::kOctetString), pub_seed);
  }
  if (file.family == kHss && SetOfKey(kLms, file.bytes).has_value()) {
    file.bytes =
        Concat({kOneLevelKey, file.bytes});  // Some programs leave out the count of levels.
  }
  const std::optional<std::string> set = SetOfKey(file.family, file.bytes);
  if (!set.has_value()) {
    return Error(Reason::kBadRequest, "the public key is ", file.family,
                 ", but of no standard parameter set.");
  }
  if (file.family != kHss) file.set = *set;
  return file;
}

// An HSS key shows only its top level and how many there are.
bool SameTopLevel(View public_key, const AlgorithmInfo& info) {
  const std::optional<lms::Params> shown = lms::ParamsOfHssKey(public_key, {});
  return shown.has_value() && std::ssize(shown->levels) == info.layers &&
         shown->levels.front() == lms::ParamsOfName(info.name)->levels.front();
}

// Whether bare bytes have the layout of some program's private key.
bool IsPrivateKeyFile(const Registry& registry, View bytes) {
  for (const std::string_view family : {kXmss, kXmssMt}) {
    const std::optional<std::string> set = SetOfKey(family, bytes);
    if (set && ReadPrivateKey(registry, "xmss-reference", *set, bytes).ok()) return true;
  }
  return std::ranges::any_of(kPrivateKeyFormats, [&](std::string_view format) {
    return ReadPrivateKey(registry, format, "", bytes).ok();
  });
}

// FIPS 205's private key ends in the public key, and OpenTitan's also starts with it.
bool IsSizeOfSecret(const AlgorithmInfo& info, size_t size) {
  const size_t key = info.public_key_size;
  return size != key && (size == info.secret_size ||
                         (info.family->name == kSlhDsa && (size == 2 * key || size == 3 * key)));
}

// By its start alone, so that it may be BER, or cut short.
bool IsSignedData(View ber) {
  Reader reader(ber);
  if (reader.TakeBe(1) != static_cast<uint8_t>(Tag::kSequence)) return false;
  if (const uint64_t length = reader.TakeBe(1); length > 0x80) reader.Take(length - 0x80);
  return DerReader(reader.rest()).TakeOid() == "1.2.840.113549.1.7.2";
}

// RFC 5958: SEQUENCE { a password-based scheme, OCTET STRING }
bool IsEncryptedKey(DerReader fields) {
  const int scheme = OBJ_txt2nid(TakeIdentifier(fields).oid.c_str());
  ERR_clear_error();
  fields.Take(Tag::kOctetString);
  return fields.done() && EVP_PBE_find(EVP_PBE_TYPE_OUTER, scheme, nullptr, nullptr, nullptr) == 1;
}

absl::StatusOr<KeyFile> FromBlock(const Registry& registry, const Payload& payload) {
  const View bytes = payload.bytes.view();
  const Content content = ContentOf(payload);
  std::optional<std::string> set = SetOfRawLabel(payload.label);
  if (payload.label.starts_with(kResearchLabel)) set = payload.label.substr(kResearchLabel.size());
  if (set.has_value() && content == Content::kPublicKey) {
    ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(*set));
    return KeyFile{algorithm->info().family->name, algorithm->info().name, ToBytes(bytes)};
  }
  if (payload.label == "MCUBOOT LMS PUBLIC KEY") return KeyFile{.bytes = ToBytes(bytes)};
  switch (content) {
    case Content::kPublicKey:
      return FromSpki(FromDer<Spki>(d2i_X509_PUBKEY, bytes).get());
    case Content::kCertificate: {
      const auto certificate = FromDer<Certificate>(d2i_X509_AUX, bytes);
      return FromSpki(certificate ? X509_get_X509_PUBKEY(certificate.get()) : nullptr);
    }
    case Content::kPrivateKey:
    case Content::kEncryptedKey:
      return PrivateKeyError();
    case Content::kCms:
      return Error(Reason::kBadRequest, "the public key file holds a CMS signature, not a key.");
    case Content::kUnknown:
      break;
  }
  if (payload.armor == Armor::kPem) {
    return Error(Reason::kBadRequest, "the public key file is a PEM block labelled ", payload.label,
                 ", not a public key or a certificate.");
  }
  if (IsPrivateKeyFile(registry, bytes)) return PrivateKeyError();
  return KeyFile{.bytes = ToBytes(bytes)};
}

}  // namespace

std::optional<std::string> SetOfRawLabel(std::string_view label) {
  if (!absl::ConsumePrefix(&label, "RAW:")) return std::nullopt;
  return absl::StrReplaceAll(label.substr(0, label.find(' ')),
                             {{"SPHINCS+", kSlhDsa}, {"_simple", ""}, {"_", "-"}});
}

Content ContentOf(const Payload& payload) {
  if (absl::StrContains(payload.label, "PRIVATE KEY")) return Content::kPrivateKey;
  if (absl::StrContains(payload.label, "PUBLIC KEY")) return Content::kPublicKey;
  if (payload.label.ends_with("CERTIFICATE")) return Content::kCertificate;

  // DerReader copies nothing, so a private key is told apart before OpenSSL sees it.
  const View der = payload.bytes.view();
  if (IsSignedData(der)) return Content::kCms;
  DerReader outer(der);
  DerReader fields = outer.TakeSequence();
  if (!outer.done()) return Content::kUnknown;
  if (IsEncryptedKey(fields)) return Content::kEncryptedKey;
  if (fields.Peek(Tag::kInteger)) {  // PKCS #8: a version, an identifier and the key.
    const bool first_version = fields.TakeInteger() == 1;
    if (first_version && fields.Peek(Tag::kOctetString)) return Content::kPrivateKey;  // SEC 1
    const bool named = !TakeIdentifier(fields).oid.empty();
    fields.Take(Tag::kOctetString);
    return named && fields.ok() ? Content::kPrivateKey : Content::kUnknown;
  }
  if (FromDer<Certificate>(d2i_X509, der) != nullptr) return Content::kCertificate;
  return FromDer<Spki>(d2i_X509_PUBKEY, der) != nullptr ? Content::kPublicKey : Content::kUnknown;
}

absl::StatusOr<KeyFile> KeyFile::Parse(const Registry& registry, View file) {
  ASSIGN_OR_RETURN(const std::vector<Payload> blocks, UnarmorAll(file, "the public key file"));
  if (blocks.size() > 1 &&
      std::ranges::count(blocks, Content::kCertificate, ContentOf) != std::ssize(blocks)) {
    if (std::ranges::count(blocks, Content::kPrivateKey, ContentOf) > 0) return PrivateKeyError();
    return Error(Reason::kBadRequest, "the public key file holds several PEM blocks that are not ",
                 "a chain of certificates; keep only the one meant.");
  }
  ASSIGN_OR_RETURN(KeyFile key, FromBlock(registry, blocks.front()));
  key.blocks = blocks.size();
  return key;
}

absl::StatusOr<std::vector<const Algorithm*>> KeyFile::Candidates(const Registry& registry,
                                                                  View signature) const {
  std::vector<const Algorithm*> sets;
  if (!set.empty()) {
    ASSIGN_OR_RETURN(sets.emplace_back(), registry.Find(set));
    return sets;
  }
  for (const std::string_view guess : {kHss, kLms, kXmss, kXmssMt}) {
    if (!family.empty() && family != guess) continue;
    const std::optional<std::string> name = SetOfKey(guess, bytes, signature);
    if (!name.has_value()) continue;
    ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(*name));
    if (algorithm->info().public_key_size == bytes.size()) sets.push_back(algorithm);
  }
  if (!sets.empty()) return sets;
  if (bytes.empty()) return Error(Reason::kBadRequest, "the public key file is empty.");
  return Error(Reason::kBadRequest, "the public key file holds ", bytes.size(),
               " bytes that do not tell their algorithm. Add --algorithm, or give the key as PEM.");
}

absl::StatusOr<Bytes> KeyFile::For(const Algorithm& algorithm) const {
  const AlgorithmInfo& info = algorithm.info();
  Bytes key = bytes;
  constexpr size_t kCountSize = sizeof kOneLevelKey;
  if (info.family->name == kLms && key.size() == info.public_key_size + kCountSize &&
      Equal(View(key).first(kCountSize), kOneLevelKey)) {
    key.erase(key.begin(), key.begin() + kCountSize);
  } else if (info.family->name == kHss && info.layers == 1 &&
             key.size() + kCountSize == info.public_key_size && SetOfKey(kLms, key).has_value()) {
    key = Concat({kOneLevelKey, key});
  }
  if (family.empty()) {
    if (IsSizeOfSecret(info, key.size())) return PrivateKeyError();
    return key;
  }
  const bool agrees = family == kHss ? (info.family->name == kLms || info.family->name == kHss) &&
                                           Misfit(algorithm, key).empty()
                                     : set == info.name;
  if (agrees) return key;
  return Error(Reason::kBadRequest, "the public key is for ",
               set.empty() ? SetOfKey(family, bytes).value_or("HSS") : set, ", not ", info.name,
               ".");
}

std::string Misfit(const Algorithm& algorithm, View public_key) {
  const AlgorithmInfo& info = algorithm.info();
  if (public_key.size() != info.public_key_size) {
    return absl::StrCat("The public key has ", public_key.size(), " bytes, but ", info.name,
                        " needs ", info.public_key_size, ".",
                        public_key.size() == info.signature_size
                            ? " That is the size of a signature: were the files swapped?"
                            : LineEndAdvice(public_key, info.public_key_size));
  }
  if (const companions::Set* set = companions::SetNamed(info.name)) {
    // Of the other companions, OpenSSL takes any bytes of the right size.
    if (set->curve == nullptr) return "";
    if (companions::CheckedPublicKey(*set, public_key) == ToBytes(public_key)) return "";
    return absl::StrCat("The public key is not an uncompressed point on the curve of ", info.name,
                        ". Copy it again, or check the algorithm.");
  }
  const std::string_view family = info.family->name;
  if (!info.family->standard || family == kSlhDsa) return "";
  const std::optional<std::string> set = SetOfKey(family, public_key);
  if (set == info.name || (family == kHss && SameTopLevel(public_key, info))) return "";
  return absl::StrCat("The public key's first bytes name ", set.value_or("no known set"), ", not ",
                      info.name, ".");
}

std::string_view LineEndAdvice(View bytes, size_t size) {
  const std::string_view rest = AsText(bytes).substr(std::min(size, bytes.size()));
  return rest == "\n" || rest == "\r\n" ? " A line end seems to have been added to raw bytes." : "";
}

}  // namespace leafkeep::formats
