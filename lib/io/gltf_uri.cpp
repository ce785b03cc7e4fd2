#include "io/gltf_uri.hpp"

#include <charconv>
#include <nlohmann/json.hpp>

namespace kerf::detail {

std::vector<std::string> gltf_buffer_uris(std::string_view json) {
  const auto whole = nlohmann::json::parse(json, nullptr, false);
  std::vector<std::string> uris;
  if (!whole.contains("buffers")) return uris;
  for (const nlohmann::json& buffer : whole["buffers"]) {
    const bool named = buffer.contains("uri") && buffer["uri"].is_string();
    uris.push_back(named ? buffer["uri"].get<std::string>() : "");
  }
  return uris;
}

std::string percent_decoded(std::string_view uri) {
  std::string name;
  while (!uri.empty()) {
    unsigned char byte = 0;
    const char* const first = uri.data();
    const bool escape = uri.size() >= 3 && uri.front() == '%' &&
                        std::from_chars(first + 1, first + 3, byte, 16).ptr == first + 3;
    name += escape ? static_cast<char>(byte) : uri.front();
    uri.remove_prefix(escape ? 3 : 1);
  }
  return name;
}

}  // namespace kerf::detail
