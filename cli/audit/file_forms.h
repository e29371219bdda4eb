// The ways in which `leafkeep` signs a file, and the digest that each leaves in the ledger.

#ifndef LEAFKEEP_CLI_AUDIT_FILE_FORMS_H_
#define LEAFKEEP_CLI_AUDIT_FILE_FORMS_H_

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/shell/files.h"
#include "core/algorithm.h"

namespace leafkeep::cli {

struct Form {
  std::string how;  // Such as "its sha384 digest".
  Bytes digest;
};

// It reads the file once for each hash, however often it is asked.
class FileForms {
 public:
  static absl::StatusOr<FileForms> Open(const std::string& path);

  const std::string& name() const { return file_.name(); }
  const InputFile& file() const { return file_; }

  // Whole; as a SHA-2 digest or pre-hash; under `prehash`, if that is given; as the content of a
  // CMS or COSE signature; and, if the file is a certificate or the like, as the part that is
  // signed.
  absl::StatusOr<std::vector<Form>> With(const Algorithm& algorithm, View context,
                                         const std::string& prehash);

 private:
  explicit FileForms(InputFile file) : file_(std::move(file)) {}

  // Of `frame` and then the file.
  absl::StatusOr<Bytes> Hash(std::string_view function, const Bytes& frame = {});

  InputFile file_;
  std::vector<Bytes> signed_parts_;
  std::map<std::pair<std::string_view, Bytes>, Bytes> hashes_;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_FILE_FORMS_H_
