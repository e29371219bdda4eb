// leafkeep key create, import and rotate

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "base/hide_memory.h"
#include "cli/commands/commands.h"
#include "cli/commands/key_text.h"
#include "cli/commands/queue_watch.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "formats/last_signature.h"
#include "formats/private_key.h"

namespace leafkeep::cli {
namespace {

constexpr double kNoticeableSeconds = 5;
constexpr double kSecondsToConfirm = 3600;
constexpr std::chrono::milliseconds kFirstPoll(10), kSlowestPoll(200);

// An absent setting is the same as zero or false.
auto ValuesOf(const v1::KeySettings& it) {
  return std::tuple(it.max_signatures(), it.reserve(), it.successor_at(), it.auto_promote(),
                    it.exportable(), it.anchored());
}

// A command that has the daemon generate a key version.
class GenerationCommand : public Command {
 protected:
  void DeclareNameAndWait(Parser& parser) {
    parser.Add("NAME", &name_, "The key's name: a-z, 0-9, '.', '_' and '-'").Required();
    parser.AddFlag("--no-wait", &no_wait_, "Return while the daemon is still generating");
    parser.Add("--request-id", &request_id_, "A repeat with this id makes nothing new").Shown("ID");
  }

  // Has the daemon check the request, and tells the user if generation will take long.
  absl::Status Announce(Session& session, v1::CreateKeyRequest request) const {
    request.set_validate_only(true);
    const auto response = session.Call(&Client::CreateKey, request);
    // The call itself will tell whether it was this request that made the key.
    if (ReasonOf(response.status()) == Reason::kKeyExists && !request_id_.empty())
      return absl::OkStatus();
    RETURN_IF_ERROR(response.status());
    const double seconds = response->estimated_seconds();
    if (seconds < kNoticeableSeconds) return absl::OkStatus();
    const std::string notice = absl::StrCat("The daemon will need about ", FormatSeconds(seconds),
                                            " to generate this ", request.algorithm(), " key.");
    if (seconds > kSecondsToConfirm) RETURN_IF_ERROR(session.Confirm(notice));
    Note(notice, no_wait_ ? "" : " It goes on if you interrupt this command.");
    return absl::OkStatus();
  }

  // Returns the key once `version` is generated, or at once with --no-wait.
  absl::StatusOr<v1::Key> Await(Session& session, v1::Key key, uint32_t version) const {
    std::optional<ProgressBar> bar;
    QueueWatch queue;
    for (auto pause = kFirstPoll;; pause = std::min(pause * 3 / 2, kSlowestPoll)) {
      ASSIGN_OR_RETURN(const v1::KeyVersion now, FindVersion(key, version));
      if (now.state() == v1::KEY_STATE_GENERATION_FAILED) {
        return absl::FailedPreconditionError(
            absl::StrCat("generating ", NameOf(now), " failed: ", now.failure()));
      }
      if (now.state() == v1::KEY_STATE_DESTROYED) {
        return Error(Reason::kKeyDestroyed, NameOf(now), " was destroyed before it was ready.");
      }
      if (no_wait_ || now.state() != v1::KEY_STATE_PENDING_GENERATION) return key;
      if (now.generation_queued()) {
        bar.reset();
      } else {
        (bar ? *bar : bar.emplace("Generating")).Set(now.generation_progress());
      }
      if (queue.IsTimeToTell(now.generation_queued(), QueueWatch::Clock::now())) {
        Note(NameOf(now),
             " is queued behind other keys. It goes on if you interrupt this command.");
      }
      std::this_thread::sleep_for(pause);
      ASSIGN_OR_RETURN(key, GetKey(session, name_));
    }
  }

  static void PrintOutcome(std::string_view done, const v1::KeyVersion& version) {
    if (version.state() == v1::KEY_STATE_PENDING_GENERATION) {
      Print("Generating ", NameOf(version), ". Follow it with `leafkeep key show ", version.key(),
            "`.");
    } else {
      Print(done, " ", NameOf(version), ": ", version.algorithm(), ", ", RemainingOf(version), ".");
    }
  }

  // Waits for the only version of a new key, prints the result and returns that version.
  absl::StatusOr<v1::KeyVersion> Finish(Session& session, const v1::Key& pending,
                                        std::string_view done) const {
    ASSIGN_OR_RETURN(const v1::Key key, Await(session, pending, 0));
    ASSIGN_OR_RETURN(v1::KeyVersion version, FindVersion(key, 0));
    session.json() ? Print(JsonText(key)) : PrintOutcome(done, version);
    if (const std::string notice = ResearchNotice(session, key.algorithm()); !notice.empty()) {
      Note(notice, " See `leafkeep algorithms`.");
    }
    if (!key.settings().exportable()) {
      Note(
          "Without --exportable, this key can never have a recovery site. If verifiers are to "
          "have ",
          "it burned in, make one with that option.");
    }
    return version;
  }

