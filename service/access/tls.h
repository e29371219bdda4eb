// The TLS of both ports: the server's credentials, and whom a certificate names.

#ifndef LEAFKEEP_SERVICE_ACCESS_TLS_H_
#define LEAFKEEP_SERVICE_ACCESS_TLS_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "base/certificate.h"
#include "core/status.h"
#include "service/access/caller.h"

struct ssl_ctx_st;
struct ssl_st;

namespace grpc {
class ServerCredentials;
namespace experimental {
class InMemoryCertificateProvider;
}  // namespace experimental
}  // namespace grpc

namespace leafkeep {

// What a handshake asks of the client. A certificate that is shown must be from the client CA.
enum class ClientCertificate : uint8_t { kRequired, kOptional, kNotAsked };

// The certificates that are in force. Both lists are empty in plaintext.
struct TlsLives {
  // Why no caller could connect at that time, if none could.
  absl::Status Check(absl::Time now) const;

  std::vector<CertificateLife> chain;
  std::vector<CertificateLife> client_cas;
  bool needs_client_ca = false;
};

class TlsCredentials {
 public:
  explicit TlsCredentials(ClientCertificate asked);

  // Takes the contents of three PEM files, for connections from now on. Changes nothing unless all
  // are sound, the key is the certificate's, and the certificate has not expired. With kNotAsked,
  // it ignores `client_ca`.
  absl::Status Update(std::string_view certificate, std::string_view key,
                      std::string_view client_ca);

  // These follow each Update.
  std::shared_ptr<grpc::ServerCredentials> ForGrpc() const;
  // For the HTTP port, by the latest Update. The caller frees it.
  ssl_st* NewConnection() const;
  std::shared_ptr<const TlsLives> lives() const { return lives_; }

 private:
  const ClientCertificate asked_;
  std::shared_ptr<grpc::experimental::InMemoryCertificateProvider> provider_;
  std::atomic<std::shared_ptr<ssl_ctx_st>> current_;  // Holds the chain, its key and the CAs.
  std::atomic<std::shared_ptr<const TlsLives>> lives_;
};

// The peer's certificate in PEM, or nothing.
std::string PeerCertificateOf(const ssl_st* connection);

// The certificate's first URI name, else its first DNS name, else its common name. It fails once
// the certificate has expired: a connection, and a TLS session that is resumed, outlive what the
// handshake checked.
absl::StatusOr<Caller> CallerOf(std::string_view pem, absl::Time now);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_TLS_H_
