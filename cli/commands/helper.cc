// leafkeep helper: makes the calls of the OpenSSL provider and the PKCS#11 module.
// client/plugin/frames.h has the protocol.

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "base/file.h"
#include "cli/commands/commands.h"
#include "cli/commands/label_option.h"
#include "client/errors.h"
#include "client/paging.h"
#include "client/plugin/frames.h"
#include "companions/ecdsa.h"
#include "core/verifier.h"
#include "formats/identifiers.h"
#include "formats/pki/signed_part.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

using Fields = std::vector<std::string>;

constexpr int kParentCheckMs = 1000;

// Both "sign" and "verify" have them in these places. Only the first has an id.
client::SignOptions OptionsIn(const Fields& request) {
  return {.request_id = request[1] == "sign" ? request[4] : "",
          .context = ToBytes(AsView(request[6])),
          .prehash = request[7],
          .fixed_width = request[5] == "fixed"};
}

// Thread-safe.
class Answerer {
 public:
  Answerer(absl::StatusOr<const Client*> client, const Registry& registry,
           absl::StatusOr<Labels> labels)
      : client_(std::move(client)), registry_(registry), labels_(std::move(labels)) {}

  absl::StatusOr<Fields> Answer(const Fields& request) const {
    const auto is = [&](std::string_view verb, size_t size) {
      return request.size() == size && request[0] == plugin::kProtocol && request[1] == verb;
    };
    if (is("verify", 9))
      return Verify(request[2], AsView(request[3]), ToBytes(AsView(request[4])), OptionsIn(request),
                    AsView(request[8]));
    RETURN_IF_ERROR(client_.status());
    if (is("list", 2)) return List();
    uint32_t version = 0;
    if (request.size() >= 4 && absl::SimpleAtoi(request[3], &version)) {
      const std::string& name = request[2];
      // The API's strings are UTF-8, and gRPC gives no reason when it refuses one that is not.
      if (!std::ranges::all_of(name, absl::ascii_isgraph)) {
        return Error(Reason::kBadRequest, "a key's name has only a-z, 0-9, '.', '_' and '-'.");
      }
      if (is("open", 4)) return Open(name, version);
      if (is("remaining", 4)) return Remaining(name, version);
      if (is("sign", 9)) return Sign(name, version, OptionsIn(request), AsView(request[8]));
    }
    return absl::UnimplementedError(
        "this leafkeep and the plug-in are of different releases. Install both from one package.");
  }

 private:
  absl::StatusOr<Fields> List() const {
    Fields names;
    v1::ListKeysRequest request;
    request.set_page_size(kMaxPageSize);
    RETURN_IF_ERROR(
        client::ForEachPage(**client_, &Client::ListKeys, request, [&](const auto& page) {
          for (const v1::Key& key : page.keys()) {
            const auto algorithm = registry_.Borrow(key.algorithm());
            if (algorithm.ok() && (*algorithm)->info().family->standard)
              names.push_back(key.name());
          }
          return absl::OkStatus();
        }));
    return names;
  }

  absl::StatusOr<Fields> Open(const std::string& name, uint32_t version) const {
    ASSIGN_OR_RETURN(const RemoteKey key, RemoteKey::Open(**client_, name, version));
    const Algorithm& algorithm = key.algorithm();
    const AlgorithmInfo& info = algorithm.info();
    RETURN_IF_ERROR(formats::StandardIdentifier(algorithm).status());
    const size_t prefix_size = formats::StandardSignature(algorithm, {}).size();
    return Fields{
        absl::StrCat(key.version()), info.name,
        std::string(info.family->name == formats::kLms ? formats::kHss : info.family->name),
        std::string(AsText(formats::StandardKey(algorithm, key.public_key()))),
        absl::StrCat(prefix_size + info.signature_size)};
  }

  absl::StatusOr<Fields> Remaining(const std::string& name, uint32_t version) const {
    v1::GetKeyRequest request;
    request.set_key(name);
    ASSIGN_OR_RETURN(const v1::GetKeyResponse response, (*client_)->GetKey(request));
    for (const v1::KeyVersion& one : response.key().versions()) {
      if (one.version() == version)
        return Fields{one.has_remaining() ? absl::StrCat(one.remaining()) : ""};
    }
    return Error(Reason::kKeyNotFound, "the key has no version ", version, ".");
  }

