// Keys, as OpenSSL holds them (provider-keymgmt(7)). There is no generation, and no private part.

#include <openssl/core_names.h>
#include <openssl/core_object.h>

#include <cstring>

#include "client/openssl/params.h"
#include "client/openssl/provider.h"

namespace leafkeep::provider {
namespace {

constexpr int kPrivate = OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
constexpr int kPublic = OSSL_KEYMGMT_SELECT_PUBLIC_KEY;

const Key& KeyOf(const void* key) { return *static_cast<const Key*>(key); }

const char* CurveOf(const Key& key) {
  const companions::Set* set = key.public_key->companion();
  return set != nullptr ? set->curve : nullptr;
}

int Has(const void* key, int selection) {
  return key != nullptr && ((selection & kPublic) == 0 || KeyOf(key).public_key) &&
         ((selection & kPrivate) == 0 || KeyOf(key).held);
}

int Match(const void* one, const void* other, int selection) {
  if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0) return 1;
  return KeyOf(one).public_key && KeyOf(one).public_key == KeyOf(other).public_key;
}

// OpenSSL moves a key to the first provider that has its algorithm, and else keeps it where it is.
// The default one has some of ours too. So these two refuse a move that would leave behind the
// ability to sign.
int Import(void* data, int /*selection*/, const OSSL_PARAM* params) {
  Key& key = *static_cast<Key*>(data);
  const std::optional<View> bytes = BytesIn(params, OSSL_PKEY_PARAM_PUB_KEY);
  if (!bytes || LeavesToOpenSsl(key.provider->core, *key.type) ||
      Find(params, OSSL_PKEY_PARAM_PRIV_KEY) != nullptr)
    return 0;
  key.public_key = plugin::PublicKey::FromBytes(*key.type, *bytes);
  return key.public_key.has_value();
}

int Export(void* data, int selection, OSSL_CALLBACK* callback, void* argument) {
  const Key& key = KeyOf(data);
  if (!key.public_key || (key.held && (selection & kPrivate) != 0)) return 0;
  const View bytes = key.public_key->bytes();
  const char* curve = CurveOf(key);
  const OSSL_PARAM params[] = {
      Param(OSSL_PKEY_PARAM_PUB_KEY, OSSL_PARAM_OCTET_STRING, bytes.data(), bytes.size()),
      curve != nullptr
          ? Param(OSSL_PKEY_PARAM_GROUP_NAME, OSSL_PARAM_UTF8_STRING, curve, std::strlen(curve))
          : kEndOfParams,
      kEndOfParams};
  return callback(params, argument);
}

const OSSL_PARAM* Movable(int /*selection*/) {
  static constexpr OSSL_PARAM kParams[] = {Param(OSSL_PKEY_PARAM_PUB_KEY, OSSL_PARAM_OCTET_STRING),
                                           kEndOfParams};
  return kParams;
}

void* Duplicate(const void* from, int selection) {
  auto* key = new Key(KeyOf(from));
  if ((selection & kPrivate) == 0) key->held.reset();
  if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0) key->public_key.reset();
  return key;
}

const OSSL_PARAM* Gettable(void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {
      Param(OSSL_PKEY_PARAM_BITS, OSSL_PARAM_INTEGER),
      Param(OSSL_PKEY_PARAM_SECURITY_BITS, OSSL_PARAM_INTEGER),
      Param(OSSL_PKEY_PARAM_MAX_SIZE, OSSL_PARAM_INTEGER),
      Param(OSSL_PKEY_PARAM_MANDATORY_DIGEST, OSSL_PARAM_UTF8_STRING),
      Param(OSSL_PKEY_PARAM_PUB_KEY, OSSL_PARAM_OCTET_STRING),
      Param(OSSL_PKEY_PARAM_GROUP_NAME, OSSL_PARAM_UTF8_STRING),
      Param(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, OSSL_PARAM_OCTET_STRING),
      Param(OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT, OSSL_PARAM_UTF8_STRING),
      kEndOfParams};
  return kParams;
}

int GetOfEcdsa(const plugin::PublicKey& key, OSSL_PARAM* params) {
  const companions::Set& set = *key.companion();
  return Answer(params, OSSL_PKEY_PARAM_BITS, 8 * set.secret_size) &&
         AnswerText(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST, set.hash) &&
         AnswerText(params, OSSL_PKEY_PARAM_GROUP_NAME, set.curve) &&
         AnswerText(params, OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT, "uncompressed") &&
         Answer(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, key.bytes());
}

