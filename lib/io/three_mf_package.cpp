#include "io/three_mf_package.hpp"

#include <zip.h>

#include <algorithm>

#include "io/scene_uri.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

// Meshes unpack to some 5 to 20 times their size, and a zip bomb to 1,000 times.
constexpr std::uint64_t most_unpacked_ratio = 100;
constexpr std::uint64_t always_unpacked_bytes = std::uint64_t{32} << 20;

zip_t* open_zip(const std::string& bytes, const InputFile& file) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> cleanup(&error, zip_error_fini);
  if (zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error)) {
    if (zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, &error)) return archive;
    zip_source_free(source);
  }
  const bool cut = bytes.starts_with("PK") && zip_error_code_zip(&error) == ZIP_ER_NOZIP;
  file.fail(std::string("cannot read it as 3MF: ") +
            (cut ? "the zip archive is cut short" : zip_error_strerror(&error)));
}

}  // namespace

ThreeMfPackage::ThreeMfPackage(InputFile& file)
    : file_(file), bytes_(file.read_all()), archive_(open_zip(bytes_, file), zip_discard) {
  const zip_int64_t count = zip_get_num_entries(archive_.get(), 0);
  for (zip_int64_t i = 0; i < count; ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) entries_.emplace(key_of(name), i);
  }
}

std::string ThreeMfPackage::key_of(const std::string& name) {
  std::string key = uri_decoded(name);
  std::transform(key.begin(), key.end(), key.begin(),
                 [](char c) { return c == '\\' ? '/' : lower(c); });
  return key.erase(0, key.find_first_not_of("./"));
}

std::string ThreeMfPackage::unpack(const std::string& name) {
  const auto fail = [&](const std::string& cause) {
    file_.fail("cannot read it as 3MF: the part " + excerpt(name) + ' ' + cause);
  };
  const auto entry = entries_.find(key_of(name));
  if (entry == entries_.end()) fail("is not in the archive");
  zip_stat_t stated;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> part(
      zip_fopen_index(archive_.get(), entry->second, 0), zip_fclose);
  if (!part || zip_stat_index(archive_.get(), entry->second, 0, &stated) != 0) {
    fail(std::string("does not open: ") + zip_strerror(archive_.get()));
  }
  const std::uint64_t limit = std::max(always_unpacked_bytes, most_unpacked_ratio * bytes_.size());
  if (stated.size > limit - unpacked_) {
    fail("unpacks to " + std::to_string(stated.size) + " bytes, and the limit for a file of this " +
         "size is " + std::to_string(limit) + " in all; zip it again with less compression");
  }
  unpacked_ += stated.size;

  // Memory is set aside as the data bears the stated size out. The checksum is tested at the end of
  // the data, so a byte more than stated is asked for.
  std::string bytes;
  std::size_t size = 0;
  while (size <= stated.size) {
    bytes.resize(std::min<std::uint64_t>(stated.size + 1, size + 65536));
    const zip_int64_t added = zip_fread(part.get(), &bytes[size], bytes.size() - size);
    if (added < 0) fail(std::string("is damaged: ") + zip_file_strerror(part.get()));
    if (added == 0) break;
    size += added;
  }
  if (size != stated.size) fail("is damaged: it does not have its stated size");
  bytes.resize(size);
  return bytes;
}

}  // namespace kerf::detail
