// A row of key_version loses its stamp in any UPDATE that does not carry it on.

#ifndef LEAFKEEP_STORAGE_TABLES_STAMP_H_
#define LEAFKEEP_STORAGE_TABLES_STAMP_H_

#include <string>

namespace leafkeep {

// The start of an UPDATE that leaves the row as current as it was. Its assignments follow.
inline std::string UpdateVersionSet() {
  return "UPDATE key_version SET stamp = kept_stamp(stamp, xmin), ";
}

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_STAMP_H_
