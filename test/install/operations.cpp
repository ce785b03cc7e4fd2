// Prints the refusal of an operation that does not exist, which lists those that do. A linker could
// drop them from a static library.

#include <iostream>

#include <kerf/kerf.hpp>

int main() {
  try {
    kerf::TuneOptions options;
    options.operations = {"none"};
    kerf::tune({}, options);
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
  }
}
