// usage: code_page plates.obj
//
// A Windows program whose code page is not UTF-8, and whose folders have names outside it. It
// writes below the current folder.

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>

#include <kerf/io/io.hpp>
#include <kerf/kerf.hpp>

namespace {

namespace fs = std::filesystem;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

template <class Work>
void require_refusal(kerf::ErrorCode code, const std::string& part, Work work) {
  try {
    work();
  } catch (const kerf::Error& error) {
    const std::string message = error.what();
    return require(error.code() == code && message.find(part) != std::string::npos,
                   "the wrong refusal: " + message);
  }
  require(false, "nothing was refused with " + part);
}

// Returns the log.
std::string build_mesh(const fs::path& path, kerf::ContextOptions options = {}) {
  std::string log;
  options.log_level = kerf::LogLevel::debug;
  options.log = [&log](kerf::LogLevel, std::string_view line) { log.append(line) += '\n'; };
  kerf::io::make_mesh(kerf::Context(options), kerf::io::read_mesh(path));
  return log;
}

void check_files(const fs::path& mesh) {
  kerf::io::OutputFile file(L"结果.csv");
  file.write("x,y,z\n1,2,3\n");
  file.commit();
  require(kerf::io::read_points(L"结果.csv").size() == 1, "the table did not read back");

  const fs::path half_a_pair = std::wstring(1, 0xD800) + L".obj";
  constexpr kerf::ErrorCode code = kerf::ErrorCode::file;
  require_refusal(code, "\uFFFD.obj: cannot read", [&] { kerf::io::read_mesh(half_a_pair); });
  require_refusal(code, "没有𠀀.obj: cannot read", [] { kerf::io::read_mesh(L"没有𠀀.obj"); });
  require_refusal(code, "没有/表.csv: cannot write", [] { kerf::io::OutputFile(L"没有/表.csv"); });
  require(kerf::io::read_mesh(mesh).triangles.size() == 2, "the mesh did not read");
}

void check_cache(const fs::path& mesh) {
  SetEnvironmentVariableW(L"LOCALAPPDATA", fs::absolute(L"用户").c_str());
  require(build_mesh(mesh).find("compiling") != std::string::npos, "nothing was compiled");
  require(!fs::is_empty(L"用户/kerf/programs"), "nothing was cached");
  const std::string log = build_mesh(mesh);
  require(log.find("compiling") == std::string::npos, "the cache was not used:\n" + log);

  kerf::ContextOptions options;
  options.cache_directory = "用户/kerf";
  require(build_mesh(mesh, options).find("compiling") == std::string::npos,
          "cache_directory was not taken as UTF-8");
  options.cache_directory = "caf\xE9s";
  require_refusal(kerf::ErrorCode::invalid_argument, "not UTF-8",
                  [&] { build_mesh(mesh, options); });
}

void check_trace(const fs::path& mesh) {
  SetEnvironmentVariableW(L"KERF_TRACE", L"跟踪.记录");
  build_mesh(mesh);
  build_mesh(mesh);
  require(fs::file_size(L"跟踪.记录") > 0 && fs::file_size(L"跟踪.1.记录") > 0, "a trace is empty");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    require(argc == 2, "usage: code_page plates.obj");
    require(GetACP() == 1252, "the code page should be Western European");
    const fs::path mesh = L"平板.obj";
    fs::copy_file(argv[1], mesh);
    check_files(mesh);
    check_cache(mesh);
    check_trace(mesh);
    std::cout << "kerf works with names outside the code page\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "code_page: " << error.what() << '\n';
    return 1;
  }
}
#endif
