#include "client/openssl/core.h"

#include <openssl/core_names.h>

#include <array>
#include <charconv>
#include <cstdarg>
#include <utility>

#include "client/openssl/params.h"

namespace leafkeep::provider {
namespace {

constexpr uint32_t kRefused = 1;

// Every core since 3.0 has all that is asked for here.
template <typename Function>
void Take(const OSSL_DISPATCH* functions, int id, Function*& function) {
  while (functions->function_id != id && functions->function_id != 0) ++functions;
  function = reinterpret_cast<Function*>(functions->function);
  LK_CHECK(function != nullptr);
}

}  // namespace

Core::Core(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* functions) : handle_(handle) {
  Take(functions, OSSL_FUNC_CORE_GET_PARAMS, get_params_);
  Take(functions, OSSL_FUNC_CORE_OBJ_CREATE, create_object_);
  Take(functions, OSSL_FUNC_CORE_OBJ_ADD_SIGID, add_signature_id_);
  Take(functions, OSSL_FUNC_CORE_NEW_ERROR, new_error_);
  Take(functions, OSSL_FUNC_CORE_VSET_ERROR, set_error_);
  Take(functions, OSSL_FUNC_PROVIDER_REGISTER_CHILD_CB, watch_providers_);
  Take(functions, OSSL_FUNC_PROVIDER_DEREGISTER_CHILD_CB, stop_watching_);
  Take(functions, OSSL_FUNC_PROVIDER_NAME, name_of_);
  Take(functions, OSSL_FUNC_BIO_READ_EX, read_);
  Take(functions, OSSL_FUNC_BIO_WRITE_EX, write_);
}

std::optional<std::string> Core::Setting(const char* name) const {
  const char* text = nullptr;
  std::array params = {Param(name, OSSL_PARAM_UTF8_PTR, static_cast<const void*>(&text)),
                       kEndOfParams};
  if (get_params_(handle_, params.data()) != 1 || text == nullptr) return std::nullopt;
  return text;
}

bool Core::IsAtLeast(int major, int minor) const {
  const std::string text = Setting(OSSL_PROV_PARAM_CORE_VERSION).value_or("0.0");
  const char* const end = text.data() + text.size();
  std::pair<int, int> version;
  const char* dot = std::from_chars(text.data(), end, version.first).ptr;
  if (dot != end) std::from_chars(dot + 1, end, version.second);
  return version >= std::pair(major, minor);
}

// The core tells a new watcher of each provider that is active.
bool Core::HasOwnProvider() const {
  struct Search {
    OSSL_FUNC_provider_name_fn* name_of;
    bool found = false;
  } search = {name_of_};
  const auto active = [](const OSSL_CORE_HANDLE* provider, void* data) {
    auto& search = *static_cast<Search*>(data);
    const std::string_view name = search.name_of(provider);
    search.found |= name == "default" || name == "fips";
    return 1;
  };
  const auto ignore = [](const auto* /*what*/, void* /*data*/) { return 1; };
  if (watch_providers_(handle_, active, ignore, ignore, &search) != 0) stop_watching_(handle_);
  return search.found;
}

bool Core::AddIdentifier(const std::string& oid, const std::string& short_name,
                         const std::string& long_name) const {
  return create_object_(handle_, oid.c_str(), short_name.c_str(), long_name.c_str()) == 1 &&
         add_signature_id_(handle_, oid.c_str(), "", oid.c_str()) == 1;
}

int Core::Fail(const std::string& message) const {
  new_error_(handle_);
  SetError("%s", message.c_str());
  return 0;
}

// NOLINTNEXTLINE(cert-dcl50-cpp,modernize-avoid-variadic-functions): the core takes a va_list.
void Core::SetError(const char* format, ...) const {
  va_list arguments;
  va_start(arguments, format);
  set_error_(handle_, kRefused, format, arguments);
  va_end(arguments);
}

const OSSL_ITEM* Core::ReasonStrings() {
  static constexpr OSSL_ITEM kReasons[] = {{kRefused, const_cast<char*>("refused")}, {}};
  return kReasons;
}

Bytes Core::Read(OSSL_CORE_BIO* bio, size_t limit) const {
  Bytes bytes(limit);
  size_t size = 0;
  for (size_t got = 0;
       size < limit && read_(bio, &bytes[size], limit - size, &got) == 1 && got > 0;)
    size += got;
  bytes.resize(size);
  return bytes;
}

bool Core::Write(OSSL_CORE_BIO* bio, View bytes) const {
  size_t written = 0;
  return write_(bio, bytes.data(), bytes.size(), &written) == 1 && written == bytes.size();
}

}  // namespace leafkeep::provider
