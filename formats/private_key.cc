#include "formats/private_key.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/armor.h"
#include "companions/keys.h"
#include "core/schemes/lms/lms_params.h"
#include "formats/key_file.h"
#include "formats/layouts.h"
#include "formats/public_key.h"

namespace leafkeep::formats {
namespace {

constexpr std::string_view kWhat = "the key file";
constexpr std::string_view kImgtoolLabel = "MCUBOOT LMS PRIVATE KEY";

// FIPS 205 and RFC 9909: SK.seed || SK.prf || PK.seed || PK.root
// OpenTitan may put the public key in front as well.
absl::StatusOr<PrivateKey> ReadSlhDsa(const KeySource& source) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, source.Settle(source.identifier.set));
  const AlgorithmInfo& info = algorithm->info();
  const size_t size = info.public_key_size;
  View bytes = source.bytes;
  if (bytes.size() == 3 * size) {
    if (!ConstantTimeEqual(bytes.first(size), bytes.last(size))) {
      return source.Malformed("its two copies of the public key differ");
    }
    bytes = bytes.subspan(size);
  }
  if (bytes.size() != 2 * size) return source.Malformed("its size is wrong");
  return PrivateKey{.algorithm = algorithm,
                    .secret = Secret(bytes.first(info.secret_size)),
                    .public_key = ToBytes(bytes.last(size)),
                    .prehash = source.identifier.prehash};
}

absl::StatusOr<PrivateKey> ReadCompanion(const KeySource& source) {
  ASSIGN_OR_RETURN(companions::KeyPair pair, companions::ReadKeyPair(source.bytes));
  ASSIGN_OR_RETURN(const Algorithm* algorithm, source.Settle(std::string(pair.set->name)));
  return PrivateKey{algorithm, std::move(pair.secret), std::move(pair.public_key)};
}

// PKCS #8 for one of them, or SEC 1, which has the key where PKCS #8 has its identifier.
bool IsCompanion(View der) {
  DerReader fields = DerReader(der).TakeSequence();
  fields.TakeInteger();
  if (fields.Peek(Tag::kOctetString)) return true;
  const Identifier identifier = TakeIdentifier(fields);
  return identifier.oid == kEcKey || companions::SetNamed(identifier.set) != nullptr;
}

// `openssl ecparam -genkey` writes the curve in a block of its own, before the key.
absl::StatusOr<Payload> UnarmorKey(View file) {
  absl::StatusOr<std::vector<Payload>> blocks = UnarmorAll(file, kWhat);
  if (blocks.ok() && blocks->size() == 2 && blocks->front().label == "EC PARAMETERS") {
    return std::move(blocks->back());
  }
  return Unarmor(file, kWhat);
}

// RFC 5958: SEQUENCE { version, algorithm, privateKey, [0] attributes, [1] public key }
// Returns the public key, if there is one.
absl::StatusOr<View> OpenPkcs8(KeySource& source) {
  DerReader fields = DerReader(source.bytes).TakeSequence();
  fields.TakeInteger();
  source.identifier = TakeIdentifier(fields);
  const View key = fields.Take(Tag::kOctetString);
  if (!fields.ok()) return source.Malformed("its PKCS #8 structure is damaged");
  if (source.identifier.family.empty()) {
    return Error(Reason::kBadRequest, "the private key is of type ",
                 NameOfOid(source.identifier.oid), ", which is not one of Leafkeep's algorithms.");
  }
  source.bytes = source.identifier.family == kSlhDsa ? key : WithoutOctetString(key);
  if (fields.Peek(Tag::kExplicit0)) fields.TakeElement();
  return fields.TakeBits(Tag::kImplicit1);
}

absl::StatusOr<PrivateKey> ReadLayout(const KeySource& source) {
  const std::string_view format = source.format;
  const std::string_view family = source.identifier.family;
  if (family == kSlhDsa) return ReadSlhDsa(source);
  if (format == "botan") {
    // Without PKCS #8, size tells them apart: an XMSS key has 4n + 8 or 4n + 9 bytes, and an HSS
    // key has 4 more than a multiple of 8.
    const bool hss = family.empty() ? source.bytes.size() % 8 == 4 : family == kHss;
    return hss ? ReadBotanHss(source) : ReadBotanXmss(source);
  }
  if (format == "bouncy-castle" || format == "pkcs8") {
    if (family.empty()) return source.Malformed("it is not PKCS #8");
    if (format == "bouncy-castle") {
      return family == kHss ? ReadBouncyCastleHss(source) : ReadBouncyCastleXmss(source);
    }
  }
  if (!family.empty()) {
    return Error(Reason::kBadRequest, "the key file is PKCS #8 for ", family, ", whose layout ",
                 "depends on the program that wrote it. Use --format botan or bouncy-castle.");
  }
  if (format == "xmss-reference") return ReadXmssReference(source);
  if (format == "hash-sigs") return ReadHashSigs(source);
  if (format == "pyhsslms") return ReadPyhsslms(source);
  if (format == "imgtool") return ReadImgtool(source);
  // wolfSSL writes the same as wolfBoot, less the public key.
  constexpr size_t kHssPublicKeySize = 60;
  if (source.bytes.size() <= kHashSigsSize) return ReadHashSigs(source);
  return source.bytes.size() == kHashSigsSize + kHssPublicKeySize ? ReadWolfBootLms(source)
                                                                  : ReadWolfBootXmss(source);
}

