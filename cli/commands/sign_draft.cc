#include "cli/commands/sign_draft.h"

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "base/openssl.h"
#include "cli/commands/signature_text.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "client/errors.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

using pki::Draft;

// The user's labels, and what the draft is about. OpenSSL has written its subject in ASCII.
absl::StatusOr<Labels> LabelsFor(const Draft& draft, Labels labels) {
  for (auto [name, value] : Labels{{"subject", draft.subject}, {"serial", draft.serial}}) {
    if (value.empty()) continue;
    const size_t room = kMaxLabelSize - name.size();
    if (value.size() > room) value = value.substr(0, room - 3) + "...";
    if (!labels.emplace(name, value).second || labels.size() > kMaxLabels) {
      return Error(Reason::kBadRequest, "this command adds the labels subject and serial itself. ",
                   "Give at most ", kMaxLabels - 2, ", with other names.");
    }
  }
  return labels;
}

// Such as "0x1000 (4096)". A short number may have been meant in decimal.
std::string SerialText(const std::string& hex) {
  uint32_t value = 0;
  const bool fits = absl::SimpleHexAtoi(hex, &value);
  return absl::StrCat("0x", hex, fits ? absl::StrCat(" (", value, ")") : "");
}

Json FieldsOf(const Draft& draft) {
  Json fields = {{"warnings", draft.warnings}};
  if (draft.pem_label == "X509 CRL") fields["revoked"] = draft.revoked;
  if (draft.pem_label.starts_with("CERTIFICATE")) fields["subject"] = draft.subject;
  if (!draft.serial.empty()) fields["serial"] = draft.serial;
  return fields;
}

}  // namespace

pki::Signatory SignatoryOf(Session& session, const RemoteKey& key) {
  return {session.registry(), key.algorithm(), key.public_key(), absl::Now()};
}

absl::StatusOr<Exit> SignDraft(Session& session, const RemoteKey& key, const Draft& draft,
                               const Delivery& delivery) {
  const auto file_with = [&](View signature) {
    const Bytes der = draft.finish(signature);
    return delivery.binary ? der : Pem(draft.pem_label, der);
  };
  const size_t size = file_with(Bytes(key.algorithm().info().signature_size)).size();
  ASSIGN_OR_RETURN(const OutputFile output, OutputFile::Prepare(delivery.path, size));
  if (output.is_stdout() && session.json()) {
    return Error(Reason::kBadRequest, "--json needs standard output for itself. Add -o FILE.");
  }
  if (output.is_terminal() && delivery.binary) {
    return Error(Reason::kBadRequest, "the result is binary. Add -o FILE.");
  }
  for (const std::string& input : delivery.inputs) {
    if (output.Replaces(input)) {
      return Error(Reason::kBadRequest, "the output would replace ", input, ". Choose another -o.");
    }
  }
  const AlgorithmInfo& info = key.algorithm().info();
  if (!key.Check(draft.message.size(), {}).ok()) {
    return Error(Reason::kBadRequest, info.name, " signs at most 15 MiB whole, and ",
                 draft.description, ", has ", FormatCount(draft.message.size(), "byte"),
                 ". That needs an HSS or XMSS key.");
  }
  ASSIGN_OR_RETURN(const Labels labels, LabelsFor(draft, delivery.labels));
  ASSIGN_OR_RETURN(const client::Signature signature,
                   key.Sign(draft.message, {.request_id = delivery.request_id,
                                            .labels = labels,
                                            .file_name = delivery.file_name}));
  if (const absl::Status written = output.Write(file_with(signature.bytes)); !written.ok()) {
    return client::WithUnsettled(written, {key.version(), signature.request_id});
  }
  if (session.json()) {
    PrintJson(With(With(ToJson(key, signature), {{"output", output.name()}}), FieldsOf(draft)));
    return Exit::kDone;
  }
  const auto say = output.is_stdout() ? NoteLine : PrintLine;
  for (const std::string& serial : draft.revoked)
    say(absl::StrCat("Revoked serial ", SerialText(serial), "."));
  say(absl::StrCat("Signed ", draft.description, ", into ", output.name(), ": ",
                   Describe(key, signature), "."));
  return Exit::kDone;
}

}  // namespace leafkeep::cli
