// Finds the files in a folder of releases that may be signatures.

#ifndef LEAFKEEP_CLI_AUDIT_SIGNATURE_FOLDER_H_
#define LEAFKEEP_CLI_AUDIT_SIGNATURE_FOLDER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace leafkeep::cli {

struct SignatureFile {
  std::string path;
  std::string message;  // For X.sig it is X, if that exists. Otherwise it is empty.
  bool named_so;        // Whether it ends in .sig.
  bool too_large;       // To be a signature.
};

// With its subfolders, by path. It leaves out each X that has an X.sig.
absl::StatusOr<std::vector<SignatureFile>> ListSignatureFiles(const std::string& folder);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_SIGNATURE_FOLDER_H_
