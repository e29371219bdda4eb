// What only ECDSA has: a hash of its own, and two forms of a signature.

#ifndef LEAFKEEP_COMPANIONS_ECDSA_H_
#define LEAFKEEP_COMPANIONS_ECDSA_H_

#include <memory>
#include <optional>

#include "core/algorithm.h"

namespace leafkeep::companions {

inline bool IsEcdsa(const AlgorithmInfo& info) { return !info.own_prehash.empty(); }

// The rest are only for such a set.

// Its digest, given with `info.own_prehash`, gets the same signature as the message.
std::unique_ptr<Digester> NewOwnHash(const AlgorithmInfo& info);

// Between DER and r || s, each as wide as the curve's order. Nothing if the input is malformed.
std::optional<Bytes> ToFixedWidth(const AlgorithmInfo& info, View der);
std::optional<Bytes> FromFixedWidth(const AlgorithmInfo& info, View fixed);

}  // namespace leafkeep::companions

#endif  // LEAFKEEP_COMPANIONS_ECDSA_H_
