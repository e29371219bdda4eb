#include "storage/kek/kek.h"

#include <sys/stat.h>

#include "base/crypto.h"

namespace leafkeep {

Bytes KekSample::Aad() { return ToBytes(Fields("leafkeep kek id").bytes()); }

Bytes KekSample::ShortId(View wrapped_under_zero_nonce) {
  const Digest digest = Sha256Of({wrapped_under_zero_nonce.subspan(kGcmNonceSize)});
  return ToBytes(View(digest).first(kShortIdSize));
}

absl::Status CheckPrivate(const std::string& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode) || (info.st_mode & S_IROTH) == 0) {
    return absl::OkStatus();
  }
  return Error(Reason::kKekUnavailable, "every user of this machine may read ", path,
               ". Run `chmod o-rwx ", path,
               "`. If anyone may have read it, also replace the KEK or the PIN.");
}

}  // namespace leafkeep
