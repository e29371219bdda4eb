// The quickest sets that between them use every family and every kernel. No answer comes from this
// code: a change that alters one would make a key sign differently after an upgrade.

#include "core/schemes/self_test.h"

namespace leafkeep {

std::span<const KnownAnswer> SelfTestAnswers() {
  static constexpr KnownAnswer kAnswers[] = {
      {"SLH-DSA-SHA2-128f",
       "9b20eac5e39d5a5bb767acd68ab80aed8d7948b93575ec87ccf33595e5bd492ad488557cb197cd77993bc1f3"
       "4c19f211",
       0, "616263", "e5f4de141836e09e64e019729b886140"},
      {"SPHINCS-A-SHA2-192f", "", 0, "", "6b12f66d339506cb37824e1a8328adac"},
      {"K-SPHINCS-LSH-256f", "", 0, "", "5ac80d9660cfff0f74f254ea7f9d00fb"},
  };
  return kAnswers;
}

}  // namespace leafkeep
