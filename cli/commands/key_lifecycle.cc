// leafkeep key update, advance, promote, disable, enable and destroy

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

std::string EffectOfLimit(const v1::Key& key, uint64_t limit) {
  std::string text;
  for (const v1::KeyVersion& version : key.versions()) {
    if (version.state() != v1::KEY_STATE_ENABLED || version.next_leaf() == 0) continue;
    absl::StrAppend(&text, " Version ", version.version(), " would have ",
                    FormatNumber(limit - std::min(limit, version.next_leaf())), " left.");
  }
  return text;
}

class UpdateCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("NAME", &name_, "The key").Required();
    settings_.Declare(parser);
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::UpdateKeyRequest request;
    request.set_key(name_);
    const v1::KeySettings& settings = *request.mutable_settings() = settings_.ToProto();
    if (settings.ByteSizeLong() == 0) {
      return absl::InvalidArgumentError("name a setting. See `leafkeep key update --help`.");
    }
    if (settings.has_max_signatures()) {
      ASSIGN_OR_RETURN(const v1::Key key, GetKey(session, name_));
      const uint64_t limit = key.settings().max_signatures();
      if (limit == 0 || settings.max_signatures() < limit) {
        RETURN_IF_ERROR(session.Confirm(absl::StrCat(
            "This limits each version of ", name_, " to ",
            FormatCount(settings.max_signatures(), "signature"), ", and a limit can never rise.",
            EffectOfLimit(key, settings.max_signatures()))));
      }
    }
    ASSIGN_OR_RETURN(const auto response, session.Call(&Client::UpdateKey, request));
    session.json() ? Print(JsonText(response.key())) : PrintKey(session, response.key());
    return Exit::kDone;
  }

 private:
  std::string name_;
  SettingsOptions settings_;
};

// A command that changes one version of a key.
template <typename Request, auto kMethod>
class VersionCommand : public Command {
 public:
  explicit VersionCommand(std::string done, std::string default_version = "primary")
      : done_(std::move(done)), default_version_(std::move(default_version)) {}

  void Declare(Parser& parser) override {
    parser.Add("NAME", &name_, "The key").Required();
    parser.Add("--key-version", &version_, "Default: the " + default_version_ + " version");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    Request request;
    request.set_key(name_);
    request.set_version(version_);
    RETURN_IF_ERROR(Complete(session, request));
    ASSIGN_OR_RETURN(const auto response, session.Call(kMethod, request));
    const v1::KeyVersion& version = response.key_version();
    if (session.json()) {
      Print(JsonText(version));
    } else if (version.state() == v1::KEY_STATE_ENABLED) {
      Print(done_, " ", NameOf(version), ": ", RemainingOf(version), ".");
    } else {
      Print(done_, " ", NameOf(version), ".");
    }
    return Exit::kDone;
  }

 protected:
  virtual absl::Status Complete(Session& /*session*/, Request& /*request*/) {
    return absl::OkStatus();
  }

  // Makes `request` name its version, so that what the user confirms is what happens.
  absl::StatusOr<v1::KeyVersion> Pin(Session& session, Request& request) const {
    ASSIGN_OR_RETURN(const v1::Key key, GetKey(session, name_));
    ASSIGN_OR_RETURN(v1::KeyVersion version, FindVersion(key, version_));
    request.set_version(version.version());
    return version;
  }

 private:
  std::string done_, default_version_, name_;
  uint32_t version_ = 0;
};

using PromoteCommand = VersionCommand<v1::PromoteKeyVersionRequest, &Client::PromoteKeyVersion>;
using DisableCommand = VersionCommand<v1::DisableKeyVersionRequest, &Client::DisableKeyVersion>;
using EnableCommand = VersionCommand<v1::EnableKeyVersionRequest, &Client::EnableKeyVersion>;

class AdvanceCommand
    : public VersionCommand<v1::AdvanceKeyVersionRequest, &Client::AdvanceKeyVersion> {
 public:
  AdvanceCommand() : VersionCommand("Advanced") {}

  void Declare(Parser& parser) override {
    VersionCommand::Declare(parser);
    parser.Add("--to", &to_, "The leaf that is to sign next").Required();
  }

 protected:
  absl::Status Complete(Session& session, v1::AdvanceKeyVersionRequest& request) override {
    request.set_next_leaf(to_);
    ASSIGN_OR_RETURN(const v1::KeyVersion version, Pin(session, request));
    // The daemon refuses a step back or past the end, and says why.
    if (to_ <= version.next_leaf() || (version.has_capacity() && to_ > version.capacity())) {
      return absl::OkStatus();
    }
    const uint64_t step = std::max<uint64_t>(version.advance_step(), 1);
    const uint64_t end =
        step == 1 ? to_ : std::min((to_ + step - 1) / step * step, version.capacity());
    return session.Confirm(absl::StrCat(
        "This gives up ", FormatCount(end - version.next_leaf(), "leaf", "leaves"), " of ",
        NameOf(version), " for good.",
        end == to_
            ? ""
            : absl::StrCat(" It goes on at leaf ", end, ", the next that is known to be safe.")));
  }

 private:
  uint64_t to_ = 0;
};

class DestroyCommand
    : public VersionCommand<v1::DestroyKeyVersionRequest, &Client::DestroyKeyVersion> {
 public:
  DestroyCommand() : VersionCommand("Destroyed") {}

 protected:
  absl::Status Complete(Session& session, v1::DestroyKeyVersionRequest& request) override {
    ASSIGN_OR_RETURN(const v1::KeyVersion version, Pin(session, request));
    if (version.state() == v1::KEY_STATE_ENABLED) {
      return Error(Reason::kBadRequest, NameOf(version), " is enabled. First run `leafkeep key ",
                   "disable ", version.key(), " --key-version ", version.version(), "`.");
    }
    for (const std::string& range : RangesOut(version)) {
      Note("Another site keeps the secret, and can still sign: this one handed over ", range, ".");
    }
    return session.Confirm(absl::StrCat("This erases the secret of ", NameOf(version),
                                        " for good. Its public key and ledger stay."));
  }
};

}  // namespace

void AddKeyLifecycleCommands(Group& key) {
  key.AddCommand("update", std::make_unique<UpdateCommand>(),
                 "Change a key's settings. A limit can only fall",
                 {"leafkeep key update firmware --reserve 16 --successor-at 75"});
  key.AddCommand("advance", std::make_unique<AdvanceCommand>(),
                 "Skip leaves that may have signed elsewhere",
                 {"leafkeep key advance firmware --to 200"});
  key.AddCommand("promote", std::make_unique<PromoteCommand>("Promoted", "newest"),
                 "Make a version the one that signs by default",
                 {"leafkeep key promote firmware --key-version 2"});
  key.AddCommand("disable", std::make_unique<DisableCommand>("Disabled"),
                 "Stop a version from signing", {"leafkeep key disable firmware --key-version 1"});
  key.AddCommand("enable", std::make_unique<EnableCommand>("Enabled"),
                 "Let a disabled version sign again",
                 {"leafkeep key enable firmware --key-version 1"});
  key.AddCommand("destroy", std::make_unique<DestroyCommand>(),
                 "Erase the secret of a disabled version",
                 {"leafkeep key destroy firmware --key-version 1"});
}

}  // namespace leafkeep::cli
