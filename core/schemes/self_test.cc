#include "core/schemes/self_test.h"

#include <array>
#include <numeric>
#include <utility>

#include "core/framing.h"
#include "core/hash/sha2.h"
#include "core/schemes/throwaway_key.h"
#include "core/verifier.h"

namespace leafkeep {
namespace {

struct Signed {
  Bytes public_key;
  Bytes signature;
};

// A tree of zeros, but for the nodes that a signature by `leaf` reads.
Tree SparseTree(const TreeShape& shape, uint64_t leaf, View path_and_root) {
  const Rows given(path_and_root, shape.node_size);
  Bytes nodes(shape.ByteSize());
  for (int level = shape.floor; level <= shape.height; ++level) {
    const size_t index = level == shape.height ? 0 : (leaf >> level) ^ 1;
    Copy(given[level], OutRows(Out(nodes).subspan(shape.OffsetOf(level)), shape.node_size)[index]);
  }
  return {shape, std::move(nodes)};
}

Signed Sign(const Algorithm& algorithm, const KnownAnswer& answer, View message) {
  Bytes secret = FromHex(answer.secret).value();
  if (secret.empty()) {
    secret.resize(algorithm.info().secret_size);
    std::iota(secret.begin(), secret.end(), 0);
  }
  ThrowawayKey key(algorithm, secret);
  if (answer.path.empty()) return {key.PublicKey(), key.Sign(answer.leaf, message)};

  const Signer& signer = key.signer();
  const EndorsedTree top{SparseTree(signer.ShapeOf(0), answer.leaf, FromHex(answer.path).value())};
  const Bytes public_key = signer.PublicKey(top.tree);
  return {public_key, signer.Sign(public_key, answer.leaf, std::array{&top}, message)};
}

}  // namespace

absl::Status CheckKnownAnswer(const Registry& registry, const KnownAnswer& answer) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(answer.algorithm));
  const auto failure = [&](std::string_view what) {
    return Error(Reason::kSelfCheckFailed, answer.algorithm, " on ", algorithm->info().kernel, " ",
                 what, " in a known-answer test. The program or the processor is faulty: install ",
                 "the program again, and try --cpu portable or another machine.");
  };
  Bytes text = FromHex(answer.message).value();
  ASSIGN_OR_RETURN(const Bytes frame, FrameFor(algorithm->info(), {}, "", text.size()));
  const auto [public_key, signature] = Sign(*algorithm, answer, Concat({frame, text}));
  std::array<uint8_t, 16> digest;
  Sha256(Cpu{}).Digest({public_key, signature}, digest);
  if (ToHex(digest) != answer.digest) return failure("made a wrong key or signature");

  const auto verifies = [&] {
    return Verifier(*algorithm, public_key, signature).Finish(text).valid;
  };
  if (!verifies()) return failure("refused a signature");
  text.push_back(0);
  if (verifies()) return failure("took a wrong message");
  return absl::OkStatus();
}

absl::Status SelfTest(const Registry& registry) {
  for (const KnownAnswer& answer : SelfTestAnswers()) {
    RETURN_IF_ERROR(CheckKnownAnswer(registry, answer));
  }
  return absl::OkStatus();
}

}  // namespace leafkeep
