#include "storage/kek/token_pin.h"

#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/armor.h"
#include "base/file.h"
#include "core/status.h"
#include "storage/kek/kek.h"

namespace leafkeep {
namespace {

namespace fs = std::filesystem;

}  // namespace

absl::StatusOr<TokenPin> TokenPin::Read(std::string path, std::shared_ptr<RefusedPins> refused) {
  TokenPin pin(std::move(path), std::move(refused));
  RETURN_IF_ERROR(pin.FollowFile());
  return pin;
}

absl::Status TokenPin::FollowFile() {
  // A pipe can be read only once, and a file may be taken away after the start.
  std::error_code ignored;
  if (changed_at_.has_value() && !fs::is_regular_file(path_, ignored)) return absl::OkStatus();
  const int64_t changed_at = fs::last_write_time(path_, ignored).time_since_epoch().count();
  if (changed_at == changed_at_) return absl::OkStatus();

  RETURN_IF_ERROR(CheckPrivate(path_));
  const absl::StatusOr<Secret> file = ReadSecretFile(path_, "the PIN", kMaxKekFileSize);
  if (!file.ok()) {
    return Error(Reason::kKekUnavailable, file.status().message(), " Check pin-source in --kek.");
  }
  ASSIGN_OR_RETURN(const Secret utf8, DecodeText(file->view(), "the PIN file"));
  const std::string_view text = AsText(utf8.view());
  line_ = Secret(AsView(text.substr(0, text.find('\n'))));
  with_spaces_ = false;
  changed_at_ = changed_at;
  return absl::OkStatus();
}

absl::Status TokenPin::Use(std::string_view token, LogIn log_in) {
  RETURN_IF_ERROR(FollowFile());
  if (line_.size() == 0) return absl::OkStatus();

  const std::string attempt = absl::StrCat(token, "\n", path_, "\n", changed_at_.value_or(0));
  bool known = attempt == last_refused_;
  if (!known && refused_ != nullptr) {
    ASSIGN_OR_RETURN(known, refused_->Contains(AsView(attempt)));
  }

  absl::Status noted;
  if (!known) {
    ASSIGN_OR_RETURN(const bool accepted, Try(log_in));
    if (accepted) return absl::OkStatus();
    last_refused_ = attempt;
    if (refused_ != nullptr) noted = refused_->Add(AsView(attempt));
  }
  return Error(Reason::kKekUnavailable, "the HSM refused the PIN in ", path_,
               ". More tries could lock the HSM, so there is none until that file changes. Correct "
               "the PIN, or mend the HSM and `touch` the file.",
               noted.ok() ? "" : " A restart would try again, because ", AdviceOf(noted));
}

// Spaces at the end are nearly always an editor's. But a PIN may end in one, so that is tried next.
absl::StatusOr<bool> TokenPin::Try(LogIn log_in) {
  const View trimmed = AsView(absl::StripTrailingAsciiWhitespace(AsText(line_.view())));
  if (!with_spaces_ && trimmed.size() < line_.size()) {
    ASSIGN_OR_RETURN(const bool accepted, log_in(trimmed));
    if (accepted) return true;
    with_spaces_ = true;
  }
  return log_in(line_.view());
}

}  // namespace leafkeep
