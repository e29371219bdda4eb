// Calls on the HTTP port, made by curl.

#ifndef LEAFKEEP_TESTS_ACCESS_CURL_H_
#define LEAFKEEP_TESTS_ACCESS_CURL_H_

#include <string>

#include "tests/cli/fixture.h"
#include "tests/harness/client.h"

namespace leafkeep::harness {

inline constexpr const char* kHttpListen = "--http-listen=127.0.0.1:0";
inline constexpr const char* kSignPath = "/leafkeep.v1.SigningService/Sign";

struct Post {
  std::string path = kSignPath;
  std::string body;
  std::string type = "application/json";
  Strings flags;  // More of curl's.
};

// Has no headers.
inline HttpReply Curl(const Daemon& daemon, const ClientOptions& caller, const Post& post) {
  Strings line = {
      "curl",
      "--silent",
      "--write-out",
      "%{stderr}%{http_code}",
      "--data-binary",
      "@-",
      "--header",
      "Content-Type: " + post.type,
      absl::StrCat(caller.ca.empty() ? "http://" : "https://", daemon.http_address(), post.path)};
  if (!caller.ca.empty()) line = Join(line, {"--cacert", caller.ca});
  if (!caller.cert.empty()) line = Join(line, {"--cert", caller.cert, "--key", caller.cert_key});
  if (!caller.token.empty()) line = Join(line, {"--oauth2-bearer", caller.token});
  const Outcome outcome = RunProgram(Join(line, post.flags), {.input = post.body});
  return {.status = std::stoi(outcome.err), .body = outcome.out};
}

inline std::string Gzip(const std::string& bytes) {
  return MustRun({"gzip", "--fast"}, {.input = bytes});
}

// "200", or such as "403 NOT_ALLOWED".
inline std::string Verdict(const HttpReply& reply) {
  const bool has_reason = reply.status != 0 && reply.status != 200;
  return absl::StrCat(reply.status,
                      has_reason ? " " + Field(reply.body, "/details/0/debug/reason") : "");
}

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_ACCESS_CURL_H_
