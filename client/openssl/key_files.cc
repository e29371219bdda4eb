// Reads and writes public keys, and files that name a key in the daemon (provider-decoder(7),
// provider-encoder(7)).

#include <algorithm>
#include <string_view>

#include "client/openssl/provider.h"
#include "client/plugin/der.h"
#include "core/secret.h"

namespace leafkeep::provider {
namespace {

constexpr size_t kLongestInfo = 4096;

// A file that names a key is PKCS #8, with these words and the key's URI in place of a secret. So
// it goes wherever a key file does. No scheme has a private key that it could be taken for.
constexpr std::string_view kReferenceWords =
    "This is no secret. It names a key in a Leafkeep daemon, and only Leafkeep's OpenSSL provider "
    "can open it. The key is this one: leafkeep:";

// The provider itself serves as the context of each.
void* New(void* provider) { return provider; }
void Free(void* /*provider*/) {}

// Asked for a private key, an encoder must not write the public one and report success.
int OnlyPublic(void* /*provider*/, int selection) {
  return selection == 0 ||
         (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}
int AlsoPrivate(void* /*provider*/, int selection) {
  return selection == 0 || (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0;
}
int AlsoPublic(void* /*provider*/, int selection) {
  return selection == 0 || (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0;
}
int Anything(void* /*provider*/, int /*selection*/) { return 1; }

template <size_t kType>
struct Decoders {
  // Other input is no error: the core goes on to the next decoder.
  static int Decode(void* data, OSSL_CORE_BIO* in, int /*selection*/, OSSL_CALLBACK* callback,
                    void* argument, OSSL_PASSPHRASE_CALLBACK* /*ask*/, void* /*ask_argument*/) {
    auto* provider = static_cast<Provider*>(data);
    const StandardType& type = StandardTypeAt(kType);
    if (LeavesToOpenSsl(provider->core, type)) return 1;
    const Key key = {provider, &type,
                     plugin::PublicKey::FromInfo(type, provider->core.Read(in, kLongestInfo))};
    return key.public_key ? PassKey(key, callback, argument) : 1;
  }

  static inline const OSSL_DISPATCH kFunctions[] = {
      Entry<OSSL_FUNC_decoder_newctx_fn>(OSSL_FUNC_DECODER_NEWCTX, New),
      Entry<OSSL_FUNC_decoder_freectx_fn>(OSSL_FUNC_DECODER_FREECTX, Free),
      Entry<OSSL_FUNC_decoder_does_selection_fn>(OSSL_FUNC_DECODER_DOES_SELECTION, AlsoPublic),
      Entry<OSSL_FUNC_decoder_decode_fn>(OSSL_FUNC_DECODER_DECODE, Decode),
      {}};
};

int DecodeReference(void* data, OSSL_CORE_BIO* in, int /*selection*/, OSSL_CALLBACK* callback,
                    void* argument, OSSL_PASSPHRASE_CALLBACK* /*ask*/, void* /*ask_argument*/) {
  auto* provider = static_cast<Provider*>(data);
  Bytes der = provider->core.Read(in, kLongestInfo);
  const size_t at = AsText(der).find(kReferenceWords);
  if (at == std::string_view::npos) {
    Wipe(der);  // It may be somebody's real key.
    return 1;
  }
  auto held =
      plugin::HeldKey::Open(provider->helper, AsText(der).substr(at + kReferenceWords.size()));
  if (!held.ok()) return provider->Fail(held.failure());
  decoding_reference = true;
  const int passed =
      PassKey({provider, &held->public_key.type(), held->public_key, *held}, callback, argument);
  decoding_reference = false;
  return passed;
}

const OSSL_DISPATCH kReferenceDecoder[] = {
    Entry<OSSL_FUNC_decoder_newctx_fn>(OSSL_FUNC_DECODER_NEWCTX, New),
    Entry<OSSL_FUNC_decoder_freectx_fn>(OSSL_FUNC_DECODER_FREECTX, Free),
    Entry<OSSL_FUNC_decoder_does_selection_fn>(OSSL_FUNC_DECODER_DOES_SELECTION, AlsoPrivate),
    Entry<OSSL_FUNC_decoder_decode_fn>(OSSL_FUNC_DECODER_DECODE, DecodeReference),
    {}};

std::string InPem(const std::string& label, View der) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr size_t kBytesInLine = 48;
  std::string pem = "-----BEGIN " + label + "-----";
  for (size_t i = 0; i < der.size(); i += 3) {
    if (i % kBytesInLine == 0) pem += '\n';
    const size_t count = std::min<size_t>(3, der.size() - i);
    const uint64_t bits = LoadBe(der.subspan(i, count)) << 8 * (3 - count);
    for (size_t j = 0; j < 4; ++j) pem += j <= count ? kDigits[bits >> (18 - 6 * j) & 63] : '=';
  }
  return pem + "\n-----END " + label + "-----\n";
}

// Each of these is empty if the key has no such form.
std::string AsDer(const Key& key) { return std::string(AsText(key.public_key->ToInfo())); }
std::string AsPem(const Key& key) { return InPem("PUBLIC KEY", key.public_key->ToInfo()); }

std::string AsDerReference(const Key& key) {
  using plugin::Element;
  using plugin::Tag;
  if (!key.held) return "";
  const std::string text = std::string(kReferenceWords) + key.held->Reference();
  const Bytes fields = Concat({Element(Tag::kInteger, Bytes{0}), plugin::KeyIdentifierOf(*key.type),
                               Element(Tag::kOctetString, AsView(text))});
  return std::string(AsText(Element(Tag::kSequence, fields)));
}

std::string AsPemReference(const Key& key) {
  if (!key.held) return "";
  return "This file holds no secret. It names leafkeep:" + key.held->Reference() + "\n" +
         InPem("PRIVATE KEY", AsView(AsDerReference(key)));
}

std::string AsDescription(const Key& key) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  constexpr size_t kBytesInLine = 15;
  std::string text = key.held ? key.held->set + " key in Leafkeep: " + key.held->Reference()
                              : key.public_key->set() + " Public-Key:";
  text += "\npub";
  size_t count = 0;
  for (const uint8_t byte : key.public_key->bytes()) {
    text.append(count++ % kBytesInLine == 0 ? ":\n    " : ":")
        .append({kDigits[byte >> 4], kDigits[byte & 15]});
  }
  return text + "\n";
}

template <auto kWrite, auto kSelects>
struct Encoder {
  static int Encode(void* provider, OSSL_CORE_BIO* out, const void* data,
                    const OSSL_PARAM* /*abstract*/, int /*selection*/,
                    OSSL_PASSPHRASE_CALLBACK* /*ask*/, void* /*ask_argument*/) {
    const auto* key = static_cast<const Key*>(data);
    const std::string file = key != nullptr && key->public_key ? kWrite(*key) : "";
    return !file.empty() && static_cast<Provider*>(provider)->core.Write(out, AsView(file));
  }

  static inline const OSSL_DISPATCH kFunctions[] = {
      Entry<OSSL_FUNC_encoder_newctx_fn>(OSSL_FUNC_ENCODER_NEWCTX, New),
      Entry<OSSL_FUNC_encoder_freectx_fn>(OSSL_FUNC_ENCODER_FREECTX, Free),
      Entry<OSSL_FUNC_encoder_does_selection_fn>(OSSL_FUNC_ENCODER_DOES_SELECTION, kSelects),
      Entry<OSSL_FUNC_encoder_encode_fn>(OSSL_FUNC_ENCODER_ENCODE, Encode),
      {}};
};

}  // namespace

const OSSL_DISPATCH* InfoDecoder(size_t type) { return TableAt<Decoders>(type); }
const OSSL_DISPATCH* DerEncoder(size_t /*type*/) { return Encoder<AsDer, OnlyPublic>::kFunctions; }
const OSSL_DISPATCH* PemEncoder(size_t /*type*/) { return Encoder<AsPem, OnlyPublic>::kFunctions; }
const OSSL_DISPATCH* ReferenceDecoder(size_t /*type*/) { return kReferenceDecoder; }
const OSSL_DISPATCH* DerReferenceEncoder(size_t /*type*/) {
  return Encoder<AsDerReference, AlsoPrivate>::kFunctions;
}
const OSSL_DISPATCH* PemReferenceEncoder(size_t /*type*/) {
  return Encoder<AsPemReference, AlsoPrivate>::kFunctions;
}
const OSSL_DISPATCH* TextEncoder(size_t /*type*/) {
  return Encoder<AsDescription, Anything>::kFunctions;
}

}  // namespace leafkeep::provider
