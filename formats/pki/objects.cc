#include "formats/pki/objects.h"

#include <openssl/err.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/armor.h"
#include "core/verifier.h"
#include "formats/identifiers.h"
#include "formats/key_file.h"
#include "formats/public_key.h"

namespace leafkeep::pki {
namespace {

using formats::Content;
using formats::DerReader;

template <typename Owner>
absl::StatusOr<Owner> Decode(auto decode, const Payload& payload, std::string_view what,
                             std::string_view kind) {
  if (auto object = FromDer<Owner>(decode, payload.bytes.view())) return object;
  std::string found = payload.Describe();
  if (!payload.label.empty()) absl::StrAppend(&found, ", labelled ", payload.label);
  if (formats::ContentOf(payload) == Content::kPrivateKey) found = "a private key";
  return Error(Reason::kBadRequest, what, " is not ", kind, ": it holds ", found, ".");
}

// The pieces of `text` between separators, without the backslashes that escape others.
std::vector<std::string> SplitEscaped(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += text[i] == '\\' && i + 1 < text.size() ? text[++i] : text[i];
    }
  }
  return pieces;
}

template <typename Print>
std::string Printed(Print print) {
  const Owned<BIO, BIO_free> text(BIO_new(BIO_s_mem()));
  print(text.get());
  char* start = nullptr;
  const size_t size = BIO_get_mem_data(text.get(), &start);
  return {start, start + size};
}

}  // namespace

absl::StatusOr<std::vector<Certificate>> ReadCertificates(View file, std::string_view what) {
  ASSIGN_OR_RETURN(const std::vector<Payload> blocks, UnarmorAll(file, what));
  std::vector<Certificate> certificates;
  for (const Payload& block : blocks) {
    ASSIGN_OR_RETURN(certificates.emplace_back(),
                     Decode<Certificate>(d2i_X509, block, what, "a certificate"));
  }
  return certificates;
}

absl::StatusOr<Crl> ReadCrl(View file, std::string_view what) {
  ASSIGN_OR_RETURN(const Payload payload, Unarmor(file, what));
  return Decode<Crl>(d2i_X509_CRL, payload, what, "a CRL");
}

absl::StatusOr<Request> ReadRequest(const Registry& registry, View file) {
  constexpr std::string_view kWhat = "the request file";
  ASSIGN_OR_RETURN(const Payload payload, Unarmor(file, kWhat));
  ASSIGN_OR_RETURN(Request request,
                   Decode<Request>(d2i_X509_REQ, payload, kWhat, "a certificate request"));
  if (IsSignedBy(registry, ToDer(i2d_X509_REQ, request.get()),
                 X509_REQ_get_X509_PUBKEY(request.get()))) {
    return request;
  }
  EVP_PKEY* key = X509_REQ_get0_pubkey(request.get());
  const bool valid = key != nullptr && X509_REQ_verify(request.get(), key) == 1;
  ERR_clear_error();
  if (valid) return request;
  return Error(Reason::kBadRequest, "the request's signature is not valid, or is of a type that ",
               "neither Leafkeep nor OpenSSL knows. Ask for a new request.");
}

absl::Status CheckOwnCertificate(const Signatory& signatory, X509* certificate, uint32_t usage,
                                 std::string_view what) {
  const absl::StatusOr<Bytes> key =
      formats::ReadPublicKey(signatory.registry, signatory.algorithm, ToDer(i2d_X509, certificate));
  if (!key.ok() || !Equal(*key, signatory.public_key)) {
    return Error(Reason::kBadRequest, what, ", of ", TextOf(X509_get_subject_name(certificate)),
                 ", is for another key. Check --key and --key-version.");
  }
  const ASN1_TIME* start = X509_get0_notBefore(certificate);
  const ASN1_TIME* end = X509_get0_notAfter(certificate);
  const Time now = ToTime(signatory.now);
  if (ASN1_TIME_compare(start, now.get()) > 0 || ASN1_TIME_compare(now.get(), end) > 0) {
    return Error(Reason::kBadRequest, what, " is valid only from ", TextOf(start), " to ",
                 TextOf(end), ". Renew it, or check this machine's clock.");
  }
  if (usage != KU_DIGITAL_SIGNATURE && (X509_get_extension_flags(certificate) & EXFLAG_CA) == 0) {
    return Error(Reason::kBadRequest, what, " is not that of a CA.");
  }
  if ((X509_get_key_usage(certificate) & usage) == 0) {
    return Error(Reason::kBadRequest, what, " has a key usage that does not allow this.");
  }
  return absl::OkStatus();
}

bool IsSignedBy(const Registry& registry, View der, const X509_PUBKEY* key) {
  DerReader fields = DerReader(der).TakeSequence();
  const View message = fields.TakeElement();
  const formats::Identifier identifier = formats::TakeIdentifier(fields);
  const View signature = fields.TakeBits();
  const auto file = formats::KeyFile::Parse(registry, ToDer(i2d_X509_PUBKEY, key));
  if (!fields.done() || !file.ok() || file->family != identifier.family) return false;

  const absl::StatusOr<const Algorithm*> algorithm = registry.Find(
      formats::SetOfKey(file->family, file->bytes, signature).value_or(identifier.set));
  if (!algorithm.ok() || !file->For(**algorithm).ok()) return false;
  return Verifier(**algorithm, file->bytes, signature).Finish(message).valid;
}

absl::StatusOr<Name> ParseName(std::string_view text) {
  const bool slashes = text.starts_with('/');
  Name name(X509_NAME_new());
  for (const std::string& part : SplitEscaped(text.substr(slashes ? 1 : 0), slashes ? '/' : ',')) {
    auto [type, value] =
        std::pair<std::string, std::string>(absl::StrSplit(part, absl::MaxSplits('=', 1)));
    absl::StripAsciiWhitespace(&type);
    absl::StripAsciiWhitespace(&value);
    if (value.empty()) {
      return Error(Reason::kBadRequest, "\"", part,
                   "\" in the subject is not TYPE=VALUE. Write it ",
                   R"(like "CN=Example Root,O=Example\, Ltd".)");
    }
    if (X509_NAME_add_entry_by_txt(name.get(), type.c_str(), MBSTRING_UTF8, AsView(value).data(),
                                   static_cast<int>(value.size()), -1, 0) != 1) {
      return Error(Reason::kBadRequest, "cannot put \"", part,
                   "\" in the subject: ", LastOpenSslError(),
                   ". The usual types are CN, O, OU, L, ST and C.");
    }
  }
  return name;
}

std::string TextOf(const X509_NAME* name) {
  constexpr auto kFlags = XN_FLAG_RFC2253 & ~XN_FLAG_DN_REV;
  return Printed([&](BIO* out) { X509_NAME_print_ex(out, name, 0, kFlags); });
}

std::string TextOf(const ASN1_TIME* time) {
  return Printed([&](BIO* out) { ASN1_TIME_print_ex(out, time, ASN1_DTFLGS_ISO8601); });
}

std::string LastOpenSslError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "OpenSSL refuses it";
}

Time ToTime(absl::Time time) {
  Time result(ASN1_TIME_set(nullptr, absl::ToTimeT(time)));
  LK_CHECK(result != nullptr);
  return result;
}

}  // namespace leafkeep::pki
