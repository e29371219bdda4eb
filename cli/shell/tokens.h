// Tokens that a command prints, and when a token ends.

#ifndef LEAFKEEP_CLI_SHELL_TOKENS_H_
#define LEAFKEEP_CLI_SHELL_TOKENS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "core/mutex.h"
#include "core/status.h"

namespace leafkeep::cli {

// By the token's own word, which nothing here checks. Nothing if it is no JWT with "exp".
std::optional<absl::Time> ExpiryOf(std::string_view token);

// Thread-safe.
class TokenCommand {
 public:
  explicit TokenCommand(std::string command) : command_(std::move(command)) {}

  // Runs the command again once half of the last token's life is over. If it fails then, that token
  // serves for the rest of its life.
  absl::StatusOr<std::string> Token();

 private:
  absl::StatusOr<std::string> Run() const;

  const std::string command_;
  Mutex mutex_;
  std::string token_ ABSL_GUARDED_BY(mutex_);
  absl::Time renew_at_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_TOKENS_H_
