// Sessions (PKCS#11 3.2, section 5.6).

#include <utility>

#include "client/pkcs11/state.h"

namespace leafkeep::pkcs11 {
namespace {

ck_state_t StateOf(const Session& session, bool logged_in) {
  if ((session.flags & CKF_RW_SESSION) != 0)
    return logged_in ? CKS_RW_USER_FUNCTIONS : CKS_RW_PUBLIC_SESSION;
  return logged_in ? CKS_RO_USER_FUNCTIONS : CKS_RO_PUBLIC_SESSION;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ck_rv_t C_OpenSession(ck_slot_id_t slot, ck_flags_t flags, void* /*application*/,
                      ck_notify_t /*notify*/, ck_session_handle_t* session) {
  return WithSlot(slot, [&](State& current) {
    if (session == nullptr) return CKR_ARGUMENTS_BAD;
    if ((flags & CKF_SERIAL_SESSION) == 0) return CKR_SESSION_PARALLEL_NOT_SUPPORTED;
    if ((flags & CKF_ASYNC_SESSION) != 0) return CKR_SESSION_ASYNC_NOT_SUPPORTED;
    *session = ++current.last_session;
    current.sessions[*session] = {flags};
    return CKR_OK;
  });
}

ck_rv_t C_CloseSession(ck_session_handle_t session) {
  return WithSession(session, [&](State& current, Session&) {
    current.sessions.erase(session);
    if (current.sessions.empty()) current.logged_in = false;
    return CKR_OK;
  });
}

ck_rv_t C_CloseAllSessions(ck_slot_id_t slot) {
  return WithSlot(slot, [](State& current) {
    current.sessions.clear();
    current.logged_in = false;
    return CKR_OK;
  });
}

ck_rv_t C_GetSessionInfo(ck_session_handle_t session, ck_session_info* info) {
  return WithSession(session, [&](const State& current, const Session& open) {
    if (info == nullptr) return CKR_ARGUMENTS_BAD;
    *info = {kSlot, StateOf(open, current.logged_in), open.flags, 0};
    return CKR_OK;
  });
}

ck_rv_t C_SessionCancel(ck_session_handle_t session, ck_flags_t flags) {
  return WithSession(session, [&](State&, Session& open) {
    if ((flags & CKF_FIND_OBJECTS) != 0) open.found.reset();
    if ((flags & CKF_SIGN) != 0) open.signing.reset();
    if ((flags & CKF_VERIFY) != 0) open.verifying.reset();
    return CKR_OK;
  });
}

// The daemon knows the caller by its certificate or token. This is for programs that always log in.
ck_rv_t C_Login(ck_session_handle_t session, ck_user_type_t user, unsigned char* /*pin*/,
                Ulong /*size*/) {
  return WithSession(session, [&](State& current, Session&) {
    if (user != CKU_USER) return CKR_USER_TYPE_INVALID;
    return std::exchange(current.logged_in, true) ? CKR_USER_ALREADY_LOGGED_IN : CKR_OK;
  });
}

ck_rv_t C_LoginUser(ck_session_handle_t session, ck_user_type_t user, unsigned char* pin,
                    Ulong size, unsigned char* /*name*/, Ulong /*name_size*/) {
  return C_Login(session, user, pin, size);
}

ck_rv_t C_Logout(ck_session_handle_t session) {
  return WithSession(session, [](State& current, Session&) {
    return std::exchange(current.logged_in, false) ? CKR_OK : CKR_USER_NOT_LOGGED_IN;
  });
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace leafkeep::pkcs11
