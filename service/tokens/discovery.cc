#include "service/tokens/discovery.h"

#include <curl/curl.h>
#include <openssl/ssl.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/strings/strip.h"
#include "base/armor.h"
#include "base/bearer_token.h"
#include "base/file.h"
#include "nlohmann/json.hpp"
#include "service/access/json.h"

namespace leafkeep {
namespace {

constexpr size_t kMaxReplySize = 1 << 20;
constexpr int64_t kTimeoutSeconds = 5;

size_t Append(char* data, size_t /*one*/, size_t size, Bytes* reply) {
  if (reply->size() + size > kMaxReplySize) return CURL_WRITEFUNC_ERROR;
  reply->insert(reply->end(), data, data + size);
  return size;
}

int IsStopped(const std::stop_token* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return stop->stop_requested() ? 1 : 0;
}

// Those of SSL_CERT_FILE and SSL_CERT_DIR, or else of the system's file and folder.
CURLcode TrustOpenSslsCas(CURL* /*curl*/, void* context, void* /*unused*/) {
  SSL_CTX_set_default_verify_paths(static_cast<SSL_CTX*>(context));
  return CURLE_OK;
}

absl::Status ChooseCas(CURL* curl, const std::string& path) {
  for (const CURLoption built_in : {CURLOPT_CAINFO, CURLOPT_CAPATH})
    curl_easy_setopt(curl, built_in, static_cast<const char*>(nullptr));
  std::error_code ignored;
  if (path.empty()) {
    curl_easy_setopt(curl, CURLOPT_SSL_CTX_FUNCTION, &TrustOpenSslsCas);
  } else if (std::filesystem::is_directory(path, ignored)) {
    curl_easy_setopt(curl, CURLOPT_CAPATH, path.c_str());
  } else {
    ASSIGN_OR_RETURN(const Bytes file, ReadWholeFile(path));
    ASSIGN_OR_RETURN(Secret pem, DecodeText(file, "the ca_file " + path));
    curl_blob blob{pem.out().data(), pem.size(), CURL_BLOB_COPY};
    if (pem.size() == 0) return absl::InvalidArgumentError(absl::StrCat(path, " is empty."));
    curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
  }
  return absl::OkStatus();
}

// HTTPS alone, and no redirects.
absl::StatusOr<Bytes> Get(const std::string& url, const Issuer& issuer,
                          const std::stop_token& stop) {
  std::array<char, CURL_ERROR_SIZE> why = {};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  LK_CHECK(curl != nullptr);
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  Bytes reply;
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "https");
  RETURN_IF_ERROR(ChooseCas(curl.get(), issuer.ca_file));
  set(CURLOPT_TIMEOUT, kTimeoutSeconds);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_QUICK_EXIT, 1L);  // Or it would wait out a lookup of the host's name.
  set(CURLOPT_ERRORBUFFER, why.data());
  set(CURLOPT_WRITEFUNCTION, &Append);
  set(CURLOPT_WRITEDATA, &reply);
  set(CURLOPT_XFERINFOFUNCTION, &IsStopped);
  set(CURLOPT_XFERINFODATA, &stop);
  set(CURLOPT_NOPROGRESS, 0L);
  if (!issuer.token_file.empty()) {
    ASSIGN_OR_RETURN(const std::string token, ReadBearerToken(issuer.token_file));
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }

  const CURLcode outcome = curl_easy_perform(curl.get());
  int64_t status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (outcome == CURLE_OK && status == 200) return reply;
  return absl::UnavailableError(absl::StrCat(
      "cannot fetch ", url, ": ",
      outcome == CURLE_OK            ? absl::StrCat("the HTTP status is ", status)
      : outcome == CURLE_WRITE_ERROR ? "it is longer than 1 MiB"
                                     : why.data(),
      R"(. Check the issuer's "ca_file" and "token_file", or give it a "jwks_file".)"));
}

}  // namespace

absl::StatusOr<Bytes> DiscoverKeys(const Issuer& issuer, const std::stop_token& stop) {
  const std::string url =
      absl::StrCat(absl::StripSuffix(issuer.url, "/"), "/.well-known/openid-configuration");
  ASSIGN_OR_RETURN(const Bytes reply, Get(url, issuer, stop));
  nlohmann::json document = ParseJson(AsText(reply), url).value_or(nullptr);
  if (!document.is_object() || document["issuer"] != issuer.url ||
      !document["jwks_uri"].is_string()) {
    return absl::InvalidArgumentError(absl::StrCat(
        url, R"( must be JSON with a "jwks_uri", and with exactly the "issuer" of the policy.)"));
  }
  return Get(document["jwks_uri"], issuer, stop);
}

}  // namespace leafkeep
