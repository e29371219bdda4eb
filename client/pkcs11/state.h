// All that the module remembers between C_Initialize and C_Finalize. fork_lock guards it.

#ifndef LEAFKEEP_CLIENT_PKCS11_STATE_H_
#define LEAFKEEP_CLIENT_PKCS11_STATE_H_

#include <sys/types.h>

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "client/pkcs11/object.h"
#include "client/plugin/fork_lock.h"

namespace leafkeep::pkcs11 {

inline constexpr ck_slot_id_t kSlot = 0;

// Signing or verifying.
struct Operation {
  std::shared_ptr<const Object> object;
  plugin::Mode mode;
  Bytes message;
  bool in_parts = false;
  std::optional<Bytes> signature;  // If it came first, to C_VerifySignatureInit.
};

struct Session {
  ck_flags_t flags;
  std::optional<std::deque<ck_object_handle_t>> found;
  std::optional<Operation> signing;
  std::optional<Operation> verifying;
};

struct State {
  // Null if there is none.
  std::shared_ptr<const Object> ObjectOf(ck_object_handle_t handle) const {
    return handle - 1 < objects.size() ? objects[handle - 1] : nullptr;
  }
  // An object that is found again keeps its handle.
  ck_object_handle_t HandleOf(std::shared_ptr<const Object> object);

  pid_t initializer;
  std::shared_ptr<plugin::Helper> helper;  // Used, and let go of, without the lock.
  bool logged_in = false;
  std::map<ck_session_handle_t, Session> sessions;
  ck_session_handle_t last_session = 0;
  std::vector<std::shared_ptr<const Object>> objects;
  std::multimap<std::string, ck_object_handle_t> handles;  // By the reference of their key.
};

// Null unless the module is initialized. It is not freed at exit, when threads may still call.
extern State* state ABSL_GUARDED_BY(plugin::fork_lock);

// Both run `work` under the lock, so it must not call the helper.
ck_rv_t WithState(auto work) {
  const MutexLock lock(plugin::fork_lock);
  return state == nullptr ? CKR_CRYPTOKI_NOT_INITIALIZED : work(*state);
}

ck_rv_t WithSession(ck_session_handle_t handle, auto work) {
  return WithState([&](State& current) -> ck_rv_t {
    const auto session = current.sessions.find(handle);
    return session == current.sessions.end() ? CKR_SESSION_HANDLE_INVALID
                                             : work(current, session->second);
  });
}

ck_rv_t WithSlot(ck_slot_id_t slot, auto work) {
  return WithState([&](State& current) -> ck_rv_t {
    return slot == kSlot ? work(current) : CKR_SLOT_ID_INVALID;
  });
}

}  // namespace leafkeep::pkcs11

#endif  // LEAFKEEP_CLIENT_PKCS11_STATE_H_