  v1::CreateKeyRequest CreateRequest(const std::string& algorithm) const {
    v1::CreateKeyRequest request;
    request.set_key(name_);
    request.set_request_id(request_id_);
    request.set_algorithm(algorithm);
    *request.mutable_settings() = settings_.ToProto();
    return request;
  }

  std::string name_, algorithm_, request_id_;
  SettingsOptions settings_;
  bool no_wait_ = false;
};

class CreateCommand : public GenerationCommand {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--algorithm", &algorithm_, "See `leafkeep algorithms`").Shown("NAME").Required();
    settings_.Declare(parser);
    parser.AddFlag("--if-missing", &if_missing_,
                   "Succeed, and change nothing, if the key exists with this algorithm");
    DeclareNameAndWait(parser);
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    const absl::Status created = Create(session);
    const bool exists = ReasonOf(created) == Reason::kKeyExists;
    RETURN_IF_ERROR(exists && if_missing_ ? AcceptExisting(session) : created);
    return Exit::kDone;
  }

 private:
  absl::Status Create(Session& session) const {
    const v1::CreateKeyRequest request = CreateRequest(algorithm_);
    RETURN_IF_ERROR(Announce(session, request));
    ASSIGN_OR_RETURN(const auto response, session.Call(&Client::CreateKey, request));
    return Finish(session, response.key(), "Created").status();
  }

  absl::Status AcceptExisting(Session& session) const {
    ASSIGN_OR_RETURN(v1::Key key, GetKey(session, name_));
    ASSIGN_OR_RETURN(const Algorithm* wanted, session.registry().Find(algorithm_));
    if (key.algorithm() != wanted->info().name) {
      return Error(Reason::kKeyExists, name_, " exists with the algorithm ", key.algorithm(),
                   ", not ", wanted->info().name, ". Choose another name.");
    }
    ASSIGN_OR_RETURN(const v1::KeyVersion primary, FindVersion(key, 0));
    if (primary.state() == v1::KEY_STATE_PENDING_GENERATION) {
      ASSIGN_OR_RETURN(key, Await(session, key, 0));
    }
    v1::KeySettings declared = key.settings();
    declared.MergeFrom(settings_.ToProto());
    if (ValuesOf(declared) != ValuesOf(key.settings()))
      Note("Its settings differ, and stay as they are. See `leafkeep key show ", name_, "`.");
    session.json() ? Print(JsonText(key)) : Print(name_, " exists already: ", key.algorithm(), ".");
    return absl::OkStatus();
  }

  bool if_missing_ = false;
};

class ImportCommand : public GenerationCommand {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--in", &path_, "The private key").Shown("FILE").Required();
    parser
        .Add("--format", &format_,
             "What wrote that file. Default: what --public-key or the file shows")
        .Shown("FORMAT")
        .OneOf({formats::kPrivateKeyFormats.begin(), formats::kPrivateKeyFormats.end()});
    parser.Add("--algorithm", &algorithm_, "Needed if the file does not tell it").Shown("NAME");
    parser.Add("--next-leaf", &given_next_leaf_,
               "The first leaf that has never signed; 0 if none has. A stateless key needs none");
    parser.Add("--public-key", &public_key_path_, "Fail unless the secret yields this key")
        .Shown("FILE");
    parser
        .Add("--last-signature", &last_signature_path_,
             "The old signer's last signature, or wolfBoot image. Lets a part-used XMSS^MT or HSS "
             "key go on within "
             "its current subtree")
        .Shown("FILE");
    settings_.Declare(parser);
    DeclareNameAndWait(parser);
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(HideMemory());
    ASSIGN_OR_RETURN(const Secret file, ReadSecretFile(path_, "the private key", kMaxSmallFileSize,
                                                       Dash::kStandardInput));
    std::optional<Bytes> public_key;
    if (!public_key_path_.empty()) {
      ASSIGN_OR_RETURN(public_key, ReadFile(public_key_path_, "the public key"));
    }
    ASSIGN_OR_RETURN(
        const formats::PrivateKey key,
        formats::ReadPrivateKey(session.registry(), format_, algorithm_, file.view(), public_key));
    const bool stateless = key.algorithm->info().family->usage == Usage::kStateless;
    if (!stateless && !given_next_leaf_) {
      return absl::InvalidArgumentError(
          "--next-leaf is required: the first leaf that has never signed, or 0 if none has.");
    }
    next_leaf_ = given_next_leaf_.value_or(0);
    RETURN_IF_ERROR(formats::CheckNextLeaf(key, next_leaf_));
    ASSIGN_OR_RETURN(v1::ImportKeyRequest request, PublicPartOfRequest(key));
    RETURN_IF_ERROR(Announce(session, CreateRequest(request.algorithm())));
    if (request.public_key().empty()) {
      RETURN_IF_ERROR(session.Confirm(
          "Without --public-key, nothing shows that this is the right secret and algorithm."));
    }

