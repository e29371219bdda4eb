#include "client/openssl/params.h"

#include <bit>
#include <cstring>

namespace leafkeep::provider {
namespace {

bool Fill(OSSL_PARAM& param, const void* data, size_t size) {
  param.return_size = size;
  if (param.data == nullptr) return true;  // It asks for the size.
  if (param.data_size < size) return false;
  std::memcpy(param.data, data, size);
  return true;
}

}  // namespace

const OSSL_PARAM* Find(const OSSL_PARAM* params, std::string_view name) {
  for (; params != nullptr && params->key != nullptr; ++params) {
    if (params->key == name) return params;
  }
  return nullptr;
}

std::optional<View> BytesIn(const OSSL_PARAM* params, std::string_view name) {
  const OSSL_PARAM* param = Find(params, name);
  if (param == nullptr || param->data_type != OSSL_PARAM_OCTET_STRING) return std::nullopt;
  return View(static_cast<const uint8_t*>(param->data),
              param->data == nullptr ? 0 : param->data_size);
}

std::optional<std::string_view> TextIn(const OSSL_PARAM* params, std::string_view name) {
  const OSSL_PARAM* param = Find(params, name);
  if (param == nullptr || param->data_type != OSSL_PARAM_UTF8_STRING || param->data == nullptr) {
    return std::nullopt;
  }
  const std::string_view text(static_cast<const char*>(param->data), param->data_size);
  return text.substr(0, text.find('\0'));
}

std::optional<int> IntegerIn(const OSSL_PARAM* params, std::string_view name) {
  const OSSL_PARAM* param = Find(params, name);
  if (param == nullptr || param->data_type != OSSL_PARAM_INTEGER || param->data_size != sizeof(int))
    return std::nullopt;
  return *static_cast<const int*>(param->data);
}

bool Answer(OSSL_PARAM* params, std::string_view name, size_t number) {
  static_assert(std::endian::native == std::endian::little);
  auto* param = const_cast<OSSL_PARAM*>(Find(params, name));
  if (param == nullptr) return true;
  return (param->data_type == OSSL_PARAM_INTEGER ||
          param->data_type == OSSL_PARAM_UNSIGNED_INTEGER) &&
         (param->data_size == sizeof(int) || param->data_size == sizeof number) &&
         Fill(*param, &number, param->data_size);
}

bool Answer(OSSL_PARAM* params, std::string_view name, View bytes) {
  auto* param = const_cast<OSSL_PARAM*>(Find(params, name));
  return param == nullptr ||
         (param->data_type == OSSL_PARAM_OCTET_STRING && Fill(*param, bytes.data(), bytes.size()));
}

bool AnswerText(OSSL_PARAM* params, std::string_view name, const char* literal) {
  auto* param = const_cast<OSSL_PARAM*>(Find(params, name));
  if (param == nullptr) return true;
  const size_t size = std::strlen(literal);
  if (param->data_type == OSSL_PARAM_UTF8_PTR && param->data != nullptr) {
    *static_cast<const char**>(param->data) = literal;
  } else if (param->data_type != OSSL_PARAM_UTF8_STRING || !Fill(*param, literal, size + 1)) {
    return false;
  }
  param->return_size = size;  // Without the final zero.
  return true;
}

}  // namespace leafkeep::provider
