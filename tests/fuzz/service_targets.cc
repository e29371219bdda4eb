// The targets for what the daemon reads: its files, tokens and requests.

#include <memory>

#include "base/command/settings_file.h"
#include "leafkeep/v1/key_service.pb.h"
#include "leafkeep/v1/signing_service.pb.h"
#include "nlohmann/json.hpp"
#include "service/access/json.h"
#include "service/http/codec.h"
#include "service/tokens/key_set.h"
#include "tests/fuzz/fields.h"
#include "tests/fuzz/targets.h"

namespace leafkeep::fuzz {

bool PolicyFile(View input) {
  const std::array<Bytes, 2> fields = Split<2>(input);
  const absl::StatusOr<Policy> policy = Policy::Parse(fields[0]);
  if (!policy.ok()) return false;
  const Claims claims = ParseJson(AsText(fields[1]), "it").value_or(Claims::object());
  for (const auto& [caller, shown] : {std::pair<const char*, const Claims*>("oidc:ci:job", &claims),
                                      {"spiffe://example.org/ops", nullptr}}) {
    Rights granted = 0;
    for (const Policy::Grant& grant : policy->GrantsOf(caller, shown))
      granted |= grant.permissions.rights;
    LK_CHECK(policy->RightsOnSomeKey(caller, shown) == granted);
    LK_CHECK((policy->PermissionsFor(caller, "firmware", shown).rights & ~granted) == 0);
  }
  return true;
}

bool KeySetFile(View input) {
  const std::array<Bytes, 2> fields = Split<2>(input);
  const auto keys = KeySet::Parse({.name = "ci", .url = "i", .audience = "a"}, fields[0]);
  if (!keys.ok()) return false;
  const std::string_view token = AsText(fields[1]);
  const absl::StatusOr<Caller> holder = (*keys)->Check(token);
  // The seeds have one subject, and a fuzzer cannot sign another.
  if (holder.ok()) LK_CHECK(holder->name == "oidc:ci:job" && ClaimedIssuer(token).value() == "i");
  return holder.ok();
}

bool SettingsFile(View input) {
  const absl::StatusOr<Settings> settings = ParseSettings(input, "it");
  if (!settings.ok()) return false;
  std::string again;
  for (const auto& [name, value] : *settings) again += SettingLine(name, value);
  LK_CHECK(ParseSettings(AsView(again), "it").value() == *settings);
  return true;
}

bool JsonRequest(View input) {
  using google::protobuf::Message;
  const std::array<Bytes, 2> fields = Split<2>(input);
  for (const Message* type : std::initializer_list<const Message*>{
           &v1::BatchSignRequest::default_instance(), &v1::ImportKeyRequest::default_instance(),
           &v1::ListLedgerEntriesRequest::default_instance()}) {
    if (type->GetDescriptor()->name() != AsText(fields[0])) continue;
    const std::unique_ptr<Message> request(type->New()), again(type->New());
    const absl::Status read = Decode(Codec::kJson, AsText(fields[1]), *request);
    LK_CHECK(read.ok() || (ReasonOf(read) == Reason::kBadRequest && read.message().size() < 1000));
    if (!read.ok()) return false;
    LK_CHECK(Decode(Codec::kProto, request->SerializeAsString(), *again).ok());
    LK_CHECK(again->ByteSizeLong() == request->ByteSizeLong());
    return true;
  }
  return false;
}

}  // namespace leafkeep::fuzz
