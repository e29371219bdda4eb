#include "tests/sites/site.h"

#include <filesystem>

#include "tests/harness/sockets.h"

namespace leafkeep::harness {

// It takes two ports in a row, and ends at once if the second is not free.
Tpm::Tpm() {
  std::filesystem::create_directory(state());
  const bool started = WaitUntil([&] {
    const std::string address = FreeAddress();
    port_ = std::stoi(address.substr(address.find(':') + 1));
    return Start();
  });
  if (!started) Fail("swtpm does not start:\n" + process_->err());
}

void Tpm::PowerOn() {
  if (!WaitUntil([&] { return Start(); })) Fail("swtpm does not start again:\n" + process_->err());
}

bool Tpm::Start() {
  const std::string pid_file = folder_ / "pid";
  const auto socket = [](int port) {
    return absl::StrCat("type=tcp,bindaddr=127.0.0.1,port=", port);
  };
  std::filesystem::remove(pid_file);
  process_.emplace(Strings{"swtpm", "socket", "--tpm2", "--tpmstate", "dir=" + state(), "--server",
                           socket(port_), "--ctrl", socket(port_ + 1), "--flags",
                           "not-need-init,startup-clear", "--pid", "file=" + pid_file});
  return WaitUntil([&] { return !process_->Running() || std::filesystem::exists(pid_file); }) &&
         process_->Running();
}

Site::Site(const SiteOptions& options) : options_(options) {
  stores = {Postgres::Shared().NewDatabase(), NewWitness(), {folder_ / "kek"}};
  if (options.tpm != nullptr) flags = {options.tpm->flag()};
  MustRun(stores.Command("init", flags));
  MustRun(stores.Command("site", {"-o", file()}));
  Start();
}

Outcome Site::HandOver(const std::string& key, uint64_t leaves, const Site& to,
                       const std::string& package) const {
  return Run("hand-over", {"--key", key, "--leaves", absl::StrCat(leaves), "--to", to.file(), "-o",
                           package, "--yes"});
}

void Site::Start(const Strings& more) {
  Stop();
  daemon_.emplace(stores, Join(Join(flags, {"--sweep-interval=0.3"}), more));
  client_.emplace(daemon_->address(), ClientOptions{.oracle = options_.oracle});
}

void Site::Stop() {
  client_.reset();
  daemon_.reset();
}

Site::Image Site::BackUp() {
  Stop();
  Image image{Dump(stores.database), options_.postgres_witness ? Dump(stores.witness) : NewPath()};
  if (!options_.postgres_witness) CopyFolder(stores.witness, image.witness);
  Start();
  return image;
}

void Site::RestoreDatabase(const Image& image) {
  Stop();
  stores.database = Postgres::Shared().NewDatabase();
  Restore(stores.database, image.database);
  Start();
}

void Site::RestoreDisk(const Image& image) {
  Stop();
  options_.postgres_witness ? Restore(stores.witness, image.witness)
                            : CopyFolder(image.witness, stores.witness);
  if (!options_.postgres_witness) ClearShadows(stores.witness);
  RestoreDatabase(image);
}

void Site::Rebuild(const Image& image) {
  Stop();
  stores = {Postgres::Shared().NewDatabase(), NewWitness(), stores.keks};
  Restore(stores.database, image.database);
  MustRun(stores.Command("init", flags));
  Start();
}

std::string Site::NewWitness() {
  return options_.postgres_witness ? Postgres::Shared(Postgres::kWitness).NewDatabase() : NewPath();
}

}  // namespace leafkeep::harness
