#include "client/token.h"

#include <grpcpp/security/credentials.h>

#include <filesystem>
#include <utility>

#include "base/bearer_token.h"
#include "core/mutex.h"

namespace leafkeep::client {
namespace {

class TokenFile final : public grpc::MetadataCredentialsPlugin {
 public:
  TokenFile(std::string path, std::string token)
      : path_(std::move(path)), token_(std::move(token)) {}

  bool IsBlocking() const override { return false; }

  grpc::Status GetMetadata(grpc::string_ref /*service*/, grpc::string_ref /*method*/,
                           const grpc::AuthContext& /*channel*/,
                           std::multimap<std::string, std::string>* metadata) override {
    const MutexLock lock(mutex_);
    std::error_code ignored;
    // A pipe can be read only once.
    if (std::filesystem::is_regular_file(path_, ignored))
      token_ = ReadBearerToken(path_).value_or(token_);
    metadata->emplace("authorization", "Bearer " + token_);
    return grpc::Status::OK;
  }

 private:
  const std::string path_;
  Mutex mutex_;
  std::string token_ ABSL_GUARDED_BY(mutex_);
};

class TokenSource final : public grpc::MetadataCredentialsPlugin {
 public:
  explicit TokenSource(decltype(Options::token_source) source) : source_(std::move(source)) {}

  grpc::Status GetMetadata(grpc::string_ref /*service*/, grpc::string_ref /*method*/,
                           const grpc::AuthContext& /*channel*/,
                           std::multimap<std::string, std::string>* metadata) override {
    const absl::StatusOr<std::string> token = source_();
    if (!token.ok()) return {grpc::UNAVAILABLE, std::string(token.status().message())};
    metadata->emplace("authorization", "Bearer " + *token);
    return grpc::Status::OK;
  }

 private:
  const decltype(Options::token_source) source_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::CallCredentials>> TokenCredentials(const Options& options) {
  if (options.token_source != nullptr) {
    RETURN_IF_ERROR(options.token_source().status());
    return grpc::MetadataCredentialsFromPlugin(std::make_unique<TokenSource>(options.token_source));
  }
  const std::string& path = options.token_file;
  ASSIGN_OR_RETURN(std::string token, ReadBearerToken(path));
  return grpc::MetadataCredentialsFromPlugin(
      std::make_unique<TokenFile>(std::filesystem::absolute(path), std::move(token)));
}

}  // namespace leafkeep::client
