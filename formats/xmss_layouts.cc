// The XMSS and XMSS^MT private keys of other programs. Each holds the same five fields.

#include <algorithm>
#include <bit>
#include <utility>

#include "formats/layouts.h"

namespace leafkeep::formats {
namespace {

constexpr size_t kOidSize = 4;

struct Fields {
  uint64_t index = 0;
  View sk_seed, sk_prf, pub_seed, root;
};

size_t HashSize(const Algorithm& algorithm) { return algorithm.info().secret_size / 3; }

// As in a signature. The capacity is 2^h for each of these sets.
size_t IndexSize(const Algorithm& algorithm) {
  if (!algorithm.info().family->name.starts_with(kXmssMt)) return 4;
  return (std::countr_zero(algorithm.info().capacity) + 7) / 8;
}

// The order of xmss-reference and wolfSSL.
Fields TakeReferenceFields(Reader& reader, const Algorithm& algorithm) {
  const size_t n = HashSize(algorithm);
  Fields fields = {reader.TakeBe(IndexSize(algorithm)), reader.Take(n), reader.Take(n)};
  fields.root = reader.Take(n);
  fields.pub_seed = reader.Take(n);
  return fields;
}

absl::StatusOr<PrivateKey> Assemble(const KeySource& source, const Algorithm& algorithm,
                                    const Fields& fields, View public_key) {
  const size_t n = HashSize(algorithm);
  for (const View field : {fields.sk_seed, fields.sk_prf, fields.pub_seed, fields.root}) {
    if (field.size() != n) return source.Malformed("it is too short");
  }
  if (public_key.size() != algorithm.info().public_key_size ||
      !Equal(public_key.subspan(kOidSize), Concat({fields.root, fields.pub_seed}))) {
    return source.Malformed("its two copies of the public key differ");
  }
  if (fields.index >= algorithm.info().capacity) return NoLeafLeft();
  return PrivateKey{&algorithm, JoinSecret({fields.sk_seed, fields.sk_prf, fields.pub_seed}),
                    ToBytes(public_key), fields.index};
}

// `fields` start at the index, and belong to `public_key`. That key's OID may name an XMSS set and
// an XMSS^MT set, so the user has to choose unless the place of the root does.
absl::StatusOr<PrivateKey> ReadFieldsOf(const KeySource& source, View public_key, View fields) {
  absl::StatusOr<PrivateKey> found = source.Malformed("it names no standard parameter set");
  bool first = true;
  for (const std::string_view family : {kXmss, kXmssMt}) {
    if (source.named != nullptr &&
        (source.named->info().family->name == kXmssMt) != (family == kXmssMt)) {
      continue;
    }
    const absl::StatusOr<const Algorithm*> algorithm = source.Settle(SetOfKey(family, public_key));
    Reader reader(fields);
    absl::StatusOr<PrivateKey> key =
        algorithm.ok()
            ? Assemble(source, **algorithm, TakeReferenceFields(reader, **algorithm), public_key)
            : algorithm.status();
    if (key.ok() && found.ok()) {
      return Error(Reason::kBadRequest, "the key could be of ", found->algorithm->info().name,
                   " or of ", key->algorithm->info().name, ". Add --algorithm.");
    }
    if (std::exchange(first, false) || key.ok()) found = std::move(key);
  }
  return found;
}

// The shard's last leaf, from Bouncy Castle's traversal state:
//   XMSS     "BDS\0" || 1 (4) || height (4) || k (4) || last leaf (4) || ...
//   XMSS^MT  "BDM\0" || 1 (4) || last leaf (8) || ...
std::optional<uint64_t> LastLeafOfState(View state) {
  Reader reader(state);
  const uint64_t header = reader.TakeBe(8);
  std::optional<uint64_t> last;
  if (header == 0x42445300'00000001) {
    reader.Take(8);
    last = reader.TakeBe(4);
  } else if (header == 0x42444d00'00000001) {
    last = reader.TakeBe(8);
  }
  return reader.ok() ? last : std::nullopt;
}

}  // namespace

// public key || OID || index || SK_SEED || SK_PRF || root || PUB_SEED || any traversal state
// liboqs leaves out the public key.
absl::StatusOr<PrivateKey> ReadXmssReference(const KeySource& source) {
  const View given = source.public_key;
  if (given.size() > kOidSize && source.bytes.size() > given.size() &&
      !ConstantTimeEqual(source.bytes.first(given.size()), given)) {
    if (auto key = ReadFieldsOf(source, given, source.bytes.subspan(kOidSize));
        key.ok() || ReasonOf(key.status()) == Reason::kKeyExhausted) {
      return key;
    }
  }
  if (source.named == nullptr) {
    return Error(Reason::kBadRequest, "an xmss-reference key file does not say whether it is XMSS ",
                 "or XMSS^MT. Add --algorithm.");
  }
  const Algorithm& algorithm = *source.named;
  const std::string_view family = algorithm.info().family->name;
  if (!family.starts_with(kXmss)) return source.Malformed("--algorithm names no XMSS set");
  Reader reader(source.bytes);
  const View public_key = reader.Take(algorithm.info().public_key_size);
  const View oid = reader.Take(kOidSize);
  if (algorithm.info().family->standard) {
    RETURN_IF_ERROR(source.Settle(SetOfKey(family, source.bytes)).status());
  }
  const Fields fields = TakeReferenceFields(reader, algorithm);
  if (reader.ok() && !Equal(oid, public_key.first(kOidSize))) {
    return source.Malformed("its two copies of the OID differ");
  }
  return Assemble(source, algorithm, fields, public_key);
}

// index || SK_SEED || SK_PRF || root || PUB_SEED || traversal state || public key
// wolfSSL leaves out the public key.
absl::StatusOr<PrivateKey> ReadWolfBootXmss(const KeySource& source) {
  if (!source.public_key.empty()) return ReadFieldsOf(source, source.public_key, source.bytes);
  constexpr size_t kPublicKeySize = 68;  // wolfBoot has room for 32-byte hashes only.
  if (source.bytes.size() < kPublicKeySize) return source.Malformed("it is too short");
  absl::StatusOr<PrivateKey> key =
      ReadFieldsOf(source, source.bytes.last(kPublicKeySize),
                   source.bytes.first(source.bytes.size() - kPublicKeySize));
  if (ReasonOf(key.status()) != Reason::kBadRequest) return key;
  return Error(Reason::kBadRequest, AdviceOf(key.status()),
               " A key of wolfSSL needs --public-key.");
}

// public key || index (4) || SK_PRF || SK_SEED || from Botan 3 on, a byte for the derivation
absl::StatusOr<PrivateKey> ReadBotanXmss(const KeySource& source) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, source.Settle(SetOfKey(kXmss, source.bytes)));
  const size_t n = HashSize(*algorithm);
  Reader reader(source.bytes);
  Fields fields;
  reader.Take(kOidSize);
  fields.root = reader.Take(n);
  fields.pub_seed = reader.Take(n);
  fields.index = reader.TakeBe(4);
  fields.sk_prf = reader.Take(n);
  fields.sk_seed = reader.Take(n);
  if (!reader.ok() || reader.rest().size() > 1) return source.Malformed("its size is wrong");
  return Assemble(source, *algorithm, fields, source.bytes.first(kOidSize + 2 * n));
}

