#include "service/commands/store_command.h"

#include <iostream>
#include <memory>
#include <string_view>

#include "base/hide_memory.h"
#include "companions/algorithms.h"
#include "service/dev/dev_stores.h"
#include "service/telemetry/reporter.h"

namespace leafkeep {

void StoreCommand::Declare(Parser& parser) {
  parser.Add("--config", &config_, "A file of LEAFKEEP_ variables, as setup writes").Shown("FILE");
  parser
      .Add("--database", &stores_.database,
           "PostgreSQL 15 or later, as libpq takes it. Default: the PG* variables")
      .Shown("CONNINFO");
  parser
      .Add("--witness", &stores_.witness,
           "A folder for one node, or the postgresql:// URI of a second server")
      .Shown("DIR|URI");
  parser
      .Add("--kek", &stores_.keks,
           "The key-encryption key: a file of 32 bytes or a pkcs11: URI. Repeatable: the first "
           "wraps, any may unwrap")
      .Shown("FILE|URI")
      .OneAtATime();
  parser
      .Add("--anchor", &stores_.anchor,
           "The TPM that also records anchored keys, such as tpm:device:/dev/tpmrm0")
      .Shown("tpm:TCTI");
  parser
      .AddFlag("--dev", &dev_,
               "Run a private PostgreSQL, and keep it, a witness and a KEK in --data-dir")
      .NoteTyped(&dev_typed_);
  parser.Add("--data-dir", &dev_folder_, "The folder for --dev").Shown("DIR");
  parser.AddFlag("--yes", &consent_.yes, "Do not ask for confirmation").NoteTyped(&consent_.typed);
  DeclareOwn(parser);
}

// A LEAFKEEP_KEY that is meant for the client must not choose whose leaves these give away.
Option StoreCommand::DeclareVersion(Parser& parser, VersionRef& ref, const std::string& help) {
  parser.ReadNoMoreVariables();
  const Option key = parser.Add("--key", &ref.key, help).Shown("NAME");
  parser.Add("--key-version", &ref.version, "Default: the primary version").Needs(key);
  return key;
}

absl::Status StoreCommand::CheckStores() const {
  if (dev_ == dev_folder_.empty()) {
    return Invalid("--dev and --data-dir go together, as in: --dev --data-dir ./leafkeep-data");
  }
  if (dev_ && (!stores_.database.empty() || !stores_.witness.empty())) {
    return Invalid("--dev has its own stores. Leave out --database and --witness, and unset ",
                   "LEAFKEEP_DATABASE and LEAFKEEP_WITNESS.");
  }
  const bool lacks_witness = stores_.witness.empty() && needs_witness_;
  if (dev_ || !(lacks_witness || stores_.keks.empty())) return absl::OkStatus();
  return Invalid(lacks_witness ? "--witness" : "--kek",
                 " is required. To try Leafkeep out: leafkeepd serve --dev --data-dir DIR");
}

absl::Status StoreCommand::StartAndWork(Log& log) {
  registry_.emplace(cpu_, companions::Algorithms());
  stores_.find_algorithm = [this](std::string_view name) { return registry_->Find(name); };
  std::unique_ptr<DevStores> dev;
  if (dev_) {
    ASSIGN_OR_RETURN(dev, DevStores::Start(dev_folder_));
    stores_.database = dev->database();
    stores_.witness = dev->witness();
    if (stores_.keks.empty()) stores_.keks = {dev->kek()};
  }
  RETURN_IF_ERROR(HideMemory());
  Metrics unserved("", log);
  Reporter reporter(log, unserved);
  return Work(log, reporter);
}

absl::StatusOr<Exit> StoreCommand::Run(Invocation& invocation) {
  RETURN_IF_ERROR(CheckStores());
  for (const std::string& sentence : invocation.overridden) std::cerr << sentence << "\n";
  RETURN_IF_ERROR(StartAndWork(invocation.log));
  return Exit::kDone;
}

}  // namespace leafkeep