int Get(void* data, OSSL_PARAM* params) {
  const Key& key = KeyOf(data);
  if (!key.public_key) return 0;
  const plugin::PublicKey& public_key = *key.public_key;
  // Programs size their buffers by this. An HSS key does not show its lower levels.
  constexpr size_t kLongestHssSignature = 74988;
  const size_t unheld =
      key.type->family == formats::kHss ? kLongestHssSignature : public_key.signature_size();
  if (!Answer(params, OSSL_PKEY_PARAM_SECURITY_BITS, public_key.security_bits()) ||
      !Answer(params, OSSL_PKEY_PARAM_MAX_SIZE, key.held ? key.held->signature_size : unheld) ||
      !Answer(params, OSSL_PKEY_PARAM_PUB_KEY, public_key.bytes())) {
    return 0;
  }
  if (CurveOf(key) != nullptr) return GetOfEcdsa(public_key, params);
  return Answer(params, OSSL_PKEY_PARAM_BITS, 8 * public_key.bytes().size()) &&
         AnswerText(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST, "");  // It signs the message itself.
}

template <size_t kType>
struct Tables {
  static void* New(void* provider) {
    return new Key{static_cast<Provider*>(provider), &StandardTypeAt(kType)};
  }

  static inline const OSSL_DISPATCH kFunctions[] = {
      Entry<OSSL_FUNC_keymgmt_new_fn>(OSSL_FUNC_KEYMGMT_NEW, New),
      Entry<OSSL_FUNC_keymgmt_free_fn>(OSSL_FUNC_KEYMGMT_FREE,
                                       [](void* key) { delete static_cast<Key*>(key); }),
      Entry<OSSL_FUNC_keymgmt_load_fn>(
          OSSL_FUNC_KEYMGMT_LOAD,
          [](const void* reference, size_t) -> void* { return new Key(KeyAt(reference)); }),
      Entry<OSSL_FUNC_keymgmt_query_operation_name_fn>(
          OSSL_FUNC_KEYMGMT_QUERY_OPERATION_NAME,
          [](int operation) -> const char* {
            const bool ecdsa = StandardTypeAt(kType).family == formats::kEcdsa;
            return ecdsa && operation == OSSL_OP_SIGNATURE ? "ECDSA" : nullptr;
          }),
      Entry<OSSL_FUNC_keymgmt_dup_fn>(OSSL_FUNC_KEYMGMT_DUP, Duplicate),
      Entry<OSSL_FUNC_keymgmt_has_fn>(OSSL_FUNC_KEYMGMT_HAS, Has),
      Entry<OSSL_FUNC_keymgmt_match_fn>(OSSL_FUNC_KEYMGMT_MATCH, Match),
      Entry<OSSL_FUNC_keymgmt_import_fn>(OSSL_FUNC_KEYMGMT_IMPORT, Import),
      Entry<OSSL_FUNC_keymgmt_import_types_fn>(OSSL_FUNC_KEYMGMT_IMPORT_TYPES, Movable),
      Entry<OSSL_FUNC_keymgmt_export_fn>(OSSL_FUNC_KEYMGMT_EXPORT, Export),
      Entry<OSSL_FUNC_keymgmt_export_types_fn>(OSSL_FUNC_KEYMGMT_EXPORT_TYPES, Movable),
      Entry<OSSL_FUNC_keymgmt_gettable_params_fn>(OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS, Gettable),
      Entry<OSSL_FUNC_keymgmt_get_params_fn>(OSSL_FUNC_KEYMGMT_GET_PARAMS, Get),
      {}};
};

}  // namespace

const OSSL_DISPATCH* KeyManager(size_t type) { return TableAt<Tables>(type); }

int PassKey(const Key& key, OSSL_CALLBACK* callback, void* argument) {
  const int object = OSSL_OBJECT_PKEY;
  const std::string name = NameOf(*key.type);
  const Key* const reference = &key;
  const OSSL_PARAM params[] = {
      Param(OSSL_OBJECT_PARAM_TYPE, OSSL_PARAM_INTEGER, &object, sizeof object),
      Param(OSSL_OBJECT_PARAM_DATA_TYPE, OSSL_PARAM_UTF8_STRING, name.c_str(), name.size()),
      Param(OSSL_OBJECT_PARAM_REFERENCE, OSSL_PARAM_OCTET_STRING,
            static_cast<const void*>(&reference), sizeof(void*)),
      kEndOfParams};
  return callback(params, argument);
}

}  // namespace leafkeep::provider
