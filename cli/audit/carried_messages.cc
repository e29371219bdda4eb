#include "cli/audit/carried_messages.h"

#include <algorithm>

#include "formats/cose.h"
#include "formats/digest.h"
#include "formats/images.h"
#include "formats/pki/signed_part.h"

namespace leafkeep::cli {
namespace {

// Passes on the first `head` bytes of the file, and then the last `tail`.
absl::Status ReadEnds(const InputFile& file, uint64_t head, uint64_t tail,
                      formats::PieceSink sink) {
  uint64_t at = 0;
  return file.Read("Reading", [&](View piece) {
    const auto until = [&](uint64_t end) { return std::clamp(end, at, at + piece.size()) - at; };
    const View first = piece.first(until(head));
    const View last = piece.subspan(until(file.size() - tail));
    at += piece.size();
    RETURN_IF_ERROR(sink(first));
    return sink(last);
  });
}

absl::StatusOr<Bytes> EndsOf(const InputFile& file, uint64_t head, uint64_t tail) {
  Bytes bytes;
  RETURN_IF_ERROR(ReadEnds(file, head, std::min(tail, file.size()), [&](View piece) {
    bytes.insert(bytes.end(), piece.begin(), piece.end());
    return absl::OkStatus();
  }));
  return bytes;
}

absl::Status AddEnvelope(const InputFile& file, std::vector<CarriedMessage>& found) {
  ASSIGN_OR_RETURN(const Bytes whole, file.ReadAll());
  if (file.size() > kMaxSmallFileSize) {  // FileForms has those of a smaller one.
    for (Bytes& part : pki::SignedPartsOf(whole))
      found.push_back({"the part of it that is signed", std::move(part)});
  }
  if (const auto cose = formats::ReadCose(whole).value_or(std::nullopt); cose && cose->payload) {
    found.push_back({"what this COSE signature signs",
                     Concat({cose->Prefix(cose->payload->size()), *cose->payload})});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<CarriedMessage>> MessagesCarriedBy(const InputFile& file) {
  std::vector<CarriedMessage> found;
  ASSIGN_OR_RETURN(const Bytes start, EndsOf(file, formats::kImageStartSize, 0));
  if (const std::optional<formats::HashedParts> parts =
          formats::HashedPartsOf(start, file.size())) {
    for (const std::string_view hash : parts->hashes) {
      ASSIGN_OR_RETURN(Bytes digest, formats::DigestOfPieces(hash, [&](formats::PieceSink sink) {
                         return ReadEnds(file, parts->head, parts->tail, sink);
                       }));
      found.push_back({absl::StrCat("the digest of this ", parts->boot_loader, " image"),
                       std::move(digest), hash});
    }
    return found;
  }
  ASSIGN_OR_RETURN(const Bytes end, EndsOf(file, 0, formats::kImageStartSize));
  for (Bytes& part : pki::SignedPartsOf(formats::RaucSignatureIn(end))) {
    found.push_back(
        {"the signature at the end of this RAUC bundle", std::move(part), "",
         "Only the bundle's signature was looked up. `rauc info` checks that it is valid, "
         "and RAUC checks the contents against it when it installs them."});
  }
  // DER, or a COSE_Sign1 with or without its tag.
  const bool may_be_envelope =
      !start.empty() && (start[0] == 0x30 || start[0] == 0xd2 || start[0] == 0x84);
  if (may_be_envelope && file.size() <= kMaxLargeFileSize)
    RETURN_IF_ERROR(AddEnvelope(file, found));
  return found;
}

}  // namespace leafkeep::cli
