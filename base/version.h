// The release that the programs, the plug-ins and the packages report.

#ifndef LEAFKEEP_BASE_VERSION_H_
#define LEAFKEEP_BASE_VERSION_H_

#include <string_view>

namespace leafkeep {

inline constexpr std::string_view kVersion = "0.2.0";

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_VERSION_H_
