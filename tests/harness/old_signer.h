// Another signer's key, as the source of an import.

#ifndef LEAFKEEP_TESTS_HARNESS_OLD_SIGNER_H_
#define LEAFKEEP_TESTS_HARNESS_OLD_SIGNER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/signer.h"
#include "leafkeep/v1/key_service.pb.h"

namespace leafkeep::harness {

// Its secret is made of `fill`, and it makes its trees as Leafkeep does.
class OldSigner {
 public:
  OldSigner(std::string_view algorithm, char fill);

  const std::string& public_key() const { return public_key_; }
  std::string Sign(uint64_t leaf) const;

  // With the true public key, whatever `algorithm` says.
  v1::ImportKeyRequest ImportAs(std::string_view key, std::string_view algorithm,
                                uint64_t next_leaf) const;

 private:
  Tree Build(TreeId id) const;

  std::string secret_;
  std::unique_ptr<Signer> signer_;
  std::string public_key_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_OLD_SIGNER_H_