absl::StatusOr<PrivateKey> ReadSeed(KeySource source, View file) {
  if (source.named == nullptr) {
    return Error(Reason::kBadRequest, "a seed does not tell its algorithm. Add --algorithm.");
  }
  const AlgorithmInfo& info = source.named->info();
  absl::StatusOr<Secret> seed = DecodeSecret(file, info.secret_size, "the seed");
  if (seed.ok()) return PrivateKey{source.named, *std::move(seed)};
  if (info.family->name != kSlhDsa) return seed.status();
  absl::StatusOr<Secret> whole = DecodeSecret(file, 2 * info.public_key_size, "the seed");
  if (!whole.ok()) whole = DecodeSecret(file, 3 * info.public_key_size, "the seed");
  if (!whole.ok()) {
    return Error(Reason::kBadRequest, AdviceOf(seed.status()), " The ", 2 * info.public_key_size,
                 " bytes of FIPS 205's private key will also do.");
  }
  source.bytes = whole->view();
  source.identifier.set = info.name;
  return ReadSlhDsa(source);
}

absl::Status CheckPrivate(const Payload& payload) {
  const Content content = ContentOf(payload);
  if (content == Content::kUnknown || content == Content::kPrivateKey) return absl::OkStatus();
  if (content == Content::kEncryptedKey) {
    return Error(Reason::kBadRequest, kWhat, " is an encrypted private key, which Leafkeep does ",
                 "not read. To import it, first decrypt it with the program that wrote it.");
  }
  return Error(Reason::kBadRequest, "the key file holds a public key, a certificate or a ",
               "signature, but an import needs the private key.");
}

// `payload` is what `file` stands for.
absl::StatusOr<PrivateKey> ReadAs(KeySource source, const Payload& payload, View file) {
  if (const std::optional<std::string> set = SetOfRawLabel(payload.label)) {
    ASSIGN_OR_RETURN(const Algorithm* labelled, source.Settle(set));
    if (labelled->info().family->name != kSlhDsa) return source.Malformed("it is not SLH-DSA");
    source.identifier.set = *set;
    return ReadSlhDsa(source);
  }
  if (payload.label == kImgtoolLabel) source.format = "imgtool";
  if (source.format == "seed") return ReadSeed(source, file);
  const bool wrapped = ContentOf(payload) == Content::kPrivateKey && payload.label != kImgtoolLabel;
  if (wrapped && IsCompanion(source.bytes)) return ReadCompanion(source);

  View public_key;
  if (wrapped) {
    ASSIGN_OR_RETURN(public_key, OpenPkcs8(source));
  }
  ASSIGN_OR_RETURN(PrivateKey key, ReadLayout(source));
  if (key.public_key.empty() && !public_key.empty()) {
    const KeyFile attached = {.family = kHss, .bytes = ToBytes(WithoutOctetString(public_key))};
    ASSIGN_OR_RETURN(key.public_key, attached.For(*key.algorithm));
  }
  key.names_its_algorithm = true;  // Or else it holds a public key that does.
  const uint64_t capacity = key.algorithm->info().capacity;
  if (key.leaf_limit >= capacity) key.leaf_limit.reset();
  if (key.next_leaf >= key.leaf_limit.value_or(capacity)) return NoLeafLeft();
  if (key.first_fresh_leaf >= capacity) {
    return Error(Reason::kKeyExhausted,
                 "the key file has used every leaf of its top tree, and its ",
                 "lower trees cannot be imported. Let ", source.format, " use up the rest.");
  }
  return key;
}

// As far as the files show. Only the daemon can tell for certain.
bool MayBelong(const PrivateKey& key, View public_key) {
  if (!key.public_key.empty()) return Equal(key.public_key, public_key);
  const std::string_view family = key.algorithm->info().family->name;
  if (!key.names_its_algorithm || (family != kLms && family != kHss)) return true;
  // Both hold I: the secret at its end, and the public key before its root.
  const size_t root_size = key.secret.size() - lms::kIdSize;
  return ConstantTimeEqual(key.secret.view().last(lms::kIdSize),
                           public_key.last(lms::kIdSize + root_size).first(lms::kIdSize));
}

