// Mutual TLS: the server's credentials, and who a caller is.

#ifndef LEAFKEEP_SERVICE_ACCESS_TLS_H_
#define LEAFKEEP_SERVICE_ACCESS_TLS_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "core/status.h"

namespace grpc {
class AuthContext;
class ServerCredentials;
namespace experimental {
class InMemoryCertificateProvider;
}  // namespace experimental
}  // namespace grpc

namespace leafkeep {

class TlsCredentials {
 public:
  TlsCredentials();

  // Takes the contents of three PEM files, for connections from now on. Changes nothing unless all
  // are sound, the key is the certificate's, and the certificate has not expired.
  absl::Status Update(std::string_view certificate, std::string_view key,
                      std::string_view client_ca);

  // They follow each Update, and complete no handshake without a certificate from the client CA.
  std::shared_ptr<grpc::ServerCredentials> ForServer() const;

 private:
  std::shared_ptr<grpc::experimental::InMemoryCertificateProvider> provider_;
};

// The first URI name of the peer's certificate, else its first DNS name, else its common name.
absl::StatusOr<std::string> CallerOf(const grpc::AuthContext& peer);

// For each call: a connection, and a TLS session that is resumed, outlive the certificate that the
// handshake checked.
absl::Status CheckNotExpired(const grpc::AuthContext& peer, absl::Time now);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_TLS_H_
