#include "client/plugin/held_key.h"

#include <sys/random.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <new>
#include <utility>

#include "client/plugin/frames.h"

namespace leafkeep::plugin {
namespace {

template <typename Number>
std::optional<Number> NumberIn(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Failure Garbled() {
  return {"INTERNAL",
          "the answer of `leafkeep helper` makes no sense. Install it and this plug-in from one "
          "package."};
}

// From the kernel each time, since a generator of our own would be copied by a fork.
std::optional<std::string> NewRequestId() {
  std::array<uint64_t, 2> random = {};
  if (TEMP_FAILURE_RETRY(getrandom(random.data(), sizeof random, 0)) != sizeof random)
    return std::nullopt;
  return std::to_string(random[0]) + "-" + std::to_string(random[1]);
}

}  // namespace

Outcome<HeldKey> HeldKey::Open(Helper& helper, std::string_view reference) {
  constexpr std::string_view kQuery = "?version=";
  const std::string_view name = reference.substr(0, reference.find('?'));
  const std::string_view query = reference.substr(name.size());
  const bool pinned =
      query.starts_with(kQuery) && NumberIn<uint32_t>(query.substr(kQuery.size())) > 0U;
  if (!query.empty() && !pinned) {
    return Failure{"BAD_REQUEST", "name a key as NAME, or as NAME?version=N with N from 1."};
  }
  auto reply = helper.Call({"open", name, pinned ? query.substr(kQuery.size()) : "0"});
  if (!reply.ok()) return reply.failure();
  if (reply->size() != 5) return Garbled();
  const std::string& set = (*reply)[1];
  for (size_t i = 0; i < kStandardTypeCount; ++i) {
    const StandardType& type = StandardTypeAt(i);
    if (type.family != (*reply)[2] || (!type.set.empty() && type.set != set)) continue;
    std::optional<PublicKey> key = PublicKey::FromBytes(type, AsView((*reply)[3]));
    const std::optional<size_t> size = NumberIn<size_t>((*reply)[4]);
    if (key && size) return HeldKey{std::string(name), (*reply)[0], set, *size, *std::move(key)};
  }
  return Garbled();
}

Outcome<std::vector<std::string>> HeldKey::List(Helper& helper) { return helper.Call({"list"}); }

Outcome<std::optional<uint64_t>> HeldKey::Remaining(Helper& helper) const {
  auto reply = helper.Call({"remaining", name, version});
  if (!reply.ok()) return reply.failure();
  if (reply->size() != 1) return Garbled();
  return NumberIn<uint64_t>(reply->front());
}

Outcome<Bytes> HeldKey::Sign(Helper& helper, const Mode& mode, View message) const {
  if (message.size() > kMaxHeldMessage) return Failure{"BAD_REQUEST", kMessageTooLong};
  const std::optional<std::string> id = NewRequestId();
  if (!id) return Failure{"INTERNAL", "the system gives no random bytes for a request id."};
  auto reply = helper.Call({"sign", name, version, *id, mode.fixed_width ? "fixed" : "",
                            AsText(mode.context), mode.prehash, AsText(message)});
  if (!reply.ok()) return reply.failure();
  if (reply->size() != 1 || reply->front().size() > signature_size) return Garbled();
  return ToBytes(AsView(reply->front()));
}

bool Append(View piece, Bytes& message) {
  if (piece.size() > kMaxHeldMessage - message.size()) return false;
  try {
    message.insert(message.end(), piece.begin(), piece.end());
    return true;
  } catch (const std::bad_alloc&) {  // It must not reach the host's C.
    return false;
  }
}

}  // namespace leafkeep::plugin
