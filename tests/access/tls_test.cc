// The two ports take the same handshakes.

#include <set>

#include "tests/access/curl.h"
#include "tests/harness/authority.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

class TlsTest : public testing::Test {
 protected:
  Daemon Start(const std::string& server, const std::string& client_ca) const {
    return Daemon(stores_, {"--tls-cert=" + server + ".crt", "--tls-key=" + server + ".key",
                            "--client-ca=" + client_ca, "--policy=" + policy_, kHttpListen});
  }

  Authority root_;
  TempDir folder_;
  const std::string policy_ = WriteFile(folder_ / "policy", R"({"rules": []})");
  FreshStores stores_;
};

TEST_F(TlsTest, Tls12HasOnlyCiphersWithForwardSecrecy) {
  // Only an RSA key could do without it.
  const std::string server = root_.Issue("/CN=server", "IP:127.0.0.1", {"-newkey", "rsa:2048"});
  const std::string caller = root_.Issue("/CN=a", "");
  const Daemon daemon = Start(server, root_.certificate());
  for (const std::string& address : {daemon.address(), daemon.http_address()}) {
    // It offers every cipher but those that were taken so far.
    std::set<std::string> taken;
    for (std::string offer = "ALL:COMPLEMENTOFALL";;) {
      const Outcome said = RunProgram({"openssl", "s_client", "-connect", address, "-tls1_2",
                                       "-alpn", "h2,http/1.1", "-cert", caller + ".crt", "-key",
                                       caller + ".key", "-cipher", offer + ":@SECLEVEL=0"});
      const size_t start = said.out.find("Cipher is ") + 10;
      const std::string cipher = said.out.substr(start, said.out.find('\n', start) - start);
      if (cipher == "(NONE)" || !taken.insert(cipher).second) break;
      offer += ":!" + cipher;
    }
    EXPECT_EQ(taken, (std::set<std::string>{"ECDHE-RSA-AES128-GCM-SHA256",
                                            "ECDHE-RSA-AES256-GCM-SHA384"}));
  }
}

TEST_F(TlsTest, AnIssuingCaLetsInItsOwnCallersAndNotItsSiblings) {
  Authority ours(root_, "/CN=ours"), sibling(root_, "/CN=sibling");
  const Daemon daemon = Start(root_.Issue("/CN=server", "IP:127.0.0.1"), ours.certificate());
  for (Authority* issuer : {&ours, &sibling, &root_}) {
    const std::string stem = issuer->Issue("/CN=a", "");
    const std::string chain =
        WriteFile(folder_ / "chain", ReadFile(stem + ".crt") + ReadFile(issuer->certificate()));
    for (const std::string& shown : {stem + ".crt", chain}) {
      const ClientOptions caller = {
          .ca = root_.certificate(), .cert = shown, .cert_key = stem + ".key"};
      EXPECT_EQ(Client(daemon.address(), caller).WhoAmI({}).ok(), issuer == &ours);
      EXPECT_EQ(Curl(daemon, caller, {"/leafkeep.v1.SigningService/WhoAmI", "{}"}).status,
                issuer == &ours ? 200 : 0);
    }
  }
}

}  // namespace
}  // namespace leafkeep::harness
