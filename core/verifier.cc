#include "core/verifier.h"

#include <utility>

#include "core/framing.h"
#include "core/schemes/registry.h"

namespace leafkeep {
namespace {

// Never destroyed, so that a thread may still verify while the program exits.
const Registry& SharedRegistry() {
  static const auto* const registry = new Registry(Cpu::Detect());
  return *registry;
}

}  // namespace

struct Verifier::State {
  void Start(const Algorithm& set, View key, View signed_by, const VerifyOptions& options) {
    algorithm = &set;
    public_key = ToBytes(key);
    signature = ToBytes(signed_by);
    context = ToBytes(options.context);
    prehash = options.prehash;
    refusal = FlawInFrame(set.info(), context, prehash, std::nullopt);
    if (!refusal.empty()) return;
    digester = set.StartVerify(public_key, signature);
    if (digester != nullptr) digester->Update(CheckedFrame(set.info(), context, prehash));
  }

  std::shared_ptr<const Algorithm> borrowed;
  const Algorithm* algorithm = nullptr;
  Bytes public_key, signature, context;
  std::string prehash;
  std::string refusal;
  std::unique_ptr<Digester> digester;  // Null if the verdict cannot be "valid".
  size_t message_size = 0;
};

Verifier::Verifier(std::string_view algorithm, View public_key, View signature,
                   const VerifyOptions& options)
    : state_(std::make_unique<State>()) {
  state_->borrowed = SharedRegistry().BorrowOrNull(algorithm);
  if (state_->borrowed == nullptr) {
    state_->refusal = SharedRegistry().AdviceOnName(algorithm);
  } else {
    state_->Start(*state_->borrowed, public_key, signature, options);
  }
}

Verifier::Verifier(const Algorithm& algorithm, View public_key, View signature,
                   const VerifyOptions& options)
    : state_(std::make_unique<State>()) {
  state_->Start(algorithm, public_key, signature, options);
}

Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;
Verifier::~Verifier() = default;

bool Verifier::may_be_valid() const { return state_->digester != nullptr; }

void Verifier::Update(View piece) {
  state_->message_size += piece.size();
  if (may_be_valid()) state_->digester->Update(piece);
}

Verdict Verifier::Finish(View piece) && {
  Update(piece);
  const std::unique_ptr<State> state = std::move(state_);
  if (state->refusal.empty()) {
    state->refusal =
        FlawInFrame(state->algorithm->info(), state->context, state->prehash, state->message_size);
  }
  if (!state->refusal.empty()) return {.refusal = state->refusal};
  if (state->digester == nullptr ||
      !state->algorithm->VerifyDigest(state->public_key, state->digester->Finish(),
                                      state->signature)) {
    return {};
  }
  return {.valid = true, .leaf = state->algorithm->LeafOf(state->signature)};
}

Verdict Verify(std::string_view algorithm, View public_key, View message, View signature,
               const VerifyOptions& options) {
  return Verifier(algorithm, public_key, signature, options).Finish(message);
}

}  // namespace leafkeep
