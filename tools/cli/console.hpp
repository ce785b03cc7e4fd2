#pragma once

namespace kerf::cli {

/// Makes standard output pass bytes as they are, and a console show them as UTF-8 until the program
/// exits. Only Windows needs either.
void prepare_console();

/// Whether the stream with this file descriptor is a terminal.
bool is_terminal(int descriptor);

}  // namespace kerf::cli
