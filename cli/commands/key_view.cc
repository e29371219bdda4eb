// leafkeep key list, show and public

#include "cli/commands/commands.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "client/remote_key.h"
#include "formats/public_key.h"
#include "leafkeep/v1/signing_service.pb.h"

namespace leafkeep::cli {
namespace {

class ListCommand : public Command {
 public:
  void Declare(Parser& /*parser*/) override {}

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::ListKeysResponse all;
    RETURN_IF_ERROR(ForEachKey(session, [&](const v1::Key& key) {
      *all.add_keys() = key;
      return absl::OkStatus();
    }));
    if (session.json()) {
      Print(JsonText(all));
    } else if (all.keys().empty()) {
      Note("There is no key that you may read. Make one with `leafkeep key create`.");
    } else {
      PrintVersions(all.keys());
    }
    return Exit::kDone;
  }
};

class ShowCommand : public Command {
 public:
  void Declare(Parser& parser) override { parser.Add("NAME", &name_, "The key").Required(); }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const v1::Key key, GetKey(session, name_));
    session.json() ? Print(JsonText(key)) : PrintKey(key);
    return Exit::kDone;
  }

 private:
  std::string name_;
};

class PublicCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("NAME", &name_, "The key").Required();
    parser.Add("--key-version", &version_, "Default: the primary version");
    parser.Add("--format", &format_, "How to encode it")
        .Shown("FORMAT")
        .OneOf({formats::kPublicKeyFormats.begin(), formats::kPublicKeyFormats.end()});
    parser.Add("-o,--output", &path_, "Where to write it").Shown("FILE");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const OutputFile output, OutputFile::Prepare(path_));
    ASSIGN_OR_RETURN(const RemoteKey key, session.OpenKey(name_, version_));
    ASSIGN_OR_RETURN(const Bytes file,
                     formats::WritePublicKey(key.algorithm(), key.public_key(), format_));
    if (!(session.json() && output.is_stdout())) {
      if (output.is_terminal() && !formats::IsTextFormat(format_)) {
        return absl::InvalidArgumentError(
            absl::StrCat("the format ", format_, " is binary. Add -o FILE."));
      }
      RETURN_IF_ERROR(output.Write(file));
    }
    if (session.json()) {
      v1::GetPublicKeyResponse response;
      response.set_public_key(AsText(key.public_key()));
      response.set_key(name_);
      response.set_version(key.version());
      response.set_algorithm(key.algorithm().info().name);
      Print(JsonText(response));
    } else if (!output.is_stdout()) {
      Print("Wrote the public key of ", name_, " version ", key.version(), " to ", path_, ".");
    }
    return Exit::kDone;
  }

 private:
  std::string name_, format_ = "pem", path_ = "-";
  uint32_t version_ = 0;
};

}  // namespace

void AddKeyViewCommands(Parser& key) {
  key.AddCommand("list", std::make_unique<ListCommand>(), "List the keys, and what each has left",
                 {"leafkeep key list", "leafkeep key list --json"});
  key.AddCommand("show", std::make_unique<ShowCommand>(), "Show a key's settings and versions",
                 {"leafkeep key show firmware"});
  key.AddCommand("public", std::make_unique<PublicCommand>(), "Export a public key",
                 {"leafkeep key public firmware -o firmware.pem",
                  "leafkeep key public firmware --key-version 2 --format c -o key.h"});
}

}  // namespace leafkeep::cli