// A seed is no candidate, since it shares no bytes with its public key.
absl::StatusOr<PrivateKey> ReadAsPublicKeyDecides(bool has_public_key, auto read) {
  std::optional<PrivateKey> found;
  bool exhausted = false;
  for (const std::string_view format : kPrivateKeyFormats) {
    if (!has_public_key || format == "seed") continue;
    absl::StatusOr<PrivateKey> key = read(format);
    exhausted |= ReasonOf(key.status()) == Reason::kKeyExhausted;
    if (!key.ok()) continue;
    if (found && (found->algorithm != key->algorithm || found->next_leaf != key->next_leaf ||
                  !ConstantTimeEqual(found->secret.view(), key->secret.view()))) {
      return Error(Reason::kBadRequest, "the key file fits two layouts. Add --format.");
    }
    found = *std::move(key);
  }
  if (found) return *std::move(found);
  return Error(Reason::kBadRequest,
               has_public_key ? "no layout of the key file fits that public key"
                              : "the key file does not tell its layout without --public-key",
               exhausted ? ", or it has no leaf left" : "", ". Add --format: one of ",
               absl::StrJoin(kPrivateKeyFormats, ", "), ".");
}

}  // namespace

absl::StatusOr<const Algorithm*> KeySource::Settle(const std::optional<std::string>& set) const {
  if (!set.has_value()) return Malformed("it names no standard parameter set");
  ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(*set));
  if (named == nullptr || named == algorithm) return algorithm;
  return Error(Reason::kBadRequest, "the key file is for ", *set, ", but --algorithm says ",
               named->info().name, ".");
}

absl::Status KeySource::Malformed(std::string_view why) const {
  return Error(Reason::kBadRequest, "cannot read the key file as ", format, ": ", why,
               ". Check --format, and that the file was copied as binary.");
}

absl::Status NoLeafLeft() {
  return Error(Reason::kKeyExhausted, "the key file has no leaf left, so there is nothing to ",
               "import. Its public key still verifies its signatures.");
}

Secret JoinSecret(std::initializer_list<View> parts) {
  size_t size = 0;
  for (const View part : parts) size += part.size();
  Secret secret(size);
  Writer writer(secret.out());
  for (const View part : parts) writer.Put(part);
  return secret;
}

absl::StatusOr<PrivateKey> ReadPrivateKey(const Registry& registry, std::string_view format,
                                          std::string_view algorithm, View file,
                                          std::optional<View> public_key_file) {
  if (!format.empty() && std::ranges::count(kPrivateKeyFormats, format) == 0) {
    return Error(Reason::kBadRequest, "there is no format \"", format, "\". Choose from ",
                 absl::StrJoin(kPrivateKeyFormats, ", "), ".");
  }
  KeySource source = {registry, format, nullptr};
  if (!algorithm.empty()) {
    ASSIGN_OR_RETURN(source.named, registry.Find(algorithm));
  }
  if (file.empty()) return Error(Reason::kBadRequest, kWhat, " is empty.");
  ASSIGN_OR_RETURN(const Payload payload, UnarmorKey(file));
  RETURN_IF_ERROR(CheckPrivate(payload));
  source.bytes = payload.bytes.view();
  KeyFile given;
  if (public_key_file.has_value()) {
    ASSIGN_OR_RETURN(given, KeyFile::Parse(registry, *public_key_file));
    source.public_key = given.bytes;
  }
  const auto read = [&](std::string_view as) -> absl::StatusOr<PrivateKey> {
    source.format = as;
    ASSIGN_OR_RETURN(PrivateKey key, ReadAs(source, payload, file));
    if (!public_key_file.has_value()) return key;
    ASSIGN_OR_RETURN(Bytes raw, ReadPublicKey(registry, *key.algorithm, *public_key_file));
    if (!MayBelong(key, raw)) {
      return Error(Reason::kBadRequest, "the file of --public-key is not the public key of this ",
                   "private key. Check that the two files belong together.");
    }
    key.public_key = std::move(raw);
    return key;
  };
  if (!format.empty()) return read(format);
  // These name their own layout, or are refused with the formats to choose from.
  if (payload.label == kImgtoolLabel) return read("imgtool");
  if (ContentOf(payload) == Content::kPrivateKey) return read("pkcs8");
  return ReadAsPublicKeyDecides(public_key_file.has_value(), read);
}

absl::Status CheckNextLeaf(const PrivateKey& key, uint64_t next_leaf) {
  if (next_leaf < key.next_leaf) {
    return Error(Reason::kBadRequest, "--next-leaf is ", next_leaf, ", but the key file says that ",
                 "the leaves below ", key.next_leaf, " are spent. Give ", key.next_leaf,
                 ", or more if the file may be older than the key's last signature.");
  }
  if (key.leaf_limit.has_value() && next_leaf >= *key.leaf_limit) {
    return Error(Reason::kBadRequest, "--next-leaf is ", next_leaf,
                 ", but the key file is a shard ", "that owns only the leaves below ",
                 *key.leaf_limit, ".");
  }
  return absl::OkStatus();
}

}  // namespace leafkeep::formats
