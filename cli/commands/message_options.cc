#include "cli/commands/message_options.h"

#include "cli/shell/console.h"
#include "companions/ecdsa.h"
#include "core/framing.h"
#include "formats/digest.h"

namespace leafkeep::cli {
namespace {

constexpr uint64_t kMaxDigestFileSize = 16384;  // With a path, in UTF-16.

}  // namespace

std::string Message::Describe() const {
  if (!digest) return absl::StrCat(file.name(), " (", FormatCount(file.size(), "byte"), ")");
  return absl::StrCat("the ", hash, prehash.empty() ? " digest" : " pre-hash",
                      prehashed ? " in " : " of ", file.name(), " (", ToHex(*digest), ")");
}

Json Message::ToJson() const {
  const char* const what = !digest ? "file" : prehash.empty() ? "digest" : "prehash";
  Json fields = {{"file", file.name()}, {"signed", what}};
  if (digest) fields.update({{"hash", hash}, {"digest_hex", ToHex(*digest)}});
  return fields;
}

absl::Status Message::RequirePrehash(std::string_view function) {
  if (prehash == function) return absl::OkStatus();
  if (!hash.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the public key's identifier ties it to the pre-hash mode with ", function,
                     ". Leave out ", prehash.empty() ? "--digest." : "--prehash."));
  }
  hash = prehash = function;
  ASSIGN_OR_RETURN(digest, file.Digest(hash));
  return absl::OkStatus();
}

void Message::FitTo(const AlgorithmInfo& info) {
  if (companions::IsEcdsa(info)) prehash = hash;
}

void MessageOptions::DeclareDigest(Parser& parser) {
  parser.Add("--digest", &digest_, "The message is this digest of the file, not the file")
      .Shown("HASH")
      .OneOf({"sha256", "sha384", "sha512"});
}

void MessageOptions::DeclareAll(Parser& parser) {
  DeclareDigest(parser);
  parser.Add("--context", &context_, "The context string of SLH-DSA or ML-DSA").Shown("HEX");
  parser.Add("--prehash", &prehash_, "The pre-hash mode of SLH-DSA, with SHA2-256 for example")
      .Shown("HASH");
  parser.AddRivals("--digest", "--prehash");
  parser.AddFlag("--prehashed", &prehashed_,
                 "FILE holds the ready digest of --prehash or --digest");
}

absl::StatusOr<Message> MessageOptions::Open(const std::string& path) const {
  if (!digest_.empty() && !prehash_.empty()) {
    return absl::InvalidArgumentError("--digest and --prehash both hash the file. Use one.");
  }
  if (prehashed_ && !hashes()) {
    return absl::InvalidArgumentError("--prehashed needs --prehash or --digest, to name the hash.");
  }
  const std::optional<Bytes> context = FromHex(context_);
  if (!context) {
    return absl::InvalidArgumentError("--context takes pairs of hex digits, such as 6677.");
  }
  std::string prehash;
  if (!prehash_.empty()) {
    ASSIGN_OR_RETURN(const Prehash* function, FindPrehash(prehash_));
    prehash = function->name;
  }
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path));
  Message message{std::move(file), *context, prehash, prehash.empty() ? digest_ : prehash};
  message.prehashed = prehashed_;
  if (prehashed_) {
    if (message.file.size() > kMaxDigestFileSize) {
      return absl::InvalidArgumentError(absl::StrCat(
          message.file.name(), " is too large to be a digest. To hash it, leave out --prehashed."));
    }
    ASSIGN_OR_RETURN(const Bytes text, message.file.ReadAll());
    ASSIGN_OR_RETURN(message.digest, formats::ReadDigest(message.hash, text,
                                                         "the digest in " + message.file.name()));
  } else if (hashes()) {
    ASSIGN_OR_RETURN(message.digest, message.file.Digest(message.hash));
  }
  return message;
}

}  // namespace leafkeep::cli
