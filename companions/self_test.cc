#include "companions/self_test.h"

#include "core/schemes/self_test.h"

namespace leafkeep::companions {

absl::Status SelfTest(const Registry& registry) {
  // From python-ecdsa and dilithium-py, which share no code with OpenSSL.
  constexpr KnownAnswer kAnswers[] = {
      {"ECDSA-P256-SHA256", "", 0, "616263", "5f60fbd461a2219e6aefa1cd8512e8f1"},
      {"ECDSA-P384-SHA384", "", 0, "616263", "d730ab9cb7497562a7ff2ce198cc4db6"},
      {"Ed25519", "", 0, "616263", "5a03217c7c5f705956ed0e38af18c1e7"},
      {"ML-DSA-44", "", 0, "616263", "7fb23429267987f8cabe187cfe202d1f"},
      {"ML-DSA-65", "", 0, "616263", "4c1ce8f7550c9ad7ed17645aaaa3a1ad"},
      {"ML-DSA-87", "", 0, "616263", "b7ed3651af46196daf09c19bd00393b0"},
  };
  for (const KnownAnswer& answer : kAnswers) RETURN_IF_ERROR(CheckKnownAnswer(registry, answer));
  return absl::OkStatus();
}

}  // namespace leafkeep::companions
