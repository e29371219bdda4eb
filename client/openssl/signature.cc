// Signing in the daemon, and verifying here (provider-signature(7)). OpenSSL has three sets of
// calls for each. The input is the message itself, but for ECDSA's digest in the oldest set. A call
// for the size spends nothing.

#include <openssl/core_names.h>

#include <algorithm>

#include "client/openssl/params.h"
#include "client/openssl/provider.h"
#include "core/framing.h"

namespace leafkeep::provider {
namespace {

struct Operation {
  const Core& core() const { return provider->core; }

  // Null unless the key is for ECDSA.
  const char* own_hash() const {
    const companions::Set* set = key ? key->public_key->companion() : nullptr;
    return set != nullptr ? set->hash : nullptr;
  }

  Provider* provider;
  std::optional<Key> key;
  plugin::Mode mode;
  Bytes message;
  bool overflowed = false;  // So that a caller who missed the error cannot sign half a message.
  Bytes signature;          // For verify_message_final.
};

Operation& OperationOf(void* operation) { return *static_cast<Operation*>(operation); }

int CheckDigest(const Operation& operation, std::string_view name) {
  const char* own = operation.own_hash();
  if (own == nullptr) {
    return operation.core().Fail(
        "this key signs the message itself, so name no digest. CMS needs OpenSSL 3.5 or "
        "later, and signed attributes. Nothing was spent.");
  }
  if (SamePrehash(name, own)) return 1;
  return operation.core().Fail(std::string("this key signs only with the digest ") + own +
                               ". Nothing was spent.");
}

int Set(void* data, const OSSL_PARAM* params) {
  Operation& operation = OperationOf(data);
  const std::optional<std::string_view> digest = TextIn(params, OSSL_SIGNATURE_PARAM_DIGEST);
  if (digest && CheckDigest(operation, *digest) == 0) return 0;
  if (Find(params, "instance") != nullptr)
    return operation.core().Fail("Ed25519 has only its pure form here.");
  if (const auto signature = BytesIn(params, OSSL_SIGNATURE_PARAM_SIGNATURE))
    operation.signature = ToBytes(*signature);
  if (Find(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING) == nullptr) return 1;
  const std::optional<View> context = BytesIn(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
  if (!context || !operation.key || !operation.key->public_key->TakesContext(*context)) {
    return operation.core().Fail(
        "only SLH-DSA and ML-DSA take a context-string, of at most 255 bytes.");
  }
  operation.mode.context = ToBytes(*context);
  return 1;
}

const OSSL_PARAM* Settable(void* /*operation*/, void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {
      Param(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, OSSL_PARAM_OCTET_STRING),
      Param(OSSL_SIGNATURE_PARAM_DIGEST, OSSL_PARAM_UTF8_STRING),
      Param(OSSL_SIGNATURE_PARAM_SIGNATURE, OSSL_PARAM_OCTET_STRING), kEndOfParams};
  return kParams;
}

int Get(void* data, OSSL_PARAM* params) {
  const std::optional<Key>& key = OperationOf(data).key;
  return key && Answer(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID,
                       plugin::SignatureIdentifierOf(*key->type));
}

const OSSL_PARAM* Gettable(void* /*operation*/, void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {
      Param(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, OSSL_PARAM_OCTET_STRING), kEndOfParams};
  return kParams;
}

// Without a key, it starts again with the last one.
int StartVerify(void* data, void* key, const OSSL_PARAM* params) {
  Operation& operation = OperationOf(data);
  if (key != nullptr) operation = {operation.provider, *static_cast<const Key*>(key)};
  operation.message.clear();
  operation.overflowed = false;
  if (operation.key && operation.key->public_key) return Set(data, params);
  operation.key.reset();
  return operation.core().Fail("there is no key.");
}

int StartSign(void* data, void* key, const OSSL_PARAM* params) {
  if (StartVerify(data, key, params) == 0) return 0;
  const Operation& operation = OperationOf(data);
  return operation.key->held
             ? 1
             : operation.core().Fail("that is a public key. Sign with leafkeep:NAME.");
}

// A digest is named by `dgst -sha256`, which expects another signature than this would make, and by
// the CMS of OpenSSL 3.0, which fails only after it has signed.
int StartDigestSign(void* data, const char* digest, void* key, const OSSL_PARAM* params) {
  if (StartSign(data, key, params) == 0) return 0;
  return digest == nullptr || *digest == '\0' || CheckDigest(OperationOf(data), digest) == 1;
}

// That CMS names one here too, but verifies as it should.
int StartDigestVerify(void* data, const char* digest, void* key, const OSSL_PARAM* params) {
  if (StartVerify(data, key, params) == 0) return 0;
  const Operation& operation = OperationOf(data);
  return operation.own_hash() == nullptr || digest == nullptr ||
         CheckDigest(operation, digest) == 1;
}

// In the oldest set of calls, ECDSA is given a digest.
template <auto kStart>
int StartPlain(void* data, void* key, const OSSL_PARAM* params) {
  if (kStart(data, key, params) == 0) return 0;
  Operation& operation = OperationOf(data);
  if (operation.own_hash() != nullptr) operation.mode.prehash = operation.own_hash();
  return 1;
}

int Update(void* data, const uint8_t* piece, size_t size) {
  Operation& operation = OperationOf(data);
  operation.overflowed |= !plugin::Append({piece, size}, operation.message);
  return operation.overflowed ? operation.core().Fail(plugin::kMessageTooLong) : 1;
}

int Sign(void* data, uint8_t* out, size_t* size, size_t room, const uint8_t* message,
         size_t message_size) {
  Operation& operation = OperationOf(data);
  if (!operation.key || !operation.key->held)
    return operation.core().Fail("there is no key that can sign.");
  if (operation.overflowed) return operation.core().Fail(plugin::kMessageTooLong);
  const plugin::HeldKey& key = *operation.key->held;
  *size = key.signature_size;
  if (out == nullptr) return 1;
  if (room < key.signature_size)
    return operation.core().Fail("the buffer is too small for the signature. Nothing was spent.");
  plugin::Outcome<Bytes> signature =
      key.Sign(operation.provider->helper, operation.mode, {message, message_size});
  if (!signature.ok()) return operation.provider->Fail(signature.failure());
  std::ranges::copy(*signature, out);
  *size = signature->size();
  return 1;
}

int FinishSign(void* data, uint8_t* out, size_t* size, size_t room) {
  const Bytes& message = OperationOf(data).message;
  return Sign(data, out, size, room, message.data(), message.size());
}

int Verify(void* data, const uint8_t* signature, size_t size, const uint8_t* message,
           size_t message_size) {
  const Operation& operation = OperationOf(data);
  if (!operation.key || operation.overflowed) return 0;
  plugin::Outcome<bool> valid = operation.key->public_key->Verify(
      operation.provider->helper, operation.mode, {message, message_size}, {signature, size});
  return valid.ok() ? *valid : operation.provider->Fail(valid.failure());
}

int FinishVerify(void* data, const uint8_t* signature, size_t size) {
  const Bytes& message = OperationOf(data).message;
  return Verify(data, signature, size, message.data(), message.size());
}

int FinishVerifyMessage(void* data) {
  const Bytes& signature = OperationOf(data).signature;
  return FinishVerify(data, signature.data(), signature.size());
}

void* New(void* provider, const char* /*properties*/) {
  return new Operation{static_cast<Provider*>(provider)};
}
void Free(void* operation) { delete &OperationOf(operation); }

void* Duplicate(void* data) {
  Operation& from = OperationOf(data);
  auto* copy =
      new Operation{from.provider, from.key, from.mode, {}, from.overflowed, from.signature};
  copy->overflowed |= !plugin::Append(from.message, copy->message);
  return copy;
}

// A core passes over the functions that are newer than it is.
const OSSL_DISPATCH kFunctions[] = {
    Entry<OSSL_FUNC_signature_newctx_fn>(OSSL_FUNC_SIGNATURE_NEWCTX, New),
    Entry<OSSL_FUNC_signature_freectx_fn>(OSSL_FUNC_SIGNATURE_FREECTX, Free),
    Entry<OSSL_FUNC_signature_dupctx_fn>(OSSL_FUNC_SIGNATURE_DUPCTX, Duplicate),
    Entry<OSSL_FUNC_signature_get_ctx_params_fn>(OSSL_FUNC_SIGNATURE_GET_CTX_PARAMS, Get),
    Entry<OSSL_FUNC_signature_gettable_ctx_params_fn>(OSSL_FUNC_SIGNATURE_GETTABLE_CTX_PARAMS,
                                                      Gettable),
    Entry<OSSL_FUNC_signature_set_ctx_params_fn>(OSSL_FUNC_SIGNATURE_SET_CTX_PARAMS, Set),
    Entry<OSSL_FUNC_signature_settable_ctx_params_fn>(OSSL_FUNC_SIGNATURE_SETTABLE_CTX_PARAMS,
                                                      Settable),
    Entry<OSSL_FUNC_signature_sign_init_fn>(OSSL_FUNC_SIGNATURE_SIGN_INIT, StartPlain<StartSign>),
    Entry<OSSL_FUNC_signature_sign_fn>(OSSL_FUNC_SIGNATURE_SIGN, Sign),
    Entry<OSSL_FUNC_signature_sign_message_init_fn>(OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT,
                                                    StartSign),
    Entry<OSSL_FUNC_signature_sign_message_update_fn>(OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE,
                                                      Update),
    Entry<OSSL_FUNC_signature_sign_message_final_fn>(OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL,
                                                     FinishSign),
    Entry<OSSL_FUNC_signature_digest_sign_init_fn>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_INIT,
                                                   StartDigestSign),
    Entry<OSSL_FUNC_signature_digest_sign_update_fn>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_UPDATE,
                                                     Update),
    Entry<OSSL_FUNC_signature_digest_sign_final_fn>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN_FINAL,
                                                    FinishSign),
    Entry<OSSL_FUNC_signature_digest_sign_fn>(OSSL_FUNC_SIGNATURE_DIGEST_SIGN, Sign),
    Entry<OSSL_FUNC_signature_verify_init_fn>(OSSL_FUNC_SIGNATURE_VERIFY_INIT,
                                              StartPlain<StartVerify>),
    Entry<OSSL_FUNC_signature_verify_fn>(OSSL_FUNC_SIGNATURE_VERIFY, Verify),
    Entry<OSSL_FUNC_signature_verify_message_init_fn>(OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT,
                                                      StartVerify),
    Entry<OSSL_FUNC_signature_verify_message_update_fn>(OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE,
                                                        Update),
    Entry<OSSL_FUNC_signature_verify_message_final_fn>(OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL,
                                                       FinishVerifyMessage),
    Entry<OSSL_FUNC_signature_digest_verify_init_fn>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_INIT,
                                                     StartDigestVerify),
    Entry<OSSL_FUNC_signature_digest_verify_update_fn>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_UPDATE,
                                                       Update),
    Entry<OSSL_FUNC_signature_digest_verify_final_fn>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY_FINAL,
                                                      FinishVerify),
    Entry<OSSL_FUNC_signature_digest_verify_fn>(OSSL_FUNC_SIGNATURE_DIGEST_VERIFY, Verify),
    {}};

}  // namespace

const OSSL_DISPATCH* Signature(size_t /*type*/) { return kFunctions; }

}  // namespace leafkeep::provider
