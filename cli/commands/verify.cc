// leafkeep verify and leafkeep check-genuine

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "cli/commands/commands.h"
#include "cli/commands/envelope.h"
#include "cli/commands/key_text.h"
#include "cli/commands/message_options.h"
#include "cli/shell/console.h"
#include "client/remote_key.h"
#include "core/verifier.h"
#include "formats/cose.h"
#include "formats/pki/cms_reader.h"
#include "formats/signature.h"
#include "leafkeep/v1/signing_service.pb.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

constexpr std::string_view kOtherContent =
    "The CMS signature is of other content. Without -binary, `openssl cms` signs a copy whose "
    "lines end in CRLF.";

struct Candidate {
  uint32_t version;
  Bytes public_key;
};

// Tries all the keys in one pass over the message.
absl::StatusOr<v1::VerifyResponse> VerifyHere(const Algorithm& algorithm,
                                              const std::vector<Candidate>& candidates,
                                              const Message& message, View signature) {
  constexpr uint64_t kLongestForEd25519 = uint64_t{1} << 30;
  if (algorithm.info().family->name == formats::kEd25519 && message.size() > kLongestForEd25519) {
    return Error(Reason::kBadRequest,
                 "Ed25519 needs its message in memory, and that may have 1 GiB. ",
                 "If a digest was signed, add --digest.");
  }
  std::vector<Verifier> verifiers;
  verifiers.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    verifiers.emplace_back(algorithm, candidate.public_key, signature,
                           VerifyOptions{message.context, message.prehash});
  }
  const auto feed = [&](View piece) {
    for (Verifier& verifier : verifiers) verifier.Update(piece);
    return absl::OkStatus();
  };
  if (message.digest) {
    RETURN_IF_ERROR(feed(*message.digest));
  } else if (std::ranges::any_of(verifiers, &Verifier::may_be_valid)) {
    RETURN_IF_ERROR(message.file.Read("Verifying", feed));
  }

  v1::VerifyResponse response;
  for (size_t i = 0; i < verifiers.size() && !response.valid(); ++i) {
    const Verdict verdict = std::move(verifiers[i]).Finish();
    if (!verdict.refusal.empty()) return Error(Reason::kBadRequest, verdict.refusal);
    if (!verdict.valid) continue;
    response.set_valid(true);
    response.set_version(candidates[i].version);
    if (verdict.leaf) response.set_leaf(*verdict.leaf);
  }
  return response;
}

// Whether `copy`, if a signature file has one, is the message.
absl::StatusOr<bool> Matches(const Message& message, const std::optional<Bytes>& copy) {
  if (!copy || copy->size() != message.size()) return !copy;
  ASSIGN_OR_RETURN(const Bytes bytes, message.ReadAll());
  return bytes == *copy;
}

// Such a signature may well be good, so it must not be called not valid.
absl::Status CheckSupported(const formats::Identifier& used, const formats::KeyAndSignature& key) {
  const AlgorithmInfo& info = key.algorithm->info();
  if (!used.prehash.empty() || !key.prehash.empty()) {
    return Error(Reason::kBadRequest, "CMS with a pre-hash key is not supported, since RFC 9814 ",
                 "has only the pure mode. Nothing was checked.");
  }
  if (used.family == formats::kEcdsa && info.family->name == formats::kEcdsa &&
      used.set != info.name) {
    return Error(Reason::kBadRequest, "the CMS signature rests on ", formats::NameOfOid(used.oid),
                 ", which is not supported with a key of ", info.name, ". Nothing was checked.");
  }
  return absl::OkStatus();
}

// Enough of an overlong signature to be refused, and little enough to fit a call.
std::string_view Bounded(View signature, const Algorithm& algorithm) {
  return AsText(signature).substr(0, algorithm.info().signature_size + 1);
}

// What both commands take: a file, its signature and perhaps a key in the daemon.
class SignatureCommand : public Command {
 protected:
  // Returns the option --key.
  Option DeclareInputs(Parser& parser) {
    parser.Add("FILE", &path_, "What was signed, or a CMS or COSE signature that holds it")
        .Required();
    parser
        .Add("--signature", &signature_path_,
             "Raw, hex, base64, CMS or COSE. Default: FILE.sig, .p7s, .p7m or .cose")
        .Shown("SIGNATURE");
    Option key = parser.Add("--key", &key_name_, "A key in the daemon").Shown("NAME");
    parser.Add("--key-version", &version_, "Default: any version that is not destroyed");
    return key;
  }

