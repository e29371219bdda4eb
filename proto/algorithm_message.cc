#include "proto/algorithm_message.h"

namespace leafkeep {
namespace {

v1::Usage ToMessage(Usage usage) {
  switch (usage) {
    case Usage::kStateful:
      return v1::USAGE_STATEFUL;
    case Usage::kFewTime:
      return v1::USAGE_FEW_TIME;
    case Usage::kStateless:
      return v1::USAGE_STATELESS;
  }
  return v1::USAGE_UNSPECIFIED;
}

}  // namespace

void Fill(const AlgorithmInfo& info, v1::Algorithm& message) {
  message.set_name(info.name);
  message.set_family(info.family->name);
  message.set_usage(ToMessage(info.family->usage));
  message.set_status(info.family->standard ? "standard" : "research");
  message.set_security_note(info.family->note);
  message.set_own_prehash(info.own_prehash);
  message.set_secret_bytes(info.secret_size);
  message.set_public_key_bytes(info.public_key_size);
  message.set_signature_bytes(info.signature_size);
  if (info.family->usage != Usage::kStateless) message.set_capacity(info.capacity);
}

}  // namespace leafkeep
