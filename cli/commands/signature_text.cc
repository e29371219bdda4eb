#include "cli/commands/signature_text.h"

#include "absl/strings/escaping.h"
#include "base/armor.h"
#include "cli/shell/console.h"
#include "crc32c/crc32c.h"

namespace leafkeep::cli {

Json ToJson(const client::RemoteKey& key, const client::Signature& signature) {
  v1::SignResponse response;
  response.set_signature(AsText(signature.bytes));
  response.set_key(key.name());
  response.set_version(key.version());
  response.set_algorithm(key.algorithm().info().name);
  if (signature.leaf) response.set_leaf(*signature.leaf);
  if (signature.remaining) response.set_remaining(*signature.remaining);
  response.set_replayed(signature.replayed);
  response.set_signature_crc32c(crc32c::Crc32c(signature.bytes.data(), signature.bytes.size()));
  return With(ToJson(response), {{"request_id", signature.request_id}});
}

std::string Describe(const client::RemoteKey& key, const client::Signature& signature) {
  std::string text = absl::StrCat(key.name(), " version ", key.version());
  if (signature.leaf) absl::StrAppend(&text, ", leaf ", *signature.leaf);
  if (signature.replayed) text += ", a repeat that spent nothing";
  if (signature.remaining) {
    absl::StrAppend(&text, ", ", FormatCount(*signature.remaining, "signature"), " left");
  }
  return text;
}

std::string NameForApprovers(const std::string& path) {
  constexpr size_t kLongest = 255;
  if (path == "-") return "";
  const std::string end =
      path.size() > kLongest ? "..." + path.substr(path.size() - kLongest) : path;
  // A path may be any bytes, and the API takes only UTF-8.
  return IsUtf8(end) ? end : absl::CHexEscape(end);
}

}  // namespace leafkeep::cli
