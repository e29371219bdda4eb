// The entry points, which hand out tables of functions (PKCS#11 3.2, section 5.4).

#include <array>
#include <bit>
#include <string_view>

#include "client/pkcs11/cryptoki.h"

namespace leafkeep::pkcs11 {
namespace {

constexpr const char* kName = "PKCS 11";

// It stands for functions of every type. On this platform a callee may ignore its arguments.
ck_rv_t NotSupported() { return CKR_FUNCTION_NOT_SUPPORTED; }

template <typename List>
List NewList(ck_version version) {
  std::array<ck_rv_t (*)(), sizeof(List) / sizeof(void*)> slots = {};
  slots.fill(NotSupported);
  List list = std::bit_cast<List>(slots);
  list.version = version;
  list.C_Initialize = C_Initialize;
  list.C_Finalize = C_Finalize;
  list.C_GetInfo = C_GetInfo;
  list.C_GetFunctionList = C_GetFunctionList;
  list.C_GetSlotList = C_GetSlotList;
  list.C_GetSlotInfo = C_GetSlotInfo;
  list.C_GetTokenInfo = C_GetTokenInfo;
  list.C_GetMechanismList = C_GetMechanismList;
  list.C_GetMechanismInfo = C_GetMechanismInfo;
  list.C_OpenSession = C_OpenSession;
  list.C_CloseSession = C_CloseSession;
  list.C_CloseAllSessions = C_CloseAllSessions;
  list.C_GetSessionInfo = C_GetSessionInfo;
  list.C_Login = C_Login;
  list.C_Logout = C_Logout;
  list.C_CopyObject = C_CopyObject;
  list.C_DestroyObject = C_DestroyObject;
  list.C_GetAttributeValue = C_GetAttributeValue;
  list.C_SetAttributeValue = C_SetAttributeValue;
  list.C_FindObjectsInit = C_FindObjectsInit;
  list.C_FindObjects = C_FindObjects;
  list.C_FindObjectsFinal = C_FindObjectsFinal;
  list.C_SignInit = C_SignInit;
  list.C_Sign = C_Sign;
  list.C_SignUpdate = C_SignUpdate;
  list.C_SignFinal = C_SignFinal;
  list.C_VerifyInit = C_VerifyInit;
  list.C_Verify = C_Verify;
  list.C_VerifyUpdate = C_VerifyUpdate;
  list.C_VerifyFinal = C_VerifyFinal;
  list.C_GetFunctionStatus =
      list.C_CancelFunction = [](ck_session_handle_t) { return CKR_FUNCTION_NOT_PARALLEL; };
  if constexpr (sizeof(List) >= sizeof(ck_function_list_3_0)) {
    list.C_GetInterfaceList = C_GetInterfaceList;
    list.C_GetInterface = C_GetInterface;
    list.C_LoginUser = C_LoginUser;
    list.C_SessionCancel = C_SessionCancel;
  }
  if constexpr (sizeof(List) >= sizeof(ck_function_list_3_2)) {
    list.C_VerifySignatureInit = C_VerifySignatureInit;
    list.C_VerifySignature = C_VerifySignature;
    list.C_VerifySignatureUpdate = C_VerifySignatureUpdate;
    list.C_VerifySignatureFinal = C_VerifySignatureFinal;
  }
  return list;
}

// A caller casts by the version, so each has a table that is just as long as it says.
ck_function_list list_2_40 = NewList<ck_function_list>({2, 40});
ck_function_list_3_0 list_3_0 = NewList<ck_function_list_3_0>({3, 0});
ck_function_list_3_0 list_3_1 = NewList<ck_function_list_3_0>({3, 1});
ck_function_list_3_2 list_3_2 = NewList<ck_function_list_3_2>({3, 2});

ck_interface Offer(void* list) { return {const_cast<char*>(kName), list, CKF_INTERFACE_FORK_SAFE}; }
std::array interfaces = {Offer(&list_3_2), Offer(&list_3_1), Offer(&list_3_0), Offer(&list_2_40)};

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ck_rv_t C_GetFunctionList(ck_function_list** list) {
  if (list == nullptr) return CKR_ARGUMENTS_BAD;
  *list = &list_2_40;
  return CKR_OK;
}

ck_rv_t C_GetInterfaceList(ck_interface* list, Ulong* count) {
  return GiveList<ck_interface>(interfaces, list, count);
}

ck_rv_t C_GetInterface(unsigned char* name, ck_version* version, ck_interface** found,
                       ck_flags_t flags) {
  if (found == nullptr ||
      (name != nullptr && std::string_view(reinterpret_cast<char*>(name)) != kName))
    return CKR_ARGUMENTS_BAD;
  for (ck_interface& interface : interfaces) {
    const auto& offered = *static_cast<const ck_version*>(interface.function_list_ptr);
    if (version != nullptr && (version->major != offered.major || version->minor != offered.minor))
      continue;
    if ((flags & ~interface.flags) != 0) continue;
    *found = &interface;
    return CKR_OK;
  }
  return CKR_ARGUMENTS_BAD;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace leafkeep::pkcs11
