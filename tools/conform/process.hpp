#pragma once

#include <functional>
#include <string>
#include <vector>

namespace kerf::conform {

/// The path of the running program.
std::string own_program();

/// Runs `command` for at most `seconds`, and gives `take` each whole line of its standard output;
/// `take` must not throw. Returns how it went wrong, such as "was ended by signal 11", or nothing.
std::string run_process(std::vector<std::string> command, double seconds,
                        const std::function<void(const std::string&)>& take);

}  // namespace kerf::conform
