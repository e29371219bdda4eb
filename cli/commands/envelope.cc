#include "cli/commands/envelope.h"

#include <optional>

#include "formats/cose.h"
#include "formats/digest.h"
#include "formats/pki/cms.h"

namespace leafkeep::cli {
namespace {

// `held` is the content, if it is attached.
absl::StatusOr<pki::Draft> DraftCms(const pki::Signatory& signatory, const EnvelopeJob& job,
                                    const InputFile& content, std::optional<View> held) {
  ASSIGN_OR_RETURN(const Bytes certificates,
                   ReadFile(job.signer_certificate, "the signer's certificate"));
  const auto digest = [&](std::string_view hash) {
    return held ? formats::DigestOf(hash, *held) : content.Digest(hash);
  };
  return pki::DraftCms(signatory, certificates, digest, held);
}

absl::StatusOr<pki::Draft> DraftCose(const Algorithm& algorithm, const std::string& name,
                                     View payload, bool attached) {
  ASSIGN_OR_RETURN(const Bytes prefix, formats::CosePrefix(algorithm, payload.size()));
  return pki::Draft{.description = absl::StrCat(attached ? "an attached" : "a detached",
                                                " COSE signature of ", name),
                    .message = Concat({prefix, payload}),
                    .finish = [&algorithm, payload, attached](View signature) {
                      return formats::WriteCose(algorithm, signature,
                                                attached ? std::optional(payload) : std::nullopt);
                    }};
}

}  // namespace

absl::StatusOr<Bytes> ReadEnveloped(const InputFile& content) {
  if (content.size() <= kMaxEnvelopedSize) return content.ReadAll();
  return Error(Reason::kBadRequest, content.name(), " has over ", kMaxEnvelopedSize >> 20,
               " MiB, the limit for COSE and for attached CMS. Use detached CMS, or sign a ",
               "manifest that holds its digest.");
}

absl::StatusOr<Exit> SignEnvelope(Session& session, const RemoteKey& key, const EnvelopeJob& job,
                                  const Delivery& delivery) {
  const bool cose = job.signer_certificate.empty();
  ASSIGN_OR_RETURN(const InputFile content, InputFile::Open(job.input));
  std::optional<Bytes> held;
  if (cose || job.attached) {
    ASSIGN_OR_RETURN(held, ReadEnveloped(content));
  }
  ASSIGN_OR_RETURN(const pki::Draft draft,
                   cose ? DraftCose(key.algorithm(), content.name(), *held, job.attached)
                        : DraftCms(SignatoryOf(session, key), job, content, held));
  return SignDraft(session, key, draft, delivery);
}

}  // namespace leafkeep::cli
