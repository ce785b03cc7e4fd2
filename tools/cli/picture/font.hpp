#pragma once

namespace kerf::cli {

/// The whole font file that the build embedded (see font.cmake).
const unsigned char* font_bytes();

}  // namespace kerf::cli
