#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kerf::detail {

/// The URI of each buffer as the JSON of a glTF file has it, or "". tinygltf shows them only after
/// it has opened their files.
std::vector<std::string> gltf_buffer_uris(std::string_view json);

/// With a byte for each %XX (RFC 3986). Any other percent sign stays, and so does a plus.
std::string percent_decoded(std::string_view uri);

}  // namespace kerf::detail
