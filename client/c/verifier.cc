#include "client/c/verifier.h"

#include <memory>
#include <utility>

#include "core/verifier.h"

// NOLINTBEGIN(readability-identifier-naming): these names are C's.
struct leafkeep_verifier {
  leafkeep::Verifier verifier;
};

leafkeep_verifier* leafkeep_verifier_start(const leafkeep_signature* signature) {
  const auto text = [](const char* or_null) { return or_null == nullptr ? "" : or_null; };
  return new leafkeep_verifier{
      {text(signature->algorithm),
       {signature->public_key, signature->public_key_size},
       {signature->signature, signature->signature_size},
       {{signature->context, signature->context_size}, text(signature->prehash)}}};
}

void leafkeep_verifier_update(leafkeep_verifier* verifier, const uint8_t* piece, size_t size) {
  verifier->verifier.Update({piece, size});
}

bool leafkeep_verifier_finish(leafkeep_verifier* verifier, leafkeep_details* details) {
  const std::unique_ptr<leafkeep_verifier> owned(verifier);
  const leafkeep::Verdict verdict = std::move(owned->verifier).Finish();
  if (details != nullptr) {
    *details = {.has_leaf = verdict.leaf.has_value(), .leaf = verdict.leaf.value_or(0)};
    verdict.refusal.copy(details->refusal, sizeof details->refusal - 1);
  }
  return verdict.valid;
}

bool leafkeep_verify(const leafkeep_signature* signature, const uint8_t* message,
                     size_t message_size, leafkeep_details* details) {
  leafkeep_verifier* verifier = leafkeep_verifier_start(signature);
  leafkeep_verifier_update(verifier, message, message_size);
  return leafkeep_verifier_finish(verifier, details);
}
// NOLINTEND(readability-identifier-naming)
