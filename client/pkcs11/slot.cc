// The module's life, and its one slot (PKCS#11 3.2, sections 5.4 and 5.5).

#include <unistd.h>

#include <array>
#include <charconv>
#include <string_view>
#include <utility>

#include "base/version.h"
#include "client/pkcs11/state.h"
#include "client/plugin/spawn.h"

namespace leafkeep::pkcs11 {
namespace {

// For a program whose environment is hard to set.
constexpr const char* kDefaultSettings = "/etc/leafkeep/pkcs11.env";

std::vector<std::string> HelperOptions() {
  const plugin::Surroundings surroundings = plugin::Surroundings::Current();
  for (const char* name :
       {"LEAFKEEP_CONFIG", "LEAFKEEP_SERVER", "LEAFKEEP_CA", "LEAFKEEP_PLAINTEXT"}) {
    if (surroundings.variables.contains(name)) return {};
  }
  if (access(kDefaultSettings, F_OK) != 0) return {};
  return {std::string("--config=") + kDefaultSettings};
}

ck_rv_t CheckArguments(const ck_c_initialize_args& arguments) {
  const int mutex_functions =
      (arguments.create_mutex != nullptr) + (arguments.destroy_mutex != nullptr) +
      (arguments.lock_mutex != nullptr) + (arguments.unlock_mutex != nullptr);
  if (arguments.reserved != nullptr || mutex_functions % 4 != 0) return CKR_ARGUMENTS_BAD;
  return mutex_functions > 0 && (arguments.flags & CKF_OS_LOCKING_OK) == 0 ? CKR_CANT_LOCK : CKR_OK;
}

void Pad(std::string_view text, std::span<unsigned char> field) {
  std::ranges::fill(field, ' ');
  std::ranges::copy(text, field.begin());
}

ck_version OurVersion() {
  ck_version version = {};
  const char* dot = std::from_chars(kVersion.begin(), kVersion.end(), version.major).ptr;
  std::from_chars(dot + 1, kVersion.end(), version.minor);
  return version;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// A child of a fork may go on with its parent's sessions, or start afresh with this.
ck_rv_t C_Initialize(void* arguments) {
  const ck_rv_t checked = arguments == nullptr
                              ? CKR_OK
                              : CheckArguments(*static_cast<ck_c_initialize_args*>(arguments));
  if (checked != CKR_OK) return checked;
  // Whichever state is left over goes after the lock is free.
  auto other = std::make_unique<State>(getpid(), std::make_shared<plugin::Helper>(HelperOptions()));
  const MutexLock lock(plugin::fork_lock);
  if (state != nullptr && state->initializer == getpid()) return CKR_CRYPTOKI_ALREADY_INITIALIZED;
  other.reset(std::exchange(state, other.release()));
  return CKR_OK;
}

ck_rv_t C_Finalize(void* reserved) {
  if (reserved != nullptr) return CKR_ARGUMENTS_BAD;
  std::unique_ptr<State> ended;
  const MutexLock lock(plugin::fork_lock);
  ended.reset(std::exchange(state, nullptr));
  return ended == nullptr ? CKR_CRYPTOKI_NOT_INITIALIZED : CKR_OK;
}

ck_rv_t C_GetInfo(ck_info* info) {
  return WithState([&](State&) {
    if (info == nullptr) return CKR_ARGUMENTS_BAD;
    *info = {.cryptoki_version = {CRYPTOKI_VERSION_MAJOR, CRYPTOKI_VERSION_MINOR},
             .library_version = OurVersion()};
    Pad("Leafkeep", info->manufacturer_id);
    Pad("Hash-based keys in Leafkeep", info->library_description);
    return CKR_OK;
  });
}

ck_rv_t C_GetSlotList(unsigned char /*token_present*/, ck_slot_id_t* slots, Ulong* count) {
  return WithState([&](State&) { return GiveList(std::span(&kSlot, 1), slots, count); });
}

ck_rv_t C_GetSlotInfo(ck_slot_id_t slot, ck_slot_info* info) {
  return WithSlot(slot, [&](State&) {
    if (info == nullptr) return CKR_ARGUMENTS_BAD;
    *info = {.flags = CKF_TOKEN_PRESENT, .firmware_version = OurVersion()};
    Pad("Leafkeep daemon", info->slot_description);
    Pad("Leafkeep", info->manufacturer_id);
    return CKR_OK;
  });
}

ck_rv_t C_GetTokenInfo(ck_slot_id_t slot, ck_token_info* info) {
  return WithSlot(slot, [&](const State& current) {
    if (info == nullptr) return CKR_ARGUMENTS_BAD;
    const auto writes = [](const auto& entry) {
      return (entry.second.flags & CKF_RW_SESSION) != 0;
    };
    // Not CKF_WRITE_PROTECTED, which would refuse the many programs that always ask to write.
    *info = {
        .flags = CKF_TOKEN_INITIALIZED | CKF_USER_PIN_INITIALIZED,
        .max_session_count = CK_EFFECTIVELY_INFINITE,
        .session_count = current.sessions.size(),
        .max_rw_session_count = CK_EFFECTIVELY_INFINITE,
        .rw_session_count = static_cast<Ulong>(std::ranges::count_if(current.sessions, writes)),
        .max_pin_len = 255,
        .total_public_memory = CK_UNAVAILABLE_INFORMATION,
        .free_public_memory = CK_UNAVAILABLE_INFORMATION,
        .total_private_memory = CK_UNAVAILABLE_INFORMATION,
        .free_private_memory = CK_UNAVAILABLE_INFORMATION,
        .firmware_version = OurVersion()};
    Pad("leafkeep", info->label);
    Pad("Leafkeep", info->manufacturer_id);
    Pad("leafkeepd", info->model);
    Pad("0", info->serial_number);
    Pad("", info->utc_time);
    return CKR_OK;
  });
}

ck_rv_t C_GetMechanismList(ck_slot_id_t slot, ck_mechanism_type_t* mechanisms, Ulong* count) {
  std::array<ck_mechanism_type_t, std::size(kMechanisms)> all = {};
  std::ranges::transform(kMechanisms, all.begin(), &Mechanism::type);
  return WithSlot(slot,
                  [&](State&) { return GiveList<ck_mechanism_type_t>(all, mechanisms, count); });
}

ck_rv_t C_GetMechanismInfo(ck_slot_id_t slot, ck_mechanism_type_t type, ck_mechanism_info* info) {
  return WithSlot(slot, [&](State&) {
    if (info == nullptr) return CKR_ARGUMENTS_BAD;
    const Mechanism* mechanism = FindMechanism(type);
    if (mechanism == nullptr) return CKR_MECHANISM_INVALID;
    *info = {mechanism->smallest_key, mechanism->largest_key, CKF_SIGN | CKF_VERIFY};
    if (mechanism->key_type == CKK_EC)
      info->flags |= CKF_EC_F_P | CKF_EC_NAMEDCURVE | CKF_EC_UNCOMPRESS;
    return CKR_OK;
  });
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace leafkeep::pkcs11