  absl::StatusOr<Fields> Sign(const std::string& name, uint32_t version,
                              client::SignOptions options, View message) const {
    ASSIGN_OR_RETURN(options.labels, labels_);
    // OpenSSL names no digest to a key that has none of its own, so only the message shows it.
    if (options.prehash.empty() && pki::HasWeakCmsDigest(message)) {
      return Error(Reason::kBadRequest, "this CMS signature would rest on a weak hash, such as ",
                   "SHA-1, and verifiers refuse that. Use -md sha256. Nothing was spent.");
    }
    ASSIGN_OR_RETURN(const RemoteKey key, RemoteKey::Open(**client_, name, version));
    ASSIGN_OR_RETURN(const client::Signature signature, key.Sign(message, options));
    return Fields{
        std::string(AsText(formats::StandardSignature(key.algorithm(), signature.bytes)))};
  }

  absl::StatusOr<Fields> Verify(const std::string& set, View key, Bytes signature,
                                const client::SignOptions& options, View message) const {
    ASSIGN_OR_RETURN(const Algorithm* algorithm, registry_.Find(set));
    if (options.fixed_width) {
      signature = companions::FromFixedWidth(algorithm->info(), signature).value_or(Bytes());
    }
    const Verdict verdict =
        Verifier(*algorithm, key, signature, {options.context, options.prehash}).Finish(message);
    if (!verdict.refusal.empty()) return Error(Reason::kBadRequest, verdict.refusal);
    return Fields{verdict.valid ? "valid" : ""};
  }

  const absl::StatusOr<const Client*> client_;
  const Registry& registry_;
  const absl::StatusOr<Labels> labels_;
};

// A certificate or a CMS signature holds its time, so the host's next run signs other bytes.
std::string ExplainToHost(const Session& session, const absl::Status& error) {
  const std::string id = ApprovalIdOf(error);
  if (id.empty()) return session.ExplainCause(error);
  return absl::StrCat(ReasonNameOf(error), ": approval request ", id,
                      " lacks approvals. Nothing was spent. ",
                      "Another run may sign other bytes, and so open another one. Have the ",
                      "program wait instead: set LEAFKEEP_WAIT_FOR_APPROVAL to enough seconds.");
}

void ServeCall(const Descriptor& socket, const Answerer& answerer, const Session& session) {
  const std::optional<Fields> request = plugin::ReceiveFrame(socket.get());
  if (!request) return;
  const absl::StatusOr<Fields> answer = answerer.Answer(*request);
  const std::string reason = answer.ok() ? "" : ReasonNameOf(answer.status());
  const std::string message = answer.ok() ? "" : ExplainToHost(session, answer.status());
  std::vector<std::string_view> reply = {reason, message};
  if (answer.ok()) reply.insert(reply.end(), answer->begin(), answer->end());
  plugin::SendFrame(socket.get(), reply);
}

// The host's own files must close when it closes them.
absl::Status CloseInheritedFiles() {
  ASSIGN_OR_RETURN(const std::vector<std::string> open_files, ListFolder("/proc/self/fd"));
  for (const std::string& name : open_files) {
    if (int number = 0; absl::SimpleAtoi(name, &number) && number > STDERR_FILENO) close(number);
  }
  return absl::OkStatus();
}

class HelperCommand : public Command {
 public:
  void Declare(Parser& parser) override { labels_.Declare(parser); }

  absl::StatusOr<Exit> Run(Session& session) override {
    int type = 0;
    socklen_t size = sizeof type;
    if (getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) != 0 ||
        type != SOCK_SEQPACKET) {
      return absl::InvalidArgumentError(
          "only the OpenSSL provider and the PKCS#11 module run this command.");
    }
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    CloseInheritedFiles().IgnoreError();  // Without /proc they only stay open for longer.
    const Answerer answerer(session.client(), session.registry(), labels_.Parse());

    // A child of the host may keep the socket open, but has a helper of its own.
    const pid_t parent = getppid();
    for (pollfd control = {.fd = STDIN_FILENO, .events = POLLIN}; getppid() == parent;) {
      if (poll(&control, 1, kParentCheckMs) <= 0) continue;
      Descriptor call(plugin::ReceiveSocket(STDIN_FILENO));
      if (!call.valid()) break;
      std::thread([&, call = std::move(call)] { ServeCall(call, answerer, session); }).detach();
    }
    std::_Exit(EXIT_SUCCESS);  // Nobody waits for the calls that are left.
  }

 private:
  LabelOption labels_;
};

}  // namespace

void EnterFolderOfHost() {
  const char* folder = std::getenv("PWD");  // NOLINT(concurrency-mt-unsafe): there is one thread.
  // A worker may have lost the right to it. Then no relative path may lead to another's files.
  if (folder != nullptr && chdir(folder) != 0) LK_CHECK(chdir("/") == 0);
}

void AddHelperCommand(Group& program) {
  program.AddCommand("helper", std::make_unique<HelperCommand>(),
                     "Serve the OpenSSL provider or the PKCS#11 module, which run this themselves",
                     {"leafkeep helper"});
}

}  // namespace leafkeep::cli
