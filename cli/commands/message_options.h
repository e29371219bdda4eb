// The options that turn a file into the bytes that are signed, alike for signing and verifying.

#ifndef LEAFKEEP_CLI_COMMANDS_MESSAGE_OPTIONS_H_
#define LEAFKEEP_CLI_COMMANDS_MESSAGE_OPTIONS_H_

#include <optional>
#include <string>

#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "cli/shell/session.h"

namespace leafkeep::cli {

// A file, and how it is presented to the scheme.
struct Message {
  InputFile file;
  Bytes context;
  std::string prehash;          // For the scheme's framing; empty with --digest.
  std::string hash;             // The function of --digest or --prehash.
  std::optional<Bytes> digest;  // With `hash`, the message in place of the file's own bytes.
  bool prehashed = false;       // The file holds that digest, and not what it is the digest of.

  // For a key that is tied to the pre-hash mode. Fails if the options say otherwise.
  absl::Status RequirePrehash(std::string_view function);

  // ECDSA always signs a digest, so for it --digest means what --prehash does.
  void FitTo(const AlgorithmInfo& info);

  uint64_t size() const { return digest ? digest->size() : file.size(); }
  absl::StatusOr<Bytes> ReadAll() const { return digest ? *digest : file.ReadAll(); }

  // Say which bytes are signed, since a signature of a digest is not one of the file.
  std::string Describe() const;
  Json ToJson() const;
};

class MessageOptions {
 public:
  void DeclareDigest(Parser& parser);
  void DeclareAll(Parser& parser);

  bool hashes() const { return !digest_.empty() || !prehash_.empty(); }
  bool any() const { return hashes() || prehashed_ || !context_.empty(); }

  absl::StatusOr<Message> Open(const std::string& path) const;

 private:
  std::string context_, prehash_, digest_;
  bool prehashed_ = false;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_MESSAGE_OPTIONS_H_
