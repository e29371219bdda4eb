// What OpenSSL's core does for a provider (provider-base(7)).

#ifndef LEAFKEEP_CLIENT_OPENSSL_CORE_H_
#define LEAFKEEP_CLIENT_OPENSSL_CORE_H_

#include <openssl/core.h>
#include <openssl/core_dispatch.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.h"

namespace leafkeep::provider {

class Core {
 public:
  Core(const OSSL_CORE_HANDLE* handle, const OSSL_DISPATCH* functions);

  // A line of this provider's section in openssl.cnf.
  std::optional<std::string> Setting(const char* name) const;

  // Of the OpenSSL that has loaded the provider.
  bool IsAtLeast(int major, int minor) const;
  // Whether one of OpenSSL's own providers of keys is active already. Ask only while starting.
  bool HasOwnProvider() const;

  // Teaches OpenSSL an identifier, as that of both a key and its signatures, with no digest.
  bool AddIdentifier(const std::string& oid, const std::string& short_name,
                     const std::string& long_name) const;

  // Adds to this thread's error queue. Returns 0, which is how a provider's functions fail.
  int Fail(const std::string& message) const;
  static const OSSL_ITEM* ReasonStrings();

  // Reads up to `limit` bytes.
  Bytes Read(OSSL_CORE_BIO* bio, size_t limit) const;
  bool Write(OSSL_CORE_BIO* bio, View bytes) const;

 private:
  void SetError(const char* format, ...) const;

  const OSSL_CORE_HANDLE* handle_;
  OSSL_FUNC_core_get_params_fn* get_params_;
  OSSL_FUNC_core_obj_create_fn* create_object_;
  OSSL_FUNC_core_obj_add_sigid_fn* add_signature_id_;
  OSSL_FUNC_core_new_error_fn* new_error_;
  OSSL_FUNC_core_vset_error_fn* set_error_;
  OSSL_FUNC_provider_register_child_cb_fn* watch_providers_;
  OSSL_FUNC_provider_deregister_child_cb_fn* stop_watching_;
  OSSL_FUNC_provider_name_fn* name_of_;
  OSSL_FUNC_BIO_read_ex_fn* read_;
  OSSL_FUNC_BIO_write_ex_fn* write_;
};

}  // namespace leafkeep::provider

#endif  // LEAFKEEP_CLIENT_OPENSSL_CORE_H_
