// Tags, which show that a stored row is as a holder of the KEK wrote it.

#ifndef LEAFKEEP_STORAGE_TABLES_TAGGER_H_
#define LEAFKEEP_STORAGE_TABLES_TAGGER_H_

#include <cstdint>
#include <string_view>

#include "base/crypto.h"
#include "core/secret.h"

namespace leafkeep {

// Bound to one key version, or with a fingerprint of zeros to the record key. Thread-safe.
class Tagger {
 public:
  Tagger(int64_t id, const Digest& fingerprint, View tag_key)
      : id_(id), fingerprint_(fingerprint), tag_key_(tag_key) {}

  // The start of a row's fields, to which the caller adds every other column.
  Fields Begin(std::string_view label) const {
    Fields fields(label);
    fields.Add(fingerprint_).Add(id_);
    return fields;
  }
  Mac ForManyRows() const { return Mac(tag_key_.view()); }
  Bytes Tag(const Fields& fields) const { return ForManyRows().TagOf(fields.bytes()); }
  bool Matches(const Fields& fields, View tag) const { return ConstantTimeEqual(Tag(fields), tag); }

 private:
  int64_t id_;
  Digest fingerprint_;
  Secret tag_key_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_TAGGER_H_