  // Empty if none is named, and none lies beside the file.
  std::string SignaturePath() const {
    if (!signature_path_.empty() || path_ == "-") return signature_path_;
    for (const char* suffix : {".sig", ".p7s", ".p7m", ".cose"}) {
      std::error_code ignored;
      if (std::filesystem::exists(path_ + suffix, ignored)) return path_ + suffix;
    }
    return "";
  }

  absl::StatusOr<Bytes> ReadSignatureFile() const {
    const std::string path = SignaturePath();
    if (path.empty() && path_ == "-") {
      return absl::InvalidArgumentError("name the signature with --signature.");
    }
    return ReadFile(path.empty() ? path_ + ".sig" : path, "the signature", kMaxLargeFileSize);
  }

  // `request` is a VerifyRequest or a CheckGenuineRequest.
  absl::Status FillRequest(const Message& message, std::string_view signature,
                           auto& request) const {
    ASSIGN_OR_RETURN(const Bytes bytes, message.ReadAll());
    request.set_key(key_name_);
    request.set_version(version_);
    request.set_message(AsText(bytes));
    request.set_signature(signature);
    return absl::OkStatus();
  }

  std::string path_, signature_path_, key_name_;
  uint32_t version_ = 0;
  MessageOptions message_options_;
};

class VerifyCommand : public SignatureCommand {
 public:
  void Declare(Parser& parser) override {
    DeclareInputs(parser);
    parser.Add("--public-key", &public_key_path_, "Verify offline with this key or certificate")
        .Shown("FILE");
    parser.AddRivals("--key", "--public-key");
    parser.Add("--algorithm", &algorithm_name_, "Needed if the public key does not tell it")
        .Shown("NAME");
    message_options_.DeclareAll(parser);
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is only one thread yet.
    const char* const usual_key = std::getenv("LEAFKEEP_KEY");
    const bool offline = !public_key_path_.empty();
    if (offline && usual_key != nullptr && key_name_ == usual_key) key_name_.clear();
    if (offline != key_name_.empty()) {
      return absl::InvalidArgumentError(
          "give either --key, to ask the daemon, or --public-key, to verify offline.");
    }
    ASSIGN_OR_RETURN(Message message, message_options_.Open(path_));
    if (offline) {
      ASSIGN_OR_RETURN(key_file_, ReadFile(public_key_path_, "the public key"));
    }
    ASSIGN_OR_RETURN(const v1::VerifyResponse response, VerifyFiles(session, message));

    if (session.json()) {
      PrintJson(With(ToJson(response), message.ToJson()));
    } else if (response.valid()) {
      Print("Valid: ", message.Describe(), " was signed by ",
            offline ? public_key_path_ : absl::StrCat(key_name_, " version ", response.version()),
            response.has_leaf() ? absl::StrCat(", leaf ", response.leaf()) : "", ".");
    } else {
      Print("NOT VALID: this is not a signature of ", message.Describe(), " by ",
            offline ? public_key_path_ : key_name_, ".");
    }
    if (!response.valid() && !note_.empty()) Note(note_);
    return response.valid() ? Exit::kDone : Exit::kNotValid;
  }

 private:
  using Response = absl::StatusOr<v1::VerifyResponse>;

  Response NotValid(std::string note) {
    note_ = std::move(note);
    return v1::VerifyResponse();
  }

