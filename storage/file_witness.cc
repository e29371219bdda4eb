#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <filesystem>

#include "absl/time/clock.h"
#include "storage/file.h"
#include "storage/mark_file.h"
#include "storage/witness.h"

namespace leafkeep {
namespace {

// Its presence tells a witness from a volume that was not mounted.
constexpr std::string_view kLabelName = "leafkeep-witness";
constexpr std::string_view kLabel = "Leafkeep witness, format 1. Never restore this folder.\n";

class FileWitness final : public Witness {
 public:
  FileWitness(std::string folder, absl::Duration stall_timeout)
      : folder_(std::move(folder)), patience_(2 * stall_timeout) {}

  absl::Status Create() override {
    std::error_code error;
    if (std::filesystem::create_directories(folder_, error)) {
      std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, error);
      RETURN_IF_ERROR(Explain(SyncParent(PathOf("../."))));
    }
    RETURN_IF_ERROR(Explain(CreateFileOnce(PathOf(kLabelName), AsView(kLabel))));
    return Open();
  }

  absl::Status Open() override {
    absl::StatusOr<File> label = File::Open(PathOf(kLabelName), O_RDONLY);
    if (absl::IsNotFound(label.status())) {
      return Error(Reason::kWitnessUnavailable, "there is no witness in ", folder_,
                   ". Check --witness and its volume. For a new database, run `leafkeepd init`.");
    }
    RETURN_IF_ERROR(Explain(label.status()));
    std::array<uint8_t, kLabel.size()> buffer;
    const absl::StatusOr<View> contents = label->Read(buffer);
    RETURN_IF_ERROR(Explain(contents.status()));
    if (AsText(*contents) == kLabel) return absl::OkStatus();
    return Error(Reason::kWitnessUnavailable, PathOf(kLabelName),
                 " is damaged, or from a newer release. Run that release, or delete this one file "
                 "and run `leafkeepd init`.");
  }

  absl::StatusOr<std::optional<uint64_t>> ClusterId() override { return std::nullopt; }

  absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) override {
    RETURN_IF_ERROR(Open());
    std::vector<Mark> marks;
    for (const Digest& fingerprint : fingerprints) {
      // Without the lock, which a paused daemon may hold. Only a read that met a write needs it.
      absl::StatusOr<Record> record = Load(fingerprint, O_RDONLY, kNoLock);
      if (record.ok() && !record->mark.intact()) {
        ASSIGN_OR_RETURN(marks.emplace_back(), MarkOf(Load(fingerprint, O_RDONLY, LOCK_SH)));
      } else {
        ASSIGN_OR_RETURN(marks.emplace_back(), MarkOf(record));
      }
    }
    return marks;
  }

  absl::StatusOr<bool> Grant(const Digest& fingerprint, const Digest& binding, uint64_t first,
                             uint64_t count) override {
    absl::StatusOr<Record> record = Load(fingerprint, O_RDWR, LOCK_EX);
    ASSIGN_OR_RETURN(Mark mark, MarkOf(record));
    if (!mark.intact() || mark.state != KeyState::kEnabled || mark.binding != binding ||
        mark.next_leaf != first || first + count > mark.leaf_limit) {
      return false;
    }
    mark.next_leaf = first + count;
    RETURN_IF_ERROR(Store(*record, fingerprint, mark));
    return true;
  }

  absl::StatusOr<Mark> Update(const Digest& fingerprint, Change change) override {
    RETURN_IF_ERROR(Open());
    // An empty file, which this may leave behind, is a missing mark.
    absl::StatusOr<Record> record = Load(fingerprint, O_RDWR | O_CREAT, LOCK_EX);
    RETURN_IF_ERROR(Explain(record.status()));
    Mark mark = record->mark;
    RETURN_IF_ERROR(change(mark));
    if (mark.intact() && mark != record->mark) {
      RETURN_IF_ERROR(Store(*record, fingerprint, mark));
      RETURN_IF_ERROR(Explain(SyncParent(PathOf(kLabelName))));
    }
    return mark;
  }

 private:
  static constexpr int kNoLock = 0;

  struct Record {
    File file;  // Holds the lock.
    size_t size;
    Mark mark;
  };

  std::string PathOf(std::string_view name) const { return absl::StrCat(folder_, "/", name); }

  absl::StatusOr<Record> Load(const Digest& fingerprint, int flags, int lock) const {
    ASSIGN_OR_RETURN(File file, File::Open(PathOf(ToHex(fingerprint) + ".mark"), flags));
    const absl::Time deadline = absl::Now() + patience_;
    while (lock != kNoLock) {
      ASSIGN_OR_RETURN(const bool locked, file.TryLock(lock));
      if (locked) break;
      if (absl::Now() > deadline) return absl::UnavailableError("a stalled daemon holds a mark");
      absl::SleepFor(absl::Milliseconds(1));
    }
    std::array<uint8_t, kMarkFileSize + 1> buffer;
    ASSIGN_OR_RETURN(const View contents, file.Read(buffer));
    return Record{std::move(file), contents.size(), DecodeMarkFile(fingerprint, contents)};
  }

  static absl::StatusOr<Mark> MarkOf(const absl::StatusOr<Record>& record) {
    if (absl::IsNotFound(record.status())) return Mark{.condition = Mark::kMissing};
    RETURN_IF_ERROR(Explain(record.status()));
    return record->mark;
  }

  static absl::Status Store(Record& record, const Digest& fingerprint, const Mark& mark) {
    RETURN_IF_ERROR(Explain(record.file.Overwrite(EncodeMarkFile(fingerprint, mark), record.size)));
    record.file.Sync();
    return absl::OkStatus();
  }

  static absl::Status Explain(const absl::Status& status) {
    if (status.ok()) return status;
    return Error(Reason::kWitnessUnavailable, "the witness failed: ", status.message(),
                 ". Check its folder, then retry with the same request id.");
  }

  const std::string folder_;
  const absl::Duration patience_;
};

}  // namespace

std::unique_ptr<Witness> NewFileWitness(std::string folder, absl::Duration stall_timeout) {
  return std::make_unique<FileWitness>(std::move(folder), stall_timeout);
}

}  // namespace leafkeep
