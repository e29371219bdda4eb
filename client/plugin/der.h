// The little DER that the plug-ins write. formats/der.h needs OpenSSL's library.

#ifndef LEAFKEEP_CLIENT_PLUGIN_DER_H_
#define LEAFKEEP_CLIENT_PLUGIN_DER_H_

#include <string_view>

#include "formats/der.h"

namespace leafkeep::plugin {

using formats::Tag;

// For less than 64 KiB, which is more than any key has.
Bytes Element(Tag tag, View contents);
Bytes OidElement(std::string_view dotted);

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_DER_H_