  Response VerifyFiles(Session& session, Message& message) {
    // With no signature beside it, the file may be one that holds its content.
    const bool alone = SignaturePath().empty() && message.file.size() <= kMaxLargeFileSize;
    ASSIGN_OR_RETURN(const Bytes file, alone ? message.file.ReadAll() : ReadSignatureFile());
    ASSIGN_OR_RETURN(const std::optional<pki::Cms> cms, pki::ReadCms(file));
    ASSIGN_OR_RETURN(const std::optional<formats::Cose> cose, formats::ReadCose(file));
    const std::optional<Bytes> none;
    const std::optional<Bytes>& content = cms ? cms->content : cose ? cose->payload : none;
    if (alone) {
      if (!content) return ReadSignatureFile().status();
      message.file = InputFile::Holding("the content of " + message.file.name(), *content);
    }
    if (!cms && !cose) return VerifyRaw(session, file, message);
    if (message_options_.any()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "a ", cms ? "CMS" : "COSE",
          " signature says how it was made. Leave out --digest, --prehash and --context."));
    }
    ASSIGN_OR_RETURN(const bool same, Matches(message, content));
    if (!same)
      return NotValid(std::string(cms ? kOtherContent : "The COSE signature holds other content."));
    return cms ? VerifyCms(session, *cms, message) : VerifyCose(session, *cose, message);
  }

  Response VerifyCose(Session& session, const formats::Cose& cose, Message& message) {
    ASSIGN_OR_RETURN(const auto key, Fit(session, {cose.signature}, 0));
    const std::optional<Bytes> signature = cose.SignatureFor(*key.algorithm);
    if (!signature) return NotValid("The COSE signature names another algorithm than the key's.");
    ASSIGN_OR_RETURN(const auto read, Fit(session, {*signature}, 0));
    ASSIGN_OR_RETURN(const Bytes payload, ReadEnveloped(message.file));
    return VerifyInstead(session, read, message, Concat({cose.Prefix(payload.size()), payload}));
  }

  // An envelope signs `signed_bytes`, if there are any, in the file's place.
  Response VerifyInstead(Session& session, const formats::KeyAndSignature& read, Message& message,
                         std::optional<Bytes> signed_bytes) {
    message.digest = std::move(signed_bytes);
    Response response = Verify(session, read, message);
    message.digest.reset();
    return response;
  }

  Response VerifyRaw(Session& session, View file, Message& message) {
    ASSIGN_OR_RETURN(formats::Signature signature, formats::DecodeSignature(file));
    ASSIGN_OR_RETURN(const formats::KeyAndSignature read,
                     Fit(session, std::move(signature), message.size()));
    message.FitTo(read.algorithm->info());
    if (!read.prehash.empty()) RETURN_IF_ERROR(message.RequirePrehash(read.prehash));
    ASSIGN_OR_RETURN(const bool same, Matches(message, read.signature.message));
    if (!same)
      return NotValid("The bytes that follow the signature in its file are not this message.");
    return Verify(session, read, message);
  }

  // One valid signer is enough.
  Response VerifyCms(Session& session, const pki::Cms& cms, Message& message) {
    note_ = cms.flaw;
    Response otherwise = v1::VerifyResponse();
    for (const pki::CmsSigner& signer : cms.signers) {
      Response response = VerifySigner(session, signer, message);
      if (response.ok() && response->valid()) return response;
      if (!response.ok()) otherwise = std::move(response);
    }
    return otherwise;
  }

  Response VerifySigner(Session& session, const pki::CmsSigner& signer, Message& message) {
    if (signer.attributes) {
      ASSIGN_OR_RETURN(const Bytes digest, message.file.Digest(signer.hash));
      if (digest != signer.digest) return NotValid(std::string(kOtherContent));
    }
    ASSIGN_OR_RETURN(const formats::KeyAndSignature read, Fit(session, {signer.signature}, 0));
    RETURN_IF_ERROR(CheckSupported(signer.algorithm, read));
    Response response = v1::VerifyResponse();
    if (signer.algorithm.Names(*read.algorithm)) {
      response = VerifyInstead(session, read, message, signer.attributes);
    }
    if (!signer.name.empty()) {
      note_ = absl::StrCat("The CMS signature names ", signer.name,
                           " as its signer. It needs that ", "signer's own key, and not its CA's.");
    }
    return response;
  }

  // The algorithm, and the signature in its form. Only a key file gives a public key.
  absl::StatusOr<formats::KeyAndSignature> Fit(Session& session, formats::Signature signature,
                                               uint64_t message_size) {
    if (key_file_) {
      return formats::FitToKeyFile(session.registry(), algorithm_name_, *key_file_,
                                   std::move(signature), message_size);
    }
    ASSIGN_OR_RETURN(key_, GetKey(session, key_name_));
    ASSIGN_OR_RETURN(const Algorithm* algorithm, session.registry().Find(key_.algorithm()));
    return formats::KeyAndSignature{
        algorithm, {}, formats::FitSignature(*algorithm, std::move(signature), message_size)};
  }

  Response Verify(Session& session, const formats::KeyAndSignature& read, const Message& message) {
    const Algorithm* algorithm = read.algorithm;
    const formats::Signature& signature = read.signature;
    note_ = signature.note;
    if (key_file_) return VerifyHere(*algorithm, {{0, read.public_key}}, message, signature.bytes);
    if (message.size() > kMaxMessageSize) {
      ASSIGN_OR_RETURN(const auto candidates, FetchPublicKeys(session, key_));
      return VerifyHere(*algorithm, candidates, message, signature.bytes);
    }
    v1::VerifyRequest request;
    RETURN_IF_ERROR(FillRequest(message, Bounded(signature.bytes, *algorithm), request));
    request.set_context(AsText(message.context));
    request.set_prehash(message.prehash);
    return session.Call(&Client::Verify, request);
  }

  // The versions that the daemon would try.
  absl::StatusOr<std::vector<Candidate>> FetchPublicKeys(Session& session,
                                                         const v1::Key& key) const {
    std::vector<uint32_t> versions;
    for (const v1::KeyVersion& version : key.versions()) {
      if (version.state() == v1::KEY_STATE_ENABLED || version.state() == v1::KEY_STATE_DISABLED) {
        versions.push_back(version.version());
      }
    }
    if (version_ != 0) versions = {version_};
    std::vector<Candidate> candidates;
    for (const uint32_t version : versions) {
      ASSIGN_OR_RETURN(const RemoteKey remote, session.OpenKey(key_name_, version));
      candidates.push_back({version, ToBytes(remote.public_key())});
    }
    return candidates;
  }

  std::string public_key_path_, algorithm_name_;
  std::optional<Bytes> key_file_;  // Offline.
  v1::Key key_;                    // Otherwise.
  std::string note_;               // What may be wrong with the files.
};

