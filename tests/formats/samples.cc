#include "tests/formats/samples.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "companions/algorithms.h"
#include "core/framing.h"
#include "formats/der.h"
#include "formats/public_key.h"

namespace leafkeep::samples {
namespace {

using formats::Der;
using formats::DerOid;
using formats::Tag;

Bytes Hex(std::string_view hex) { return FromHex(hex).value(); }

Bytes Be(uint64_t value, size_t size) {
  Bytes bytes(size);
  StoreBe(value, bytes);
  return bytes;
}

Bytes Octets(View bytes) { return Der(Tag::kOctetString, {bytes}); }
Bytes Small(uint64_t value) { return Der(Tag::kInteger, {Be(value, value < 0x80 ? 1 : 2)}); }

Bytes Pkcs8(const std::string& oid, View key, View parameters = {}, View tail = {}) {
  return Der(Tag::kSequence,
             {Small(0), Der(Tag::kSequence, {DerOid(oid), parameters}), Octets(key), tail});
}

std::vector<PrivateKeyFile> XmssFiles(uint32_t next) {
  const std::string set = "XMSS-SHA2_10_256";
  const std::string multi = "XMSSMT-SHA2_20/2_256";
  const Bytes secret = Pattern(96);
  const View seed = View(secret).first(32);
  const View prf = View(secret).subspan(32, 32);
  const View pub_seed = View(secret).last(32);
  const Bytes root(32, 0x07);
  const Bytes oid = Be(1, 4);
  const Bytes key = Concat({oid, root, pub_seed});
  const Bytes index = Be(next, 4);
  const Bytes state(40, 0);

  const Bytes botan = Concat({key, index, prf, seed});
  const Bytes bouncy = Concat({seed, prf, pub_seed, root});
  const Bytes old_fields =
      Der(Tag::kSequence, {Small(next), Octets(seed), Octets(prf), Octets(pub_seed), Octets(root),
                           Der(Tag::kImplicit0, {Be(9, 1)})});
  const Bytes old_parameters =
      Der(Tag::kSequence,
          {Small(0), Small(10), Der(Tag::kSequence, {DerOid("2.16.840.1.101.3.4.2.1")})});
  return {
      {"xmss-reference", set, Concat({key, oid, index, seed, prf, root, pub_seed}), next, key},
      {"xmss-reference", multi, Concat({key, oid, Be(next, 3), seed, prf, root, pub_seed, state}),
       next, key},
      {"wolfboot", set, Concat({index, seed, prf, root, pub_seed, state, key}), next, key},
      {"botan", set, Concat({botan, Be(2, 1)}), next, key},
      {"botan", set, Pem("PRIVATE KEY", Pkcs8("0.4.0.127.0.15.1.1.13.0", Octets(botan))), next,
       key},
      {"bouncy-castle", set,
       Pkcs8("1.3.6.1.5.5.7.6.34",
             Octets(Concat({oid, index, bouncy, Hex("42445300000000010000000a0000000200000009")}))),
       next, key, 10},
      {"bouncy-castle", multi,
       Pkcs8("1.3.6.1.5.5.7.6.35",
             Octets(Concat({oid, Be(next, 3), bouncy, Hex("42444d00000000010000000000000009")}))),
       next, key, 10},
      {"bouncy-castle", set,
       Pkcs8("1.3.6.1.4.1.22554.2.2", Der(Tag::kSequence, {Small(1), old_fields}), old_parameters),
       next, key, 10},
  };
}

std::vector<PrivateKeyFile> LmsFiles(uint32_t next) {
  const std::string one = "HSS-SHA256_M32_H5_W4_L1";
  const std::string two = "HSS-SHA256_M32_H5_W4_H5_W8_L2";
  const Bytes secret = Pattern(48);
  const View seed = View(secret).first(32);
  const View id = View(secret).last(16);
  const Bytes top = Hex("0000000500000003");
  const Bytes lower = Hex("0000000500000004");
  const Bytes key = Concat({Be(2, 4), top, id, Bytes(32, 0x07)});

  const Bytes hash_sigs = Concat({Be(next, 8), Hex("5354ffffffffffff"), secret});
  const auto tree = [&](View types, View tree_seed, uint32_t limit) {
    return Concat({Be(0, 4), types, id, Be(next, 4), Be(limit, 4), Be(32, 4), tree_seed});
  };
  const Bytes cache = Concat({Be(1, 4), Bytes(32, 0x07)});
  const Bytes bouncy = Concat({Be(2, 4), Be(1, 4), Be(2, 4), Be(next, 8), Be(10, 8), Be(1, 1),
                               tree(top, seed, 32), cache, tree(lower, Bytes(32, 1), 32), cache});
  const auto sized = [](View bytes) { return Concat({Be(bytes.size(), 4), bytes}); };
  const auto python = [&](View types, View tree_secret, uint32_t q) {
    return sized(Concat({types, tree_secret, Be(q, 4)}));
  };
  const Bytes short_secret = Pattern(40);
  const std::string hss = "1.2.840.113549.1.9.16.3.17";
  return {
      {"hash-sigs", two, hash_sigs, next},
      {"hash-sigs", "HSS-SHA256_M24_H5_W4_H5_W8_L2",
       Concat({Be(next, 8), Hex("abacffffffffffff"), short_secret}), next},
      {"hash-sigs", "HSS-SHAKE_M24_H5_W1_H5_W8_L2",
       Concat({Be(next, 8), Hex("100d1010"), Bytes(12, 0xff), short_secret}), next},
      {"hash-sigs", "HSS-SHAKE_M32_H10_W4_L1",
       Concat({Be(next, 8), Hex("0c0b"), Bytes(14, 0xff), secret}), next},
      {"hash-sigs", two, Concat({Be(next, 8), Hex("01030104"), Bytes(12, 0xff), secret}), next},
      {"pyhsslms", "HSS-SHA256_M32_H10_W4_L1",
       Concat({Hex("0000000111111111"), python(Hex("0000000600000003"), secret, next)}), next},
      {"pyhsslms", two,
       Concat({Hex("0000000211111111"), python(top, secret, std::min(next / 32 + 1, 32U)),
               sized(Bytes(2348, 1)), python(lower, Bytes(48, 2), next < 1024 ? next % 32 : 32)}),
       next},
      {"wolfboot", two, Concat({hash_sigs, key}), next, key},
      {"botan", two,
       Pkcs8("1.3.6.1.4.1.25258.1.13", Concat({Be(2, 4), Be(next, 8), top, lower, secret})), next},
      {"bouncy-castle", two, Pkcs8(hss, Octets(bouncy), {}, Der(Tag::kImplicit1, {Be(0, 1), key})),
       next, key, 10},
      {"bouncy-castle",
       one,
       Pkcs8(hss, Octets(Concat({Be(1, 4), tree(top, seed, 10)}))),
       next,
       {},
       10},
  };
}

}  // namespace

const Registry& TheRegistry() {
  static const auto* const registry = new Registry(Cpu::Detect(), companions::Algorithms());
  return *registry;
}

Bytes Pattern(size_t size) {
  Bytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(i * i * 29 + i * 131 + 5);
  return bytes;
}

Key::Key(std::string_view set)
    : algorithm(*TheRegistry().Find(set).value()),
      signer(algorithm, Pattern(algorithm.info().secret_size)),
      public_key(signer.PublicKey()) {}

Bytes Key::Sign(uint64_t leaf, View message) {
  return signer.Sign(leaf,
                     Concat({FrameFor(algorithm.info(), {}, "", message.size()).value(), message}));
}

Bytes Key::File(std::string_view format) const {
  return formats::WritePublicKey(algorithm, public_key, format).value();
}

std::vector<PrivateKeyFile> PrivateKeyFiles(uint32_t next_leaf) {
  std::vector<PrivateKeyFile> files = XmssFiles(next_leaf);
  for (PrivateKeyFile& file : LmsFiles(next_leaf)) files.push_back(std::move(file));
  return files;
}

Bytes WolfBootImage(View signature) {
  const Bytes length = {static_cast<uint8_t>(signature.size()),
                        static_cast<uint8_t>(signature.size() >> 8)};
  // The firmware's size, its version, padding, its digest, padding and the signature.
  return Concat({AsView("WOLF"),
                 Hex("08000000"
                     "0100040001000000"
                     "ffffffff"
                     "03002000"),
                 Pattern(32),
                 Hex("ffffffff"
                     "2000"),
                 length, signature, Bytes(100, 0xff), AsView("firmware")});
}

Bytes AsUtf16(std::string_view ascii) {
  Bytes file = {0xff, 0xfe};
  for (const char c : absl::StrReplaceAll(ascii, {{"\n", "\r\n"}})) {
    file.insert(file.end(), {static_cast<uint8_t>(c), 0});
  }
  return file;
}

}  // namespace leafkeep::samples
