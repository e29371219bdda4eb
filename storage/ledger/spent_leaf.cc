#include "storage/ledger/spent_leaf.h"

#include "storage/ledger/spent_leaf_state.h"

namespace leafkeep {
namespace {

bool Verifies(const OpenVersion& key, uint64_t leaf, View digest, View signature) {
  const Algorithm& algorithm = key.algorithm;
  if (key.usage() == Usage::kStateless) return algorithm.Verify(key.public_key, digest, signature);
  if (algorithm.info().layers == 1)
    return algorithm.VerifyDigest(key.public_key, digest, signature);
  return key.verified_layers.Verify(algorithm, key.public_key, key.checker->TreeFor(leaf, 0).index,
                                    digest, signature);
}

// Names the first release check that `signature` fails, if any. Verifying is not enough: a
// signature under a wrong leaf or randomiser is valid, and would be that leaf's second.
std::string_view FindFault(const OpenVersion& key, uint64_t leaf, Trees trees, View digest,
                           View signature) {
  const bool stateless = key.usage() == Usage::kStateless;  // Then `digest` is the message.
  if (!Verifies(key, leaf, digest, signature)) return "does not verify";
  if (key.usage() == Usage::kStateful && key.algorithm.LeafOf(signature) != leaf) {
    return "names another leaf";
  }
  if (!key.checker->IsGenuine(leaf, digest, signature)) return "has a wrong randomiser";
  // In the SPHINCS family, a fault in a lower tree also leaves the signature valid.
  if (stateless &&
      !ConstantTimeEqual(key.checker->SignDigest(leaf, trees, digest, {}), signature)) {
    return "differs when made again";
  }
  return {};
}

}  // namespace

void SpentLeaf::State::Update(View piece) {
  if (!hashes.has_value()) {
    hashes.emplace(key->signer->StartSign(key->public_key, leaf),
                   key->checker->StartSign(key->public_key, leaf));
  }
  hashes->signers->Update(piece);
  hashes->verifiers->Update(piece);
  hashes->ledgers.Update(piece);
}

absl::StatusOr<Bytes> SpentLeaf::State::Sign(uint64_t recorded_leaf) {
  const auto failed = [&](std::string_view fault) {
    absl::Status status =
        Error(Reason::kSelfCheckFailed, "a signature of ", Describe(key->ref),
              " was withheld because it ", fault,
              ". Retry with the same request id, and have this machine's hardware checked.");
    on_fault(*key, status);
    return status;
  };

  if (!frame.empty()) Update(frame);
  Update(message);
  if (hashes->ledgers.Finish() != digest) {
    if (!streamed) return failed("covers another message");
    return Error(Reason::kChecksumMismatch,
                 "the stream does not have the SHA-256 that its header declared. Send that message "
                 "with the same request id, and it gets the same leaf.");
  }

  std::vector<const EndorsedTree*> layers;
  layers.reserve(trees.size());
  for (const auto& tree : trees) layers.push_back(tree.get());
  Bytes signature = key->signer->SignDigest(leaf, layers, hashes->signers->Finish(), {});
  const std::string_view fault =
      FindFault(*key, recorded_leaf, layers, hashes->verifiers->Finish(), signature);
  if (fault.empty()) return signature;
  Wipe(signature);
  return failed(fault);
}

SpentLeaf::SpentLeaf(Receipt receipt, std::unique_ptr<State> state)
    : receipt_(receipt), state_(std::move(state)) {}
SpentLeaf::SpentLeaf(SpentLeaf&&) noexcept = default;
SpentLeaf& SpentLeaf::operator=(SpentLeaf&&) noexcept = default;
SpentLeaf::~SpentLeaf() = default;

void SpentLeaf::Update(View piece) {
  LK_CHECK(state_ != nullptr && state_->streamed);
  state_->Update(piece);
}

absl::StatusOr<Bytes> SpentLeaf::Sign() && {
  const std::unique_ptr<State> state = std::move(state_);
  if (state == nullptr) return absl::InternalError("this leaf has already signed");
  return state->Sign(receipt_.leaf);
}

}  // namespace leafkeep
