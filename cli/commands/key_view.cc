// leafkeep key list, show and public

#include "cli/commands/commands.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "client/remote_key.h"
#include "formats/identifiers.h"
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
    session.json() ? Print(JsonText(key)) : PrintKey(session, key);
    return Exit::kDone;
  }

 private:
  std::string name_;
};

class PublicCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("NAME", &name_, "A key in the daemon");
    parser.Add("--key-version", &version_, "Default: the primary version");
    parser.Add("--in", &input_, "In place of NAME: a public key or certificate to convert offline")
        .Shown("FILE");
    parser.AddRivals("NAME", "--in");
    parser.Add("--algorithm", &algorithm_, "Needed if that file does not tell it").Shown("NAME");
    parser.Add("--format", &format_, "How to encode it")
        .Shown("FORMAT")
        .OneOf({formats::kPublicKeyFormats.begin(), formats::kPublicKeyFormats.end()});
    parser.Add("-o,--output", &path_, "Where to write it").Shown("FILE");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    if (name_.empty() == input_.empty()) {
      return absl::InvalidArgumentError(
          "give either the NAME of a key in the daemon, or --in FILE.");
    }
    ASSIGN_OR_RETURN(const OutputFile output, OutputFile::Prepare(path_));
    ASSIGN_OR_RETURN(const formats::PublicKey key,
                     input_.empty() ? Fetch(session) : ReadInput(session));
    ASSIGN_OR_RETURN(const Bytes file, formats::WritePublicKey(*key.algorithm, key.bytes, format_,
                                                               !key.prehash.empty()));
    if (!(session.json() && output.is_stdout())) {
      if (output.is_terminal() && !formats::IsTextFormat(format_)) {
        return absl::InvalidArgumentError(
            absl::StrCat("the format ", format_, " is binary. Add -o FILE."));
      }
      RETURN_IF_ERROR(output.Write(file));
    }
    if (session.json()) {
      v1::GetPublicKeyResponse response;
      response.set_public_key(AsText(key.bytes));
      response.set_key(name_);
      response.set_version(version_);
      response.set_algorithm(key.algorithm->info().name);
      Print(JsonText(response));
    } else if (!output.is_stdout()) {
      Print("Wrote the public key of ",
            input_.empty() ? absl::StrCat(name_, " version ", version_) : input_, " to ", path_,
            ".");
    }
    return Exit::kDone;
  }

 private:
  absl::StatusOr<formats::PublicKey> Fetch(Session& session) {
    ASSIGN_OR_RETURN(const RemoteKey key, session.OpenKey(name_, version_));
    version_ = key.version();
    return formats::PublicKey{&key.algorithm(), ToBytes(key.public_key())};
  }

  absl::StatusOr<formats::PublicKey> ReadInput(Session& session) {
    version_ = 0;
    ASSIGN_OR_RETURN(const Bytes file, ReadFile(input_, "the public key"));
    ASSIGN_OR_RETURN(formats::PublicKey key,
                     formats::IdentifyPublicKey(session.registry(), algorithm_, file));
    const AlgorithmInfo& info = key.algorithm->info();
    if (algorithm_.empty() && info.family->name == formats::kHss && info.layers > 1 &&
        (format_ == "c" || session.json())) {
      Note("An HSS key does not show its lower levels, so the name ", info.name, " may be wrong.");
    }
    if (!key.prehash.empty() && format_ != "pem" && format_ != "der") {
      Note("This format does not say that the key is for --prehash ", key.prehash, ".");
    }
    return key;
  }

  std::string name_, input_, algorithm_, format_ = "pem", path_ = "-";
  uint32_t version_ = 0;
};

}  // namespace

void AddKeyViewCommands(Group& key) {
  key.AddCommand("list", std::make_unique<ListCommand>(), "List the keys, and what each has left",
                 {"leafkeep key list", "leafkeep key list --json"});
  key.AddCommand("show", std::make_unique<ShowCommand>(), "Show a key's settings and versions",
                 {"leafkeep key show firmware"});
  key.AddCommand("public", std::make_unique<PublicCommand>(), "Export a public key",
                 {"leafkeep key public firmware -o firmware.pem",
                  "leafkeep key public firmware --key-version 2 --format c -o key.h",
                  "leafkeep key public --in firmware.pem --format lms -o firmware.lms"});
}

}  // namespace leafkeep::cli
