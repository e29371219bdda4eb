// Signing in the daemon, and verifying here (PKCS#11 3.2, sections 5.13 and 5.15).

#include <cstdint>
#include <utility>

#include "client/pkcs11/state.h"

namespace leafkeep::pkcs11 {
namespace {

// Each has its own functions, which end no other's operation.
enum class Kind : uint8_t { kSign, kVerify, kVerifySignatureFirst };

// What a caller points to.
struct Input {
  bool ok() const { return data != nullptr || size == 0; }
  View view() const { return {data, size}; }

  const unsigned char* data;
  Ulong size;
};

std::optional<Operation>& PlaceOf(Session& session, Kind kind) {
  return kind == Kind::kSign ? session.signing : session.verifying;
}

ck_rv_t Start(ck_session_handle_t session, Kind kind, const ck_mechanism* mechanism,
              ck_object_handle_t key, Input signature = {}) {
  return WithSession(session, [&](const State& current, Session& open) -> ck_rv_t {
    std::optional<Operation>& place = PlaceOf(open, kind);
    if (mechanism == nullptr) {
      place.reset();
      return CKR_OK;
    }
    if (place) return CKR_OPERATION_ACTIVE;
    if (!signature.ok()) return CKR_ARGUMENTS_BAD;
    Operation operation = {current.ObjectOf(key)};
    const Mechanism* known = FindMechanism(mechanism->mechanism);
    if (known == nullptr) return CKR_MECHANISM_INVALID;
    if (operation.object == nullptr) return CKR_KEY_HANDLE_INVALID;
    const plugin::PublicKey& public_key = operation.object->key().public_key;
    if (!known->Fits(public_key)) return CKR_KEY_TYPE_INCONSISTENT;
    if (operation.object->is_private() != (kind == Kind::kSign))
      return CKR_KEY_FUNCTION_NOT_PERMITTED;
    if (kind == Kind::kVerifySignatureFirst) {
      if (signature.size != operation.object->signature_size()) return CKR_SIGNATURE_LEN_RANGE;
      operation.signature = ToBytes(signature.view());
    }
    const ck_rv_t taken = ReadMode(*mechanism, public_key, kind == Kind::kSign, operation.mode);
    if (taken == CKR_OK) place = std::move(operation);
    return taken;
  });
}

// Runs `work` on the session's operation of this kind.
ck_rv_t WithOperation(ck_session_handle_t session, Kind kind, auto work) {
  return WithSession(session, [&](const State& current, Session& open) -> ck_rv_t {
    std::optional<Operation>& place = PlaceOf(open, kind);
    const bool started =
        place && place->signature.has_value() == (kind == Kind::kVerifySignatureFirst);
    return started ? work(current, place) : CKR_OPERATION_NOT_INITIALIZED;
  });
}

ck_rv_t Update(ck_session_handle_t session, Kind kind, Input part) {
  return WithOperation(session, kind, [&](const State&, std::optional<Operation>& operation) {
    operation->in_parts = true;
    if (part.ok() && plugin::Append(part.view(), operation->message)) return CKR_OK;
    operation.reset();
    return part.ok() ? CKR_DATA_LEN_RANGE : CKR_ARGUMENTS_BAD;
  });
}

// `whole` is the message of a single-part call.
ck_rv_t CheckEnd(const Operation& operation, const std::optional<Input>& whole) {
  if (whole && !whole->ok()) return CKR_ARGUMENTS_BAD;
  return whole && operation.in_parts ? CKR_OPERATION_ACTIVE : CKR_OK;
}

ck_rv_t Sign(ck_session_handle_t session, std::optional<Input> whole, unsigned char* out,
             Ulong* room) {
  std::shared_ptr<plugin::Helper> helper;
  std::optional<Operation> ended;
  const ck_rv_t ready = WithOperation(
      session, Kind::kSign,
      [&](const State& current, std::optional<Operation>& operation) -> ck_rv_t {
        const ck_rv_t checked = room == nullptr ? CKR_ARGUMENTS_BAD : CheckEnd(*operation, whole);
        const size_t size = operation->object->signature_size();
        if (checked == CKR_OK &&
            (out == nullptr || *room < size)) {  // It goes on, and spends nothing.
          *room = size;
          return out == nullptr ? CKR_OK : CKR_BUFFER_TOO_SMALL;
        }
        helper = current.helper;
        ended.swap(operation);
        return checked;
      });
  if (ready != CKR_OK || !ended) return ready;
  auto signature =
      ended->object->key().Sign(*helper, ended->mode, whole ? whole->view() : ended->message);
  return signature.ok() ? GiveList<unsigned char>(*signature, out, room)
                        : Report(signature.failure());
}

ck_rv_t Verify(ck_session_handle_t session, Kind kind, std::optional<Input> whole,
               Input given = {}) {
  std::shared_ptr<plugin::Helper> helper;
  std::optional<Operation> ended;
  const ck_rv_t ready =
      WithOperation(session, kind, [&](const State& current, std::optional<Operation>& operation) {
        helper = current.helper;
        ended.swap(operation);
        return given.ok() ? CheckEnd(*ended, whole) : CKR_ARGUMENTS_BAD;
      });
  if (ready != CKR_OK) return ready;
  const View signature = ended->signature ? *ended->signature : given.view();
  if (signature.size() != ended->object->signature_size()) return CKR_SIGNATURE_LEN_RANGE;
  plugin::Outcome<bool> valid = ended->object->key().public_key.Verify(
      *helper, ended->mode, whole ? whole->view() : ended->message, signature);
  if (!valid.ok()) return Report(valid.failure());
  return *valid ? CKR_OK : CKR_SIGNATURE_INVALID;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ck_rv_t C_SignInit(ck_session_handle_t session, ck_mechanism* mechanism, ck_object_handle_t key) {
  return Start(session, Kind::kSign, mechanism, key);
}
ck_rv_t C_Sign(ck_session_handle_t session, unsigned char* data, Ulong size,
               unsigned char* signature, Ulong* room) {
  return Sign(session, Input{data, size}, signature, room);
}
ck_rv_t C_SignUpdate(ck_session_handle_t session, unsigned char* part, Ulong size) {
  return Update(session, Kind::kSign, {part, size});
}
ck_rv_t C_SignFinal(ck_session_handle_t session, unsigned char* signature, Ulong* room) {
  return Sign(session, std::nullopt, signature, room);
}

ck_rv_t C_VerifyInit(ck_session_handle_t session, ck_mechanism* mechanism, ck_object_handle_t key) {
  return Start(session, Kind::kVerify, mechanism, key);
}
ck_rv_t C_Verify(ck_session_handle_t session, unsigned char* data, Ulong size,
                 unsigned char* signature, Ulong signature_size) {
  return Verify(session, Kind::kVerify, Input{data, size}, {signature, signature_size});
}
ck_rv_t C_VerifyUpdate(ck_session_handle_t session, unsigned char* part, Ulong size) {
  return Update(session, Kind::kVerify, {part, size});
}
ck_rv_t C_VerifyFinal(ck_session_handle_t session, unsigned char* signature, Ulong size) {
  return Verify(session, Kind::kVerify, std::nullopt, {signature, size});
}

ck_rv_t C_VerifySignatureInit(ck_session_handle_t session, ck_mechanism* mechanism,
                              ck_object_handle_t key, unsigned char* signature, Ulong size) {
  return Start(session, Kind::kVerifySignatureFirst, mechanism, key, {signature, size});
}
ck_rv_t C_VerifySignature(ck_session_handle_t session, unsigned char* data, Ulong size) {
  return Verify(session, Kind::kVerifySignatureFirst, Input{data, size});
}
ck_rv_t C_VerifySignatureUpdate(ck_session_handle_t session, unsigned char* part, Ulong size) {
  return Update(session, Kind::kVerifySignatureFirst, {part, size});
}
ck_rv_t C_VerifySignatureFinal(ck_session_handle_t session) {
  return Verify(session, Kind::kVerifySignatureFirst, std::nullopt);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace leafkeep::pkcs11