    request.set_secret(AsText(key.secret.view()));
    const absl::Cleanup wipe = [&secret = *request.mutable_secret()] {
      Wipe({reinterpret_cast<uint8_t*>(secret.data()), secret.size()});
    };
    ASSIGN_OR_RETURN(const auto response, session.Call(&Client::ImportKey, request));
    if (!stateless) {
      Note("Warning: the old copy of this key must never sign again, nor any backup of it. Two ",
           "signers would use the same leaves, and that lets others forge.");
    }
    ASSIGN_OR_RETURN(const v1::KeyVersion version, Finish(session, response.key(), "Imported"));
    if (version.unconfirmed()) Note(version.failure());
    if (!key.prehash.empty()) {
      Note("The file's identifier ties the key to the pre-hash mode, so sign with --prehash ",
           key.prehash, ".");
    }
    if (version.next_leaf() > next_leaf_) {
      Note("It starts at leaf ", version.next_leaf(), ", not ", next_leaf_,
           ", because the leaves between are not known to be safe.");
    }
    if (key.leaf_limit && !request.settings().has_max_signatures() &&
        version.capacity() < *key.leaf_limit) {
      Note("It ends before leaf ", version.capacity(), ", not ", *key.leaf_limit,
           ", because the leaves between are not known to be safe.");
    }
    return Exit::kDone;
  }

 private:
  absl::StatusOr<v1::ImportKeyRequest> PublicPartOfRequest(const formats::PrivateKey& key) const {
    v1::ImportKeyRequest request;
    request.set_key(name_);
    request.set_request_id(request_id_);
    request.set_algorithm(key.algorithm->info().name);
    *request.mutable_settings() = settings_.ToProto();
    request.set_next_leaf(std::max(next_leaf_, key.first_fresh_leaf.value_or(0)));
    request.set_levels_known(key.names_its_algorithm);
    if (key.leaf_limit) request.set_leaf_limit(*key.leaf_limit);
    request.set_public_key(AsText(key.public_key));
    if (!last_signature_path_.empty()) {
      RETURN_IF_ERROR(AddLastSignature(key, request));
    }
    return request;
  }

  absl::Status AddLastSignature(const formats::PrivateKey& key,
                                v1::ImportKeyRequest& request) const {
    ASSIGN_OR_RETURN(const Bytes file,
                     ReadFile(last_signature_path_, "the last signature", kMaxLargeFileSize));
    if (file.empty()) return Error(Reason::kBadRequest, last_signature_path_, " is empty.");
    ASSIGN_OR_RETURN(
        const Bytes signature,
        formats::ReadLastSignature(*key.algorithm, AsView(request.public_key()), file));
    if (!key.first_fresh_leaf) {
      request.set_last_signature(AsText(signature));
      return absl::OkStatus();
    }
    // Nobody can make this signer's lower trees again, so the signature is only a lower bound.
    const uint64_t leaf = key.algorithm->LeafOf(signature).value();
    if (leaf < request.next_leaf()) return absl::OkStatus();
    return Error(Reason::kBadRequest, "the last signature used leaf ", leaf,
                 ", so --next-leaf must be above that.");
  }

  std::string path_, format_, public_key_path_, last_signature_path_;
  std::optional<uint64_t> given_next_leaf_;
  uint64_t next_leaf_ = 0;
};

class RotateCommand : public GenerationCommand {
 public:
  void Declare(Parser& parser) override { DeclareNameAndWait(parser); }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::CreateKeyVersionRequest request;
    request.set_key(name_);
    request.set_request_id(request_id_);
    ASSIGN_OR_RETURN(const auto response, session.Call(&Client::CreateKeyVersion, request));
    const uint32_t number = response.key_version().version();
    ASSIGN_OR_RETURN(v1::Key key, GetKey(session, name_));
    ASSIGN_OR_RETURN(key, Await(session, key, number));
    ASSIGN_OR_RETURN(const v1::KeyVersion version, FindVersion(key, number));
    session.json() ? Print(JsonText(version)) : PrintOutcome("Created", version);
    if (!version.primary()) {
      Note("Version ", key.primary_version(), " stays primary until `leafkeep key promote ", name_,
           "`. Give verifiers the new public key first.");
    }
    return Exit::kDone;
  }
};

}  // namespace

void AddKeyGenerationCommands(Group& key) {
  key.AddCommand("create", std::make_unique<CreateCommand>(), "Generate a key in the daemon",
                 {"leafkeep key create firmware --algorithm XMSS-SHA2_10_256",
                  "leafkeep key create api --algorithm XMSS-SHA2_16_256 --successor-at 80"});
  key.AddCommand("import", std::make_unique<ImportCommand>(),
                 "Move a key in from another signer, which must then never sign again",
                 {"leafkeep key import old --format botan --in key.pem --next-leaf 120",
                  "leafkeep key import old --format seed --algorithm XMSS-SHA2_10_256 \\",
                  "    --in seed.bin --public-key old.pem --next-leaf 0"});
  key.AddCommand("rotate", std::make_unique<RotateCommand>(),
                 "Generate the next version, without making it primary",
                 {"leafkeep key rotate firmware"});
}

}  // namespace leafkeep::cli
