// One installation with its daemon, and the TPM of its machine if it has one.
// The test needs `data = ["//service:leafkeepd"]`, and for a TPM swtpm and tpm2-tools.

#ifndef LEAFKEEP_TESTS_SITES_SITE_H_
#define LEAFKEEP_TESTS_SITES_SITE_H_

#include <optional>
#include <string>

#include "tests/harness/client.h"
#include "tests/harness/daemon.h"
#include "tests/harness/postgres.h"

namespace leafkeep::harness {

// swtpm on loopback.
class Tpm {
 public:
  Tpm();

  std::string tcti() const { return absl::StrCat("swtpm:host=127.0.0.1,port=", port_); }
  std::string flag() const { return "--anchor=tpm:" + tcti(); }
  std::string state() const { return folder_ / "state"; }
  void CutPower() { process_.reset(); }
  void PowerOn();
  void Signal(int signal) { process_->Signal(signal); }

 private:
  bool Start();

  TempDir folder_;
  int port_ = 0;
  std::optional<Process> process_;
};

struct SiteOptions {
  Oracle* oracle = nullptr;
  bool postgres_witness = false;
  const Tpm* tpm = nullptr;
};

class Site {
 public:
  struct Image {
    std::string database, witness;
  };

  // It is initialised, has written its file() and serves.
  explicit Site(const SiteOptions& options = {});

  Outcome Run(const std::string& command, const Strings& more = {}) const {
    return stores.Run(command, Join(flags, more));
  }
  std::string file() const { return folder_ / "site.pub"; }
  std::string NewPath() { return folder_ / absl::StrCat("file", ++files_); }
  Outcome HandOver(const std::string& key, uint64_t leaves, const Site& to,
                   const std::string& package) const;
  Outcome Receive(const std::string& package, const Strings& more = {}) const {
    return Run("receive", Join({"--in", package, "--yes"}, more));
  }

  Client& client() { return *client_; }
  Daemon& daemon() { return *daemon_; }
  void Start(const Strings& more = {});
  void Stop();

  // Each of these starts the daemon again.
  Image BackUp();
  void RestoreDatabase(const Image& image);
  void RestoreDisk(const Image& image);
  // With that database and the KEK, on a witness from `init`. It does not write file() again.
  void Rebuild(const Image& image);

  Stores stores;
  Strings flags;  // Of every command.

 private:
  std::string NewWitness();

  const SiteOptions options_;
  TempDir folder_;
  int files_ = 0;
  std::optional<Daemon> daemon_;
  std::optional<Client> client_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_SITES_SITE_H_
