// The stateless schemes: one engine (FIPS 205), of which each set is a hash, an encoding and a row.

#ifndef LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_H_
#define LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_H_

#include <cstddef>
#include <memory>
#include <string>

#include "core/algorithm.h"
#include "core/encoding.h"
#include "core/schemes/sphincs/fors.h"
#include "core/schemes/sphincs/sphincs_hash.h"

namespace leafkeep::sphincs {

struct Params {
  size_t n;
  int d;       // The layers of the hypertree.
  int height;  // Of one tree: the standard's h'.
  Fors fors;
  Suite suite;
  std::unique_ptr<const Encoding> encoding;
};

// Signs and verifies messages that are already framed: slh_sign_internal and slh_verify_internal.
// The secret is SK.seed || SK.prf || PK.seed. Its signer keeps only the top tree, and takes either
// no entropy or n bytes.
std::unique_ptr<const Algorithm> NewAlgorithm(std::string name, const Family& family,
                                              Params params);

}  // namespace leafkeep::sphincs

#endif  // LEAFKEEP_CORE_SCHEMES_SPHINCS_SPHINCS_H_
