#include "storage/kek/token.h"

#include <array>
#include <cstdlib>

#include "absl/strings/strip.h"
#include "core/status.h"
#include "storage/kek/kek.h"

namespace leafkeep {
namespace {

// PKCS#11 takes its inputs through pointers that are not const, and does not write to them.
CK_BYTE* Input(View bytes) { return const_cast<CK_BYTE*>(bytes.data()); }

void Unload(CK_FUNCTION_LIST* module) {
  p11_kit_module_finalize(module);
  p11_kit_module_release(module);
}

// The module at the URI's module-path, or else those that are registered with p11-kit.
absl::StatusOr<std::vector<Token::Module>> LoadModules(P11KitUri* uri) {
  std::vector<CK_FUNCTION_LIST*> loaded;
  if (const char* path = p11_kit_uri_get_module_path(uri); path != nullptr) {
    if (CK_FUNCTION_LIST* module = p11_kit_module_load(path, 0)) loaded.push_back(module);
  } else if (CK_FUNCTION_LIST** all = p11_kit_modules_load(nullptr, 0)) {
    for (size_t i = 0; all[i] != nullptr; ++i) loaded.push_back(all[i]);
    std::free(static_cast<void*>(all));
  }
  std::vector<Token::Module> modules;
  for (CK_FUNCTION_LIST* module : loaded) {
    if (p11_kit_module_initialize(module) == CKR_OK) {
      modules.emplace_back(module, Unload);
    } else {
      p11_kit_module_release(module);
    }
  }
  if (!modules.empty()) return modules;
  return Error(Reason::kKekUnavailable,
               "no PKCS#11 module could be loaded and started. Give the HSM's library in the "
               "--kek URI, as ?module-path=/path/to/library.so, and check its own configuration.");
}

struct Slot {
  CK_FUNCTION_LIST* module;
  CK_SLOT_ID id;
  std::string token;  // Its label and serial number.
};

absl::StatusOr<Slot> FindSlot(P11KitUri* uri, const std::vector<Token::Module>& modules) {
  std::vector<Slot> matches;
  const CK_SLOT_ID wanted = p11_kit_uri_get_slot_id(uri);
  for (const Token::Module& module : modules) {
    CK_ULONG count = 0;
    RETURN_IF_ERROR(CheckToken(module->C_GetSlotList(CK_TRUE, nullptr, &count), "list its slots"));
    std::vector<CK_SLOT_ID> ids(count);
    RETURN_IF_ERROR(
        CheckToken(module->C_GetSlotList(CK_TRUE, ids.data(), &count), "list its slots"));
    ids.resize(count);
    for (const CK_SLOT_ID id : ids) {
      CK_SLOT_INFO slot;
      CK_TOKEN_INFO token;
      if ((wanted == id || wanted == static_cast<CK_SLOT_ID>(-1)) &&
          module->C_GetSlotInfo(id, &slot) == CKR_OK && p11_kit_uri_match_slot_info(uri, &slot) &&
          module->C_GetTokenInfo(id, &token) == CKR_OK &&
          (token.flags & CKF_TOKEN_INITIALIZED) != 0 && p11_kit_uri_match_token_info(uri, &token)) {
        matches.push_back(
            {module.get(), id, absl::StrCat(AsText(token.label), AsText(token.serialNumber))});
      }
    }
  }
  // Trying the PIN on each would count against the others' lock-out.
  if (matches.size() == 1) return matches.front();
  return Error(Reason::kKekUnavailable, matches.size(),
               " HSMs match the --kek URI. Name exactly one, with token=LABEL.");
}

}  // namespace

absl::Status CheckToken(CK_RV result, std::string_view action) {
  if (result == CKR_OK) return absl::OkStatus();
  return Error(Reason::kKekUnavailable, "the HSM could not ", action, ": ",
               p11_kit_strerror(result), ". Check the HSM, its PIN and the --kek URI.");
}

// A logged-in session, and the key in it.
class Token::Session {
 public:
  static absl::StatusOr<std::unique_ptr<Session>> Start(const Slot& slot, P11KitUri* uri,
                                                        std::optional<TokenPin>& pin) {
    CK_SESSION_HANDLE handle = CK_INVALID_HANDLE;
    RETURN_IF_ERROR(CheckToken(
        slot.module->C_OpenSession(slot.id, CKF_SERIAL_SESSION, nullptr, nullptr, &handle),
        "open a session"));
    auto session = std::make_unique<Session>(slot.module, handle);
    if (pin.has_value()) {
      RETURN_IF_ERROR(pin->Use(slot.token, [&](View text) { return session->LogIn(text); }));
    }
    RETURN_IF_ERROR(session->FindKey(uri));
    return session;
  }

  Session(CK_FUNCTION_LIST* module, CK_SESSION_HANDLE handle) : module_(module), handle_(handle) {}
  ~Session() { module_->C_CloseSession(handle_); }

