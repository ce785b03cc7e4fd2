#pragma once

#include <uriparser/Uri.h>

#include <string>

namespace kerf::detail {

/// With a byte for each %XX. Any other percent sign stays.
inline std::string uri_decoded(std::string uri, bool plus_is_space = false) {
  const char* const end =
      uriUnescapeInPlaceExA(uri.data(), plus_is_space ? URI_TRUE : URI_FALSE, URI_BR_DONT_TOUCH);
  uri.resize(end - uri.data());
  return uri;
}

}  // namespace kerf::detail
