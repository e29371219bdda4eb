// Finding keys, and reading their attributes (PKCS#11 3.2, section 5.7).

#include <utility>

#include "client/pkcs11/state.h"

namespace leafkeep::pkcs11 {
namespace {

using Objects = std::vector<std::shared_ptr<const Object>>;
using Template = std::span<const ck_attribute>;

constexpr size_t kLongestReference = 128;

// A label or an id names its key, so that a caller who may sign but not list can find it. The id
// comes first: it keeps its version after a promotion.
plugin::Outcome<std::vector<std::string>> CandidatesFor(Template wanted, plugin::Helper& helper) {
  for (const ck_attribute_type_t type : {CKA_ID, CKA_LABEL}) {
    const auto named = std::ranges::find(wanted, type, &ck_attribute::type);
    if (named != wanted.end())
      return std::vector{std::string(AsText(ValueIn(*named)).substr(0, kLongestReference))};
  }
  return plugin::HeldKey::List(helper);
}

// A key that the caller cannot have is simply not found.
ck_rv_t SkipOrFail(const plugin::Failure& failure) {
  if (failure.reason == "KEY_NOT_FOUND") return CKR_OK;
  Report(failure);
  constexpr std::string_view kAbsences[] = {"NOT_ALLOWED", "BAD_REQUEST", "KEY_NOT_READY",
                                            "KEY_DESTROYED", "STATE_CORRUPT"};
  return std::ranges::count(kAbsences, failure.reason) > 0 ? CKR_OK : CKR_DEVICE_ERROR;
}

ck_rv_t Search(Template wanted, plugin::Helper& helper, Objects& matches) {
  auto references = CandidatesFor(wanted, helper);
  if (!references.ok()) return SkipOrFail(references.failure());
  const auto label = std::ranges::find(wanted, CKA_LABEL, &ck_attribute::type);
  const bool pinned =
      label != wanted.end() && AsText(ValueIn(*label)).find('?') != std::string_view::npos;
  for (const std::string& reference : *references) {
    auto key = plugin::HeldKey::Open(helper, reference);
    if (!key.ok()) {
      if (const ck_rv_t failure = SkipOrFail(key.failure()); failure != CKR_OK) return failure;
      continue;
    }
    for (const bool is_private : {true, false}) {
      auto object =
          std::make_shared<Object>(*key, pinned ? key->Reference() : key->name, is_private);
      if (object->Matches(wanted, helper)) matches.push_back(std::move(object));
    }
  }
  return CKR_OK;
}

ck_rv_t Prohibit(ck_session_handle_t session, ck_object_handle_t object) {
  return WithSession(session, [&](const State& current, Session&) {
    return current.ObjectOf(object) == nullptr ? CKR_OBJECT_HANDLE_INVALID : CKR_ACTION_PROHIBITED;
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ck_rv_t C_FindObjectsInit(ck_session_handle_t session, ck_attribute* attributes, Ulong count) {
  std::shared_ptr<plugin::Helper> helper;
  const ck_rv_t allowed = WithSession(session, [&](const State& current, const Session& open) {
    const auto is_missing = [](const ck_attribute& one) {
      return one.value == nullptr && one.value_len > 0;
    };
    if (count > 0 &&
        (attributes == nullptr || std::any_of(attributes, attributes + count, is_missing)))
      return CKR_ARGUMENTS_BAD;
    helper = current.helper;
    return open.found ? CKR_OPERATION_ACTIVE : CKR_OK;
  });
  if (allowed != CKR_OK) return allowed;
  Objects matches;
  if (const ck_rv_t searched = Search({attributes, count}, *helper, matches); searched != CKR_OK)
    return searched;
  return WithSession(session, [&](State& current, Session& open) {
    open.found.emplace();
    for (const auto& object : matches) open.found->push_back(current.HandleOf(object));
    return CKR_OK;
  });
}

ck_rv_t C_FindObjects(ck_session_handle_t session, ck_object_handle_t* objects, Ulong room,
                      Ulong* count) {
  return WithSession(session, [&](State&, Session& open) {
    if (count == nullptr || (objects == nullptr && room > 0)) return CKR_ARGUMENTS_BAD;
    if (!open.found) return CKR_OPERATION_NOT_INITIALIZED;
    for (*count = 0; *count < room && !open.found->empty(); open.found->pop_front())
      objects[(*count)++] = open.found->front();
    return CKR_OK;
  });
}

ck_rv_t C_FindObjectsFinal(ck_session_handle_t session) {
  return WithSession(session, [](State&, Session& open) {
    return std::exchange(open.found, std::nullopt) ? CKR_OK : CKR_OPERATION_NOT_INITIALIZED;
  });
}

ck_rv_t C_GetAttributeValue(ck_session_handle_t session, ck_object_handle_t handle,
                            ck_attribute* attributes, Ulong count) {
  std::shared_ptr<plugin::Helper> helper;
  std::shared_ptr<const Object> object;
  const ck_rv_t allowed = WithSession(session, [&](const State& current, Session&) {
    if (attributes == nullptr && count > 0) return CKR_ARGUMENTS_BAD;
    helper = current.helper;
    object = current.ObjectOf(handle);
    return object == nullptr ? CKR_OBJECT_HANDLE_INVALID : CKR_OK;
  });
  return allowed == CKR_OK ? object->Read({attributes, count}, *helper) : allowed;
}

ck_rv_t C_SetAttributeValue(ck_session_handle_t session, ck_object_handle_t object,
                            ck_attribute* /*attributes*/, Ulong /*count*/) {
  return Prohibit(session, object);
}

ck_rv_t C_CopyObject(ck_session_handle_t session, ck_object_handle_t object,
                     ck_attribute* /*attributes*/, Ulong /*count*/, ck_object_handle_t* /*copy*/) {
  return Prohibit(session, object);
}

ck_rv_t C_DestroyObject(ck_session_handle_t session, ck_object_handle_t object) {
  return Prohibit(session, object);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace leafkeep::pkcs11