class CheckGenuineCommand : public SignatureCommand {
 public:
  void Declare(Parser& parser) override {
    DeclareInputs(parser).Required();
    message_options_.DeclareDigest(parser);
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Message message, message_options_.Open(path_));
    if (message.size() > kMaxMessageSize) {
      return Error(Reason::kBadRequest, "the daemon checks messages of at most 4 MiB, and ",
                   message.Describe(), " is larger.");
    }
    ASSIGN_OR_RETURN(Bytes signature, ReadSignatureFile());
    // An auditor may lack the right to read the key, and then has to bring a raw signature.
    if (const absl::StatusOr<v1::Key> key = GetKey(session, key_name_); key.ok()) {
      ASSIGN_OR_RETURN(const Algorithm* algorithm, session.registry().Find(key->algorithm()));
      ASSIGN_OR_RETURN(const auto decoded, formats::ReadSignature(*algorithm, signature));
      signature = ToBytes(AsView(Bounded(decoded.bytes, *algorithm)));
    } else if (!absl::IsPermissionDenied(key.status())) {
      return key.status();
    }
    v1::CheckGenuineRequest request;
    RETURN_IF_ERROR(FillRequest(message, AsText(signature), request));
    ASSIGN_OR_RETURN(const auto response, session.Call(&Client::CheckGenuine, request));

    if (session.json()) {
      Print(JsonText(response));
    } else if (!response.valid()) {
      Print("NOT VALID: this is not a signature of ", message.Describe(), " by ", key_name_, ".");
    } else if (response.genuine()) {
      Print("Genuine: ", key_name_, " version ", response.version(), " made this signature.");
    } else {
      Print("FORGED: the signature verifies, but ", key_name_, " version ", response.version(),
            " did not make it. Disable that version and stop trusting its public key.");
    }
    return response.valid() && response.genuine() ? Exit::kDone : Exit::kNotValid;
  }
};

}  // namespace

void AddVerifyCommands(Group& program) {
  program.AddCommand("verify", std::make_unique<VerifyCommand>(),
                     "Verify a signature, through the daemon or offline",
                     {"leafkeep verify --key firmware --signature image.bin.sig image.bin",
                      "leafkeep verify --public-key firmware.pem image.bin",
                      "leafkeep verify --public-key signer.pem --signature image.bin.p7s image.bin",
                      "leafkeep verify --algorithm K2SN-MSS_10 --public-key key.raw image.bin"});
  program.AddCommand("check-genuine", std::make_unique<CheckGenuineCommand>(),
                     "Tell a forged PRUNE-HORST signature from one that the key made",
                     {"leafkeep check-genuine --key boot --signature found.sig found.bin"});
}

}  // namespace leafkeep::cli
