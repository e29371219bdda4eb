#include "core/framing.h"

#include <array>
#include <string>

#include "core/text.h"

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
  std::string folded = UpperCase(name);
  if (folded.starts_with("SHA2-")) folded.erase(3, 1);
  std::erase(folded, '-');
  return folded;
}

const Prehash* PrehashNamed(std::string_view name) {
  const std::string folded = Fold(name);
  for (const Prehash& prehash : kPrehashes) {
    if (Fold(prehash.name) == folded) return &prehash;
  }
  return nullptr;
}

std::string NoSuchPrehash() {
  std::string names;
  for (const Prehash& prehash : kPrehashes) names += Text(names.empty() ? "" : ", ", prehash.name);
  return Text("unknown pre-hash function. Use one of ", names, ".");
}

}  // namespace

absl::StatusOr<const Prehash*> FindPrehash(std::string_view name) {
  if (const Prehash* prehash = PrehashNamed(name)) return prehash;
  return Error(Reason::kBadRequest, NoSuchPrehash());
}

bool SamePrehash(std::string_view one, std::string_view other) { return Fold(one) == Fold(other); }

Bytes PureFrame(View context) {
  const std::array<uint8_t, 2> head = {0, static_cast<uint8_t>(context.size())};
  return Concat({head, context});
}

std::string FlawInFrame(const AlgorithmInfo& algorithm, View context, std::string_view prehash,
                        std::optional<size_t> message_size) {
  const Framing framing = algorithm.family->framing;
  if (!prehash.empty() && (framing == Framing::kNone || framing == Framing::kContext)) {
    return Text(algorithm.name,
                " has no pre-hash mode. To sign a digest, send the digest as the message.");
  }
  if (!context.empty() && (framing == Framing::kNone || framing == Framing::kOwnPrehash)) {
    return Text(algorithm.name, " takes no context. Leave it out.");
  }
  if (context.size() > kMaxContextSize) {
    return Text("the context has ", context.size(), " bytes. Use at most ", kMaxContextSize, ".");
  }
  if (prehash.empty()) return "";

  const Prehash* hash = PrehashNamed(prehash);
  if (framing == Framing::kOwnPrehash && hash != PrehashNamed(algorithm.own_prehash)) {
    return Text(algorithm.name, " signs only digests of ", algorithm.own_prehash, ".");
  }
  if (hash == nullptr) return NoSuchPrehash();
  if (message_size.value_or(hash->digest_size) == hash->digest_size) return "";
  return Text("with pre-hash ", hash->name, " the message must be its ", hash->digest_size,
              "-byte digest, not ", *message_size, " bytes.");
}

Bytes CheckedFrame(const AlgorithmInfo& algorithm, View context, std::string_view prehash) {
  if (algorithm.family->framing == Framing::kNone) return {};
  if (prehash.empty()) return PureFrame(context);
  const std::array<uint8_t, 2> head = {1, static_cast<uint8_t>(context.size())};
  return Concat({head, context, kOidPrefix, View(&PrehashNamed(prehash)->oid_arc, 1)});
}

absl::StatusOr<Bytes> FrameFor(const AlgorithmInfo& algorithm, View context,
                               std::string_view prehash, size_t message_size) {
  const std::string flaw = FlawInFrame(algorithm, context, prehash, message_size);
  if (!flaw.empty()) return Error(Reason::kBadRequest, flaw);
  return CheckedFrame(algorithm, context, prehash);
}

}  // namespace leafkeep
