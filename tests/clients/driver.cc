// The C++ client, as behaviours_test.cc drives it. That file has the commands.

#include <cstdlib>
#include <iostream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "client/remote_key.h"
#include "tests/harness/files.h"

namespace leafkeep::harness {
namespace {

std::string Setting(const std::string& name) {
  const char* value = std::getenv(("LEAFKEEP_" + name).c_str());  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

client::Options OptionsFromSettings() {
  const auto seconds = [](const char* name) {
    int number = 0;
    return absl::Seconds(absl::SimpleAtoi(Setting(name), &number) ? number : 0);
  };
  const auto pem = [](const char* name) {
    return Setting(name).empty() ? "" : ReadFile(Setting(name));
  };
  client::Options options{.servers = absl::StrSplit(Setting("SERVER"), ','),
                          .plaintext = Setting("PLAINTEXT") == "1",
                          .retry_for = seconds("TIMEOUT"),
                          .wait_for_approval = seconds("WAIT_FOR_APPROVAL"),
                          .on_approval_wait = [](const std::string& id) { std::cerr << id + "\n"; },
                          .token_file = Setting("TOKEN_FILE")};
  if (!options.plaintext) options.tls = {pem("CA"), pem("CERT"), pem("CERT_KEY")};
  return options;
}

std::string Told(const client::RemoteKey& key, const std::string& path,
                 const absl::StatusOr<client::Signature>& made) {
  if (!made.ok()) return ReasonNameOf(made.status());
  WriteFile(path + ".sig", AsText(made->bytes));
  if (!made->leaf) return absl::StrCat(key.version());
  return absl::StrCat(key.version(), ":", *made->leaf, made->replayed ? "r" : "");
}

std::string Obey(const client::Client& client, const client::RemoteKey& key,
                 const std::vector<std::string>& words) {
  if (words[0] == "sign") {
    const std::string id = words.size() > 2 ? words[2] : "";
    return Told(key, words[1], key.Sign(AsView(ReadFile(words[1])), {id}));
  }
  if (words[0] == "all") {
    std::vector<client::SignItem> items;
    for (size_t i = 1; i < words.size(); ++i)
      items.push_back({ToBytes(AsView(ReadFile(words[i])))});
    std::vector<std::string> told;
    for (const auto& made : key.SignAll(items))
      told.push_back(Told(key, words[told.size() + 1], made));
    return absl::StrJoin(told, " ");
  }
  if (words[0] == "verify") {
    v1::VerifyRequest request;
    request.set_key(key.name());
    request.set_message(ReadFile(words[1]));
    request.set_signature(ReadFile(words[2]));
    return Must(client.Verify(request)).valid() ? "valid" : "not valid";
  }
  v1::GetKeyRequest request;
  request.set_key(key.name());
  return absl::StrCat(Must(client.GetKey(request)).key().versions(0).remaining());
}

}  // namespace
}  // namespace leafkeep::harness

int main(int /*argc*/, char** argv) {
  using leafkeep::harness::Must;
  const auto client =
      Must(leafkeep::client::Client::Create(leafkeep::harness::OptionsFromSettings()));
  const auto key = Must(leafkeep::client::RemoteKey::Open(client, argv[1]));
  std::cout << std::unitbuf << "open\n";
  for (std::string line; std::getline(std::cin, line);)
    std::cout << leafkeep::harness::Obey(client, key, absl::StrSplit(line, ' ')) + "\n";
}