absl::StatusOr<PrivateKey> ReadBouncyCastleXmss(const KeySource& source) {
  const Identifier& identifier = source.identifier;
  ASSIGN_OR_RETURN(const Algorithm* algorithm,
                   source.Settle(identifier.set.empty() ? SetOfKey(identifier.family, source.bytes)
                                                        : identifier.set));
  Fields fields;
  std::optional<uint64_t> last_leaf;
  if (identifier.set.empty()) {
    // OID || index || SK_SEED || SK_PRF || PUB_SEED || root || traversal state
    const size_t n = HashSize(*algorithm);
    Reader reader(source.bytes);
    reader.Take(kOidSize);
    fields = {reader.TakeBe(IndexSize(*algorithm)), reader.Take(n), reader.Take(n), reader.Take(n),
              reader.Take(n)};
    if (reader.ok()) last_leaf = LastLeafOfState(reader.rest());
  } else {
    // Up to release 1.84: SEQUENCE { version, SEQUENCE { the same fields, [0] last leaf }, state }
    DerReader outer = DerReader(source.bytes).TakeSequence();
    outer.TakeInteger();
    DerReader reader = outer.TakeSequence();
    fields.index = reader.TakeInteger();
    for (View* field : {&fields.sk_seed, &fields.sk_prf, &fields.pub_seed, &fields.root}) {
      *field = reader.Take(Tag::kOctetString);
    }
    last_leaf =
        reader.done() ? algorithm->info().capacity - 1 : reader.TakeInteger(Tag::kImplicit0);
    if (!reader.done()) last_leaf.reset();
  }
  if (!last_leaf.has_value()) {
    return source.Malformed(
        "it does not show which leaves it owns; load and save it with Bouncy Castle 1.87");
  }
  ASSIGN_OR_RETURN(PrivateKey key,
                   Assemble(source, *algorithm, fields,
                            XmssPublicKey(algorithm->info().name, fields.root, fields.pub_seed)));
  key.leaf_limit = std::min(*last_leaf, algorithm->info().capacity - 1) + 1;
  return key;
}

}  // namespace leafkeep::formats
