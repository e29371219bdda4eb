// A key in the daemon, as a plug-in sees it.

#ifndef LEAFKEEP_CLIENT_PLUGIN_HELD_KEY_H_
#define LEAFKEEP_CLIENT_PLUGIN_HELD_KEY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/plugin/helper.h"
#include "client/plugin/public_key.h"

namespace leafkeep::plugin {

// One version, pinned. Each function asks the daemon, and only Sign spends anything.
struct HeldKey {
  // Takes NAME, for the version that is primary now, or NAME?version=N.
  static Outcome<HeldKey> Open(Helper& helper, std::string_view reference);
  // The keys that the caller may read, and that are of a standard type.
  static Outcome<std::vector<std::string>> List(Helper& helper);

  // Nothing if there is no limit.
  Outcome<std::optional<uint64_t>> Remaining(Helper& helper) const;
  // One leaf, however often the helper or the connection fails on the way.
  Outcome<Bytes> Sign(Helper& helper, const Mode& mode, View message) const;

  std::string Reference() const { return name + "?version=" + version; }

  std::string name;
  std::string version;
  std::string set;        // The daemon's name for it.
  size_t signature_size;  // For ECDSA, of the longest DER.
  PublicKey public_key;
};

// Adds a piece to a message that arrives in several. Fails, and adds nothing, past kMaxHeldMessage.
[[nodiscard]] bool Append(View piece, Bytes& message);
inline constexpr const char* kMessageTooLong =
    "the message has more than 1 GiB, or does not fit in memory. `leafkeep sign` streams it.";

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_HELD_KEY_H_
