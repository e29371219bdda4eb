// One target for each parser of ours. A target takes any bytes, and aborts if a promise is broken.

#ifndef LEAFKEEP_TESTS_FUZZ_TARGETS_H_
#define LEAFKEEP_TESTS_FUZZ_TARGETS_H_

#include <string_view>

#include "core/bytes.h"

namespace leafkeep::fuzz {

// Each says whether the parser accepted the input, so that a replay can tell that seeds go deep.
// An input is fields that Join made. Their meanings are given here.

bool Verify(View input);           // Set, public key, message, signature.
bool Text(View input);             // A file.
bool KeyAndSignature(View input);  // Set or nothing, key file, signature file.
bool PrivateKey(View input);       // Format, set or nothing, file.
bool X509(View input);             // A certificate, request or CRL.
bool Cms(View input);              // A file.
bool Chain(View input);            // Anchors, chain, CRLs or nothing.
bool Lines(View input);            // A subject, serial, time, digest or last signature.
bool MarkFile(View input);         // A file, less its checksum.
bool HandOver(View input);      // A package or a site's file: as it is, and as the fields of one.
bool AnchorCopy(View input);    // One copy of the TPM's table.
bool TreeRecord(View input);    // Shape, endorsement, nodes.
bool PolicyFile(View input);    // A policy, the claims of a token.
bool KeySetFile(View input);    // A key set, a token.
bool SettingsFile(View input);  // A file.
bool JsonRequest(View input);   // The name of a request's type, a body.

struct Target {
  std::string_view name;
  bool (*run)(View);
};
inline constexpr Target kTargets[] = {
    {"verify", Verify},
    {"text", Text},
    {"key_and_signature", KeyAndSignature},
    {"private_key", PrivateKey},
    {"x509", X509},
    {"mark_file", MarkFile},
    {"tree_record", TreeRecord},
    {"cms", Cms},
    {"chain", Chain},
    {"lines", Lines},
    {"package", HandOver},
    {"anchor_table", AnchorCopy},
    {"policy", PolicyFile},
    {"key_set", KeySetFile},
    {"settings", SettingsFile},
    {"json_request", JsonRequest},
};

// Puts a separator between the fields. Unlike lengths, it survives insertions and deletions.
Bytes Join(std::initializer_list<View> fields);

// The time at which Chain checks, and a set whose signature Lines looks for in an image.
inline constexpr int64_t kNow = 1'800'000'000;
inline constexpr std::string_view kImageSet = "LMS-SHA256_M24_H5_W8";

// The fingerprint that MarkFile expects, repeated 32 times.
inline constexpr uint8_t kFingerprintByte = 0x5a;

}  // namespace leafkeep::fuzz

#endif  // LEAFKEEP_TESTS_FUZZ_TARGETS_H_
