#include "core/framing.h"

#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace leafkeep {
namespace {

constexpr auto kPrehashes = std::to_array<Prehash>({
    {"SHA2-256", 1, 32},
    {"SHA2-384", 2, 48},
    {"SHA2-512", 3, 64},
    {"SHA2-224", 4, 28},
    {"SHA2-512/224", 5, 28},
    {"SHA2-512/256", 6, 32},
    {"SHA3-224", 7, 28},
    {"SHA3-256", 8, 32},
    {"SHA3-384", 9, 48},
    {"SHA3-512", 10, 64},
    {"SHAKE-128", 11, 32},
    {"SHAKE-256", 12, 64},
});

// The DER of a hash's object identifier, less its last byte.
constexpr std::array<uint8_t, 10> kOidPrefix = {0x06, 0x09, 0x60, 0x86, 0x48,
                                                0x01, 0x65, 0x03, 0x04, 0x02};

std::string Fold(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"SHA2-", "SHA"}, {"-", ""}});
}

}  // namespace

absl::StatusOr<const Prehash*> FindPrehash(std::string_view name) {
  const std::string folded = Fold(name);
  for (const Prehash& prehash : kPrehashes) {
    if (Fold(prehash.name) == folded) return &prehash;
  }
  const auto by_name = [](std::string* out, const Prehash& row) { out->append(row.name); };
  return Error(Reason::kBadRequest, "unknown pre-hash function. Use one of ",
               absl::StrJoin(kPrehashes, ", ", by_name), ".");
}

Bytes PureFrame(View context) {
  const std::array<uint8_t, 2> head = {0, static_cast<uint8_t>(context.size())};
  return Concat({head, context});
}

absl::StatusOr<Bytes> FrameFor(const AlgorithmInfo& algorithm, View context,
                               std::string_view prehash, size_t message_size) {
  const Framing framing = algorithm.family->framing;
  if (!prehash.empty() && framing != Framing::kContextOrPrehash) {
    return Error(Reason::kBadRequest, algorithm.name,
                 " has no pre-hash mode. To sign a digest, send the digest as the message.");
  }
  if (framing == Framing::kNone) {
    if (context.empty()) return Bytes();
    return Error(Reason::kBadRequest, algorithm.name, " takes no context. Leave it out.");
  }
  if (context.size() > kMaxContextSize) {
    return Error(Reason::kBadRequest, "the context has ", context.size(), " bytes. Use at most ",
                 kMaxContextSize, ".");
  }

  if (prehash.empty()) return PureFrame(context);

  ASSIGN_OR_RETURN(const Prehash* hash, FindPrehash(prehash));
  if (message_size != hash->digest_size) {
    return Error(Reason::kBadRequest, "with pre-hash ", hash->name, " the message must be its ",
                 hash->digest_size, "-byte digest, not ", message_size, " bytes.");
  }
  const std::array<uint8_t, 2> head = {1, static_cast<uint8_t>(context.size())};
  return Concat({head, context, kOidPrefix, View(&hash->oid_arc, 1)});
}

}  // namespace leafkeep
