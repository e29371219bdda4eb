// The entry point, and the list of algorithms (provider(7)).

#include "client/openssl/provider.h"

#include <openssl/core_names.h>

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/version.h"
#include "client/openssl/params.h"

namespace leafkeep::provider {
namespace {

// Those that openssl.cnf may set. Each is an option of the command line.
constexpr const char* kSettings[] = {"config",        "server",   "ca",
                                     "cert",          "cert-key", "token-file",
                                     "plaintext",     "timeout",  "wait-for-approval",
                                     "token-command", "label"};

// The name in the type's ASN.1 module. For HSS that is the one that OpenSSL 4.0 knows it by, so
// there the two are swapped.
std::string OtherNameOf(const StandardType& type) {
  if (type.family == formats::kHss) return "HSS";
  if (type.family == formats::kEd25519) return "Ed25519";
  std::string name =
      type.set.empty() ? "id-alg-" + NameOf(type) + "-hashsig" : "id-" + NameOf(type);
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

// All that a program may ask for it by.
std::string NamesOf(const StandardType& type, int operation) {
  if (type.family != formats::kEcdsa) {
    return NameOf(type) + ":" + OtherNameOf(type) + ":" + std::string(type.oid);
  }
  return operation == OSSL_OP_SIGNATURE ? "ECDSA"
                                        : "EC:id-ecPublicKey:" + std::string(formats::kEcKey);
}

struct Instance : Provider {
  using Table = const OSSL_DISPATCH* (*)(size_t);

  void Offer(int operation, const char* properties, Table table_of) {
    std::set<std::string> offered;  // The curves share one name.
    for (size_t i = 0; i < kStandardTypeCount; ++i) {
      const StandardType& type = StandardTypeAt(i);
      const std::string& all = *names.insert(NamesOf(type, operation)).first;
      if (!offered.insert(all).second) continue;
      const OSSL_ALGORITHM algorithm = {all.c_str(), properties, table_of(i), nullptr};
      algorithms[operation].push_back(algorithm);
      if (!IsShared(core, type)) unshared[operation].push_back(algorithm);
    }
  }

  std::set<std::string> names = {};
  std::map<int, std::vector<OSSL_ALGORITHM>> algorithms = {};
  std::map<int, std::vector<OSSL_ALGORITHM>> unshared = {};
  std::map<int, std::atomic<bool>> goes_first = {};  // By operation. See Query.
};

Instance& InstanceOf(void* provider) {
  return *static_cast<Instance*>(static_cast<Provider*>(provider));
}

// Of two providers with one algorithm, the core prefers that which answered first. It must not be
// this one, which cannot make keys. So if it is asked first, it holds back what OpenSSL has too,
// and has the core ask again at its next search.
const OSSL_ALGORITHM* Query(void* provider, int operation, int* no_cache) {
  Instance& instance = InstanceOf(provider);
  const auto first = instance.goes_first.find(operation);
  const bool holds_back = first != instance.goes_first.end() && first->second.exchange(false);
  // An answer that is not to be kept is preferred for the search at hand.
  *no_cache = holds_back || decoding_reference;
  const auto& algorithms = holds_back ? instance.unshared : instance.algorithms;
  const auto found = algorithms.find(operation);
  return found == algorithms.end() ? nullptr : found->second.data();
}

const OSSL_PARAM* Gettable(void* /*provider*/) {
  static constexpr OSSL_PARAM kParams[] = {Param(OSSL_PROV_PARAM_NAME, OSSL_PARAM_UTF8_PTR),
                                           Param(OSSL_PROV_PARAM_VERSION, OSSL_PARAM_UTF8_PTR),
                                           Param(OSSL_PROV_PARAM_BUILDINFO, OSSL_PARAM_UTF8_PTR),
                                           Param(OSSL_PROV_PARAM_STATUS, OSSL_PARAM_INTEGER),
                                           kEndOfParams};
  return kParams;
}

int Get(void* /*provider*/, OSSL_PARAM* params) {
  const char* version =
      kVersion.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
  return AnswerText(params, OSSL_PROV_PARAM_NAME, "Leafkeep") &&
         AnswerText(params, OSSL_PROV_PARAM_VERSION, version) &&
         AnswerText(params, OSSL_PROV_PARAM_BUILDINFO, version) &&
         Answer(params, OSSL_PROV_PARAM_STATUS, 1);
}

const OSSL_DISPATCH kFunctions[] = {
    Entry<OSSL_FUNC_provider_teardown_fn>(OSSL_FUNC_PROVIDER_TEARDOWN,
                                          [](void* provider) { delete &InstanceOf(provider); }),
    Entry<OSSL_FUNC_provider_query_operation_fn>(OSSL_FUNC_PROVIDER_QUERY_OPERATION, Query),
    Entry<OSSL_FUNC_provider_gettable_params_fn>(OSSL_FUNC_PROVIDER_GETTABLE_PARAMS, Gettable),
    Entry<OSSL_FUNC_provider_get_params_fn>(OSSL_FUNC_PROVIDER_GET_PARAMS, Get),
    Entry<OSSL_FUNC_provider_get_reason_strings_fn>(OSSL_FUNC_PROVIDER_GET_REASON_STRINGS,
                                                    [](void*) { return Core::ReasonStrings(); }),
    {}};

std::unique_ptr<Instance> NewInstance(const Core& core) {
  std::vector<std::string> options;
  for (const char* name : kSettings) {
    if (const auto value = core.Setting(name))
      options.push_back(std::string("--") + name + "=" + *value);
  }
  std::unique_ptr<Instance> instance(new Instance{{core, plugin::Helper(options)}});
  for (size_t i = 0; i < kStandardTypeCount; ++i) {
    const StandardType& type = StandardTypeAt(i);
    if (IsShared(core, type)) continue;
    if (!core.AddIdentifier(std::string(type.oid), NameOf(type), NameOf(type))) return nullptr;
  }
  if (!core.HasOwnProvider()) {
    instance->goes_first[OSSL_OP_KEYMGMT] = instance->goes_first[OSSL_OP_SIGNATURE] = true;
  }
  instance->Offer(OSSL_OP_KEYMGMT, "provider=leafkeep", KeyManager);
  instance->Offer(OSSL_OP_SIGNATURE, "provider=leafkeep", Signature);
  instance->Offer(OSSL_OP_DECODER, "provider=leafkeep,input=der,structure=SubjectPublicKeyInfo",
                  InfoDecoder);
  instance->Offer(OSSL_OP_ENCODER, "provider=leafkeep,output=der,structure=SubjectPublicKeyInfo",
                  DerEncoder);
  instance->Offer(OSSL_OP_ENCODER, "provider=leafkeep,output=pem,structure=SubjectPublicKeyInfo",
                  PemEncoder);
  instance->Offer(OSSL_OP_DECODER, "provider=leafkeep,input=der,structure=PrivateKeyInfo",
                  ReferenceDecoder);
  instance->Offer(OSSL_OP_ENCODER, "provider=leafkeep,output=der,structure=PrivateKeyInfo",
                  DerReferenceEncoder);
  instance->Offer(OSSL_OP_ENCODER, "provider=leafkeep,output=pem,structure=PrivateKeyInfo",
                  PemReferenceEncoder);
  instance->Offer(OSSL_OP_ENCODER, "provider=leafkeep,output=text", TextEncoder);
  instance->algorithms[OSSL_OP_STORE] = {{"leafkeep", "provider=leafkeep", Store(), nullptr}};
  for (auto& [operation, list] : instance->algorithms) list.push_back({});
  for (auto& [operation, list] : instance->unshared) list.push_back({});
  return instance;
}

}  // namespace

std::string NameOf(const StandardType& type) {
  if (type.family == formats::kHss) return "id-alg-hss-lms-hashsig";
  if (const companions::Set* set = companions::SetNamed(type.set)) return set->key_type;
  return std::string(type.set.empty() ? type.family : type.set);
}

bool IsShared(const Core& core, const StandardType& type) {
  if (type.family == formats::kEcdsa || type.family == formats::kEd25519) return true;
  return (type.family == formats::kSlhDsa || type.family == formats::kMlDsa) &&
         core.IsAtLeast(3, 5);
}

}  // namespace leafkeep::provider

extern "C" int OSSL_provider_init(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* in,
                                  const OSSL_DISPATCH** out, void** provctx) {
  namespace provider = leafkeep::provider;
  provider::Provider* instance = provider::NewInstance(provider::Core(handle, in)).release();
  *provctx = instance;
  *out = provider::kFunctions;
  return instance != nullptr;
}