  CK_RV Gcm(Direction direction, Out nonce, View aad, View in, Out& out) {
    CK_GCM_PARAMS params{nonce.data(), nonce.size(), 8 * nonce.size(),
                         Input(aad),   aad.size(),   8 * kGcmTagSize};
    CK_MECHANISM mechanism{CKM_AES_GCM, &params, sizeof params};
    const auto start = direction == kEncrypt ? module_->C_EncryptInit : module_->C_DecryptInit;
    const auto run = direction == kEncrypt ? module_->C_Encrypt : module_->C_Decrypt;
    CK_ULONG size = out.size();
    CK_RV result = start(handle_, &mechanism, key_);
    if (result == CKR_OK) result = run(handle_, Input(in), in.size(), out.data(), &size);
    if (result == CKR_OK) out = out.first(size);
    return result;
  }

 private:
  absl::StatusOr<bool> LogIn(View pin) {
    switch (const CK_RV result = module_->C_Login(handle_, CKU_USER, Input(pin), pin.size())) {
      case CKR_OK:
      case CKR_USER_ALREADY_LOGGED_IN:
        return true;
      case CKR_PIN_INCORRECT:
      case CKR_PIN_INVALID:
      case CKR_PIN_LEN_RANGE:
        return false;
      default:
        return CheckToken(result, "log in");
    }
  }

  absl::Status FindKey(P11KitUri* uri) {
    CK_ULONG count = 0;
    CK_ATTRIBUTE* named = p11_kit_uri_get_attributes(uri, &count);
    std::vector<CK_ATTRIBUTE> wanted(named, named + count);
    CK_KEY_TYPE type = CKK_AES;
    CK_ULONG size = kKekSize;
    wanted.push_back({CKA_KEY_TYPE, &type, sizeof type});
    wanted.push_back({CKA_VALUE_LEN, &size, sizeof size});

    std::array<CK_OBJECT_HANDLE, 2> found{};
    RETURN_IF_ERROR(
        CheckToken(module_->C_FindObjectsInit(handle_, wanted.data(), wanted.size()), "search"));
    RETURN_IF_ERROR(
        CheckToken(module_->C_FindObjects(handle_, found.data(), found.size(), &count), "search"));
    RETURN_IF_ERROR(CheckToken(module_->C_FindObjectsFinal(handle_), "search"));
    key_ = found[0];
    if (count == 1) return absl::OkStatus();
    return Error(Reason::kKekUnavailable, count == 0 ? "no" : "more than one",
                 " AES-256 key in the HSM matches the --kek URI. Name one with object=LABEL, and "
                 "give the PIN with pin-source=FILE.");
  }

  CK_FUNCTION_LIST* module_;
  CK_SESSION_HANDLE handle_;
  CK_OBJECT_HANDLE key_ = CK_INVALID_HANDLE;
};

absl::StatusOr<std::unique_ptr<Token>> Token::Load(const std::string& uri,
                                                   std::shared_ptr<RefusedPins> refused_pins) {
  Uri parsed(p11_kit_uri_new(), p11_kit_uri_free);
  if (p11_kit_uri_parse(uri.c_str(), P11_KIT_URI_FOR_ANY, parsed.get()) != P11_KIT_URI_OK ||
      p11_kit_uri_any_unrecognized(parsed.get()) != 0) {
    return Error(Reason::kBadRequest, "--kek is not an RFC 7512 URI. Write ",
                 "pkcs11:token=LABEL;object=LABEL?module-path=LIBRARY&pin-source=FILE.");
  }
  if (p11_kit_uri_get_pin_value(parsed.get()) != nullptr) {
    return Error(
        Reason::kBadRequest,
        "pin-value would show the PIN to every user of this machine. Use pin-source=FILE.");
  }
  std::optional<TokenPin> pin;
  if (const char* source = p11_kit_uri_get_pin_source(parsed.get()); source != nullptr) {
    const std::string path(absl::StripPrefix(absl::StripPrefix(source, "file:"), "//"));
    ASSIGN_OR_RETURN(pin, TokenPin::Read(path, std::move(refused_pins)));
  }
  ASSIGN_OR_RETURN(std::vector<Module> modules, LoadModules(parsed.get()));
  return std::unique_ptr<Token>(new Token(std::move(parsed), std::move(modules), std::move(pin)));
}

Token::Token(Uri uri, std::vector<Module> modules, std::optional<TokenPin> pin)
    : uri_(std::move(uri)), modules_(std::move(modules)), pin_(std::move(pin)) {}

Token::~Token() = default;

// A token forgets its sessions when it restarts, so a failure gets one more try on a new one.
absl::StatusOr<CK_RV> Token::Gcm(Direction direction, Out nonce, View aad, View in, Out& out) {
  const Bytes given = ToBytes(nonce);
  if (session_ != nullptr && session_->Gcm(direction, nonce, aad, in, out) == CKR_OK) return CKR_OK;
  Copy(given, nonce);
  session_.reset();
  ASSIGN_OR_RETURN(const Slot slot, FindSlot(uri_.get(), modules_));
  ASSIGN_OR_RETURN(session_, Session::Start(slot, uri_.get(), pin_));
  return session_->Gcm(direction, nonce, aad, in, out);
}

}  // namespace leafkeep
