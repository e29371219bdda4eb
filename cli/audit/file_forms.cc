#include "cli/audit/file_forms.h"

#include "base/crypto.h"
#include "companions/ecdsa.h"
#include "core/framing.h"
#include "formats/cose.h"
#include "formats/digest.h"
#include "formats/pki/cms.h"
#include "formats/pki/signed_part.h"

namespace leafkeep::cli {

absl::StatusOr<FileForms> FileForms::Open(const std::string& path) {
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path));
  FileForms forms(std::move(file));
  if (forms.file_.size() <= kMaxSmallFileSize) {
    ASSIGN_OR_RETURN(const Bytes contents, forms.file_.ReadAll());
    forms.signed_parts_ = pki::SignedPartsOf(contents);
  }
  return forms;
}

absl::StatusOr<std::vector<Form>> FileForms::With(const Algorithm& algorithm, View context,
                                                  const std::string& prehash) {
  std::vector<Form> forms;
  const auto add = [&](std::string how, View message, std::string_view function = "") {
    const absl::StatusOr<Bytes> frame =
        FrameFor(algorithm.info(), context, function, message.size());
    if (frame.ok()) forms.push_back({std::move(how), ToBytes(Sha256Of({*frame, message}))});
  };
  for (const auto& function : {std::string(), prehash}) {  // The file may be a ready pre-hash.
    const absl::StatusOr<Bytes> frame = FrameFor(algorithm.info(), context, function, file_.size());
    if (!frame.ok()) continue;
    ASSIGN_OR_RETURN(Bytes digest, Hash("sha256", *frame));
    forms.push_back({"the file itself", std::move(digest)});
  }
  for (const char* function : {"sha256", "sha384", "sha512"}) {
    ASSIGN_OR_RETURN(const Bytes digest, Hash(function));
    add(absl::StrCat("its ", function, " digest"), digest);
    add(absl::StrCat("its ", function, " pre-hash"), digest, function);
  }
  if (!prehash.empty()) {
    ASSIGN_OR_RETURN(const Bytes digest, Hash(prehash));
    add(absl::StrCat("its ", prehash, " pre-hash"), digest, prehash);
  }
  ASSIGN_OR_RETURN(
      const std::optional<Bytes> attributes,
      pki::CmsMessage(algorithm, [&](std::string_view function) { return Hash(function); }));
  if (attributes) add("the attributes of its CMS signature", *attributes);
  if (const absl::StatusOr<Bytes> prefix = formats::CosePrefix(algorithm, file_.size());
      prefix.ok()) {
    constexpr const char* kHow = "the payload of its COSE signature";
    const AlgorithmInfo& info = algorithm.info();
    ASSIGN_OR_RETURN(Bytes digest, Hash("sha256", Concat({CheckedFrame(info, {}, ""), *prefix})));
    forms.push_back({kHow, std::move(digest)});
    if (companions::IsEcdsa(info)) {  // A long message goes to it as a digest.
      ASSIGN_OR_RETURN(const Bytes own, Hash(info.own_prehash, *prefix));
      add(kHow, own, info.own_prehash);
    }
  }
  for (const Bytes& part : signed_parts_) add("the part of it that is signed", part);
  return forms;
}

absl::StatusOr<Bytes> FileForms::Hash(std::string_view function, const Bytes& frame) {
  ASSIGN_OR_RETURN(const Prehash* known, FindPrehash(function));
  Bytes& digest = hashes_[{known->name, frame}];
  if (!digest.empty()) return digest;
  ASSIGN_OR_RETURN(digest, formats::DigestOfPieces(known->name, [&](formats::PieceSink sink) {
                     RETURN_IF_ERROR(sink(frame));
                     return file_.Read("Hashing", sink);
                   }));
  return digest;
}

}  // namespace leafkeep::cli
