// Opens leafkeep:NAME[?version=N] (provider-storemgmt(7)).

#include <openssl/core_names.h>
#include <openssl/store.h>

#include <string_view>

#include "client/openssl/params.h"
#include "client/openssl/provider.h"

namespace leafkeep::provider {
namespace {

struct Loader {
  Key key;
  bool done = false;
};

Loader& LoaderOf(void* loader) { return *static_cast<Loader*>(loader); }

void* Open(void* data, const char* uri) {
  auto* provider = static_cast<Provider*>(data);
  const std::string_view text = uri;
  auto held = plugin::HeldKey::Open(provider->helper, text.substr(text.find(':') + 1));
  if (held.ok()) return new Loader{{provider, &held->public_key.type(), held->public_key, *held}};
  provider->Fail(held.failure());
  return nullptr;
}

int Set(void* data, const OSSL_PARAM* params) {
  Loader& loader = LoaderOf(data);
  const int expected = IntegerIn(params, OSSL_STORE_PARAM_EXPECT).value_or(0);
  if (expected == OSSL_STORE_INFO_PUBKEY) loader.key.held.reset();
  return 1;
}

const OSSL_PARAM* Settable(void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {Param(OSSL_STORE_PARAM_EXPECT, OSSL_PARAM_INTEGER),
                                           kEndOfParams};
  return kParams;
}

int Load(void* data, OSSL_CALLBACK* callback, void* argument, OSSL_PASSPHRASE_CALLBACK* /*ask*/,
         void* /*ask_argument*/) {
  Loader& loader = LoaderOf(data);
  return !std::exchange(loader.done, true) && PassKey(loader.key, callback, argument) != 0;
}

int Close(void* loader) {
  delete &LoaderOf(loader);
  return 1;
}

const OSSL_DISPATCH kFunctions[] = {
    Entry<OSSL_FUNC_store_open_fn>(OSSL_FUNC_STORE_OPEN, Open),
    Entry<OSSL_FUNC_store_set_ctx_params_fn>(OSSL_FUNC_STORE_SET_CTX_PARAMS, Set),
    Entry<OSSL_FUNC_store_settable_ctx_params_fn>(OSSL_FUNC_STORE_SETTABLE_CTX_PARAMS, Settable),
    Entry<OSSL_FUNC_store_load_fn>(OSSL_FUNC_STORE_LOAD, Load),
    Entry<OSSL_FUNC_store_eof_fn>(OSSL_FUNC_STORE_EOF,
                                  [](void* loader) -> int { return LoaderOf(loader).done; }),
    Entry<OSSL_FUNC_store_close_fn>(OSSL_FUNC_STORE_CLOSE, Close),
    {}};

}  // namespace

const OSSL_DISPATCH* Store() { return kFunctions; }

}  // namespace leafkeep::provider
