// Messages to sign, and how many of them fit one call.

#ifndef LEAFKEEP_CLIENT_BATCHING_H_
#define LEAFKEEP_CLIENT_BATCHING_H_

#include <cstddef>
#include <span>
#include <string>

#include "core/bytes.h"
#include "proto/labels.h"

namespace leafkeep::client {

struct SignOptions {
  // If empty, one is made up, which covers the retries of one call. An id that you store with the
  // key's version also covers a crash.
  std::string request_id;
  Bytes context;
  std::string prehash;         // If set, the message is that digest.
  Labels labels = {};          // For the ledger and for approvers. A retry must have the same.
  bool fixed_width = false;    // For ECDSA: r and then s, in place of DER.
  std::string file_name = {};  // For approvers to read.
};

struct SignItem {
  Bytes message;
  SignOptions options;
};

// How many of the first items stay within the limits of a BatchSign and its reply. At least one.
size_t ItemsInNextCall(std::span<const SignItem> items, size_t signature_size);

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_BATCHING_H_
