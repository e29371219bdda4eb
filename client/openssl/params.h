// OSSL_PARAM arrays. OpenSSL's own functions for them are in libcrypto, which is not linked.

#ifndef LEAFKEEP_CLIENT_OPENSSL_PARAMS_H_
#define LEAFKEEP_CLIENT_OPENSSL_PARAMS_H_

#include <openssl/core.h>

#include <optional>
#include <string_view>

#include "core/bytes.h"

namespace leafkeep::provider {

// For a list of what can be read or set, or with `data` for a value to hand over.
constexpr OSSL_PARAM Param(const char* name, unsigned type, const void* data = nullptr,
                           size_t size = 0) {
  return {name, type, const_cast<void*>(data), size, static_cast<size_t>(-1)};
}
inline constexpr OSSL_PARAM kEndOfParams = {};

// `params` may be null in all of these.
const OSSL_PARAM* Find(const OSSL_PARAM* params, std::string_view name);
// Nothing if it is absent, or of another type.
std::optional<View> BytesIn(const OSSL_PARAM* params, std::string_view name);
std::optional<std::string_view> TextIn(const OSSL_PARAM* params, std::string_view name);
std::optional<int> IntegerIn(const OSSL_PARAM* params, std::string_view name);

// Each fills the parameter if it is asked for. False if it is of another type, or too small.
bool Answer(OSSL_PARAM* params, std::string_view name, size_t number);
bool Answer(OSSL_PARAM* params, std::string_view name, View bytes);
bool AnswerText(OSSL_PARAM* params, std::string_view name, const char* literal);

}  // namespace leafkeep::provider

#endif  // LEAFKEEP_CLIENT_OPENSSL_PARAMS_H_
