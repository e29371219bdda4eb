// Certificates from OpenSSL's command line, and policies, for daemons under mutual TLS.

#ifndef LEAFKEEP_TESTS_HARNESS_AUTHORITY_H_
#define LEAFKEEP_TESTS_HARNESS_AUTHORITY_H_

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "tests/harness/client.h"
#include "tests/harness/daemon.h"

namespace leafkeep::harness {

class Authority {
 public:
  Authority() { Make("ca", "/CN=Test CA", {"-addext", "basicConstraints=critical,CA:TRUE"}); }

  // An issuing CA.
  Authority(const Authority& root, const std::string& subject) {
    Make("ca", subject,
         {"-addext", "basicConstraints=critical,CA:TRUE", "-CA", root.certificate(), "-CAkey",
          root.folder_ / "ca.key"});
  }

  std::string certificate() const { return folder_ / "ca.crt"; }

  // Returns the path that both files start with.
  std::string Issue(const std::string& subject, const std::string& names, Strings flags = {}) {
    flags = Join(flags, {"-CA", certificate(), "-CAkey", folder_ / "ca.key"});
    if (!names.empty()) flags = Join(flags, {"-addext", "subjectAltName=" + names});
    return Make(absl::StrCat(++issued_), subject, flags);
  }

 private:
  std::string Make(const std::string& name, const std::string& subject, Strings flags) {
    std::string stem = folder_ / name;
    if (std::ranges::count(flags, "-newkey") == 0)
      flags = Join(flags, {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"});
    MustRun(Join({"openssl", "req", "-config", "/dev/null", "-x509", "-noenc", "-subj", subject,
                  "-keyout", stem + ".key", "-out", stem + ".crt"},
                 flags));
    return stem;
  }

  TempDir folder_;
  int issued_ = 0;
};

// One of a policy's rules, as JSON.
inline std::string Rule(std::string_view caller, std::string_view keys, const Strings& rights,
                        std::string_view more = "") {
  return absl::StrCat(R"({"callers": [")", caller, R"("], "keys": [")", keys, R"("], "rights": [")",
                      absl::StrJoin(rights, "\", \""), "\"]", more, "}");
}

// A CA with callers known by name, and one policy file for any number of daemons.
class Access {
 public:
  explicit Access(std::string_view policy) { WriteFile(policy_, policy); }

  Strings DaemonFlags() const {
    return {"--tls-cert=" + server_ + ".crt", "--tls-key=" + server_ + ".key",
            "--client-ca=" + authority_.certificate(), "--policy=" + policy_};
  }

  ClientOptions OptionsOf(const std::string& caller) {
    std::string& stem = callers_[caller];
    if (stem.empty()) stem = authority_.Issue("/CN=" + caller, "");
    return {.ca = authority_.certificate(), .cert = stem + ".crt", .cert_key = stem + ".key"};
  }

  // Returns once it binds each of the daemons.
  void SetPolicy(std::string_view policy, const std::vector<const Daemon*>& daemons) const {
    if (policy == ReadFile(policy_)) return;
    std::vector<size_t> seen;
    seen.reserve(daemons.size());
    for (const Daemon* daemon : daemons) seen.push_back(daemon->Log().size());
    std::filesystem::rename(WriteFile(folder_ / "next", policy), policy_);
    for (size_t i = 0; i < daemons.size(); ++i) {
      const auto reloaded = [&] {
        return daemons[i]->Log().find(R"("event":"reloaded")", seen[i]) != std::string::npos;
      };
      if (!WaitUntil(reloaded)) Fail("the policy was not taken up:\n" + daemons[i]->Log());
    }
  }

 private:
  Authority authority_;
  TempDir folder_;
  const std::string policy_ = folder_ / "policy";
  const std::string server_ = authority_.Issue("/CN=server", "IP:127.0.0.1");
  std::map<std::string, std::string> callers_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_AUTHORITY_H_
