#include "io/las.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "io/bytes.hpp"
#include "io/records.hpp"
#include "io/table_columns.hpp"

namespace kerf::detail {
namespace {

/// The offsets of the fields of the public header block.
namespace las_field {
constexpr std::size_t major = 24;
constexpr std::size_t minor = 25;
constexpr std::size_t header_size = 94;
constexpr std::size_t points_offset = 96;
constexpr std::size_t format = 104;
constexpr std::size_t record_size = 105;
constexpr std::size_t short_count = 107;
constexpr std::size_t scales = 131;
constexpr std::size_t offsets = 155;
constexpr std::size_t waveforms_offset = 227;  // From 1.3 on.
constexpr std::size_t extended_offset = 235;   // From 1.4 on, as are the next two.
constexpr std::size_t extended_count = 243;
constexpr std::size_t long_count = 247;
}  // namespace las_field

class LasTable : public RowSource {
 public:
  LasTable(InputFile file, const TableSchema& schema) : file_(std::move(file)) {
    read_header();
    read_format();
    read_count();
    read_placement();
    if (!schema.is_of_points()) file_.fail("a LAS file holds points, not rays");
    constexpr std::array<std::string_view, 3> names = {"x", "y", "z"};
    const TableHeader header = find_named_columns(names, schema, file_, remarks);
    axes_ = header.cells;
    axes_.resize(schema.width_of(header));
  }

  io::Rows read(std::size_t most) override {
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(most, count_ - done_));
    std::vector<double> numbers;
    numbers.reserve(count * axes_.size());
    const auto take = [&](std::size_t, const char* record) {
      for (const std::size_t axis : axes_) {
        numbers.push_back(load_number<std::int32_t>(record + 4 * axis) * scale_[axis] +
                          offset_[axis]);
      }
      withheld_ += (load_number<std::uint8_t>(record + 15) & withheld_bit_) != 0 ? 1 : 0;
    };
    for_each_record(file_, first_byte_ + done_ * record_size_, record_size_, count, take);
    done_ += count;
    if (done_ == count_ && count != 0 && withheld_ != 0) {
      remarks.push_back("points that are marked as withheld are read like the others: " +
                        std::to_string(withheld_) + " of " + std::to_string(count_));
    }
    return {std::move(numbers), axes_.size()};
  }

 private:
  template <class Number>
  [[nodiscard]] Number field(std::size_t offset) const {
    return load_number<Number>(&header_[offset]);
  }

  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const {
    file_.fail("offset " + std::to_string(offset) + ": " + cause);
  }

  void read_header() {
    constexpr std::array<std::size_t, 5> sizes = {227, 227, 227, 235, 375};
    size_ = file_.size();
    file_.read(header_.data(), 4);
    if (std::string_view(header_.data(), 4) != "LASF") {
      fail_at(0, "this is no LAS point cloud, which begins with LASF");
    }
    file_.read(&header_[4], sizes[0] - 4);
    // Writers of LAZ set one of the format's two highest bits.
    if (field<std::uint8_t>(las_field::format) >= 64) {
      file_.fail(
          "this is LAZ, a compressed LAS, which kerf does not read; decompress it with "
          "'laszip -i IN.laz -o OUT.las' or 'pdal translate IN.laz OUT.las'");
    }
    const unsigned major = field<std::uint8_t>(las_field::major);
    minor_ = field<std::uint8_t>(las_field::minor);
    if (major != 1 || minor_ >= sizes.size()) {
      fail_at(las_field::major, "this is LAS " + std::to_string(major) + "." +
                                    std::to_string(minor_) +
                                    ", but kerf reads 1.0 to 1.4; convert it with 'pdal translate "
                                    "IN.las OUT.las'");
    }
    // Some writers of 1.3 leave out its one new field.
    const std::size_t size = field<std::uint16_t>(las_field::header_size);
    if (size < (minor_ == 4 ? sizes[4] : sizes[0])) {
      fail_at(las_field::header_size, "a header of " + std::to_string(size) +
                                          " bytes is too short for LAS 1." +
                                          std::to_string(minor_));
    }
    file_.read(&header_[sizes[0]], std::min(size, sizes[minor_]) - sizes[0]);
    first_byte_ = field<std::uint32_t>(las_field::points_offset);
    if (first_byte_ < size) fail_at(las_field::points_offset, "the points begin inside the header");
  }

  void read_format() {
    constexpr std::array<std::size_t, 11> sizes = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    const unsigned format = field<std::uint8_t>(las_field::format);
    if (format >= sizes.size()) {
      fail_at(las_field::format,
              "unknown point format " + std::to_string(format) + "; LAS has 0 to 10");
    }
    record_size_ = field<std::uint16_t>(las_field::record_size);
    if (record_size_ < sizes[format]) {
      fail_at(las_field::record_size, "a point of format " + std::to_string(format) + " takes " +
                                          std::to_string(sizes[format]) + " bytes, not " +
                                          std::to_string(record_size_));
    }
    // LAS 1.0 has no such mark, and uses the whole byte for the class.
    if (minor_ != 0) withheld_bit_ = format < 6 ? 0x80 : 0x04;
  }

  void read_count() {
    // LAS 1.4 has the count in 64 bits, and may leave the older field at zero.
    const std::uint64_t short_count = field<std::uint32_t>(las_field::short_count);
    const auto long_count = field<std::uint64_t>(las_field::long_count);
    if (short_count != 0 && long_count != 0 && short_count != long_count) {
      fail_at(las_field::long_count, "the header announces both " + std::to_string(short_count) +
                                         " and " + std::to_string(long_count) + " points");
    }
    count_ = std::max(short_count, long_count);
    const std::string claim = "the header announces " + std::to_string(count_) + " points, but ";
    if (first_byte_ > size_ || count_ > (size_ - first_byte_) / record_size_) {
      file_.fail(claim + "the file is cut short at offset " + std::to_string(size_));
    }
    // Waveforms and extended records may follow the points. Anything else that has room for a point
    // is a sign of a writer that stopped before it had set the count.
    std::uint64_t end = size_;
    const auto waveforms = field<std::uint64_t>(las_field::waveforms_offset);
    if (waveforms >= first_byte_ + count_ * record_size_) end = std::min(end, waveforms);
    if (field<std::uint32_t>(las_field::extended_count) != 0) {
      end = std::clamp(field<std::uint64_t>(las_field::extended_offset), first_byte_, end);
    }
    const std::uint64_t room = (end - first_byte_) / record_size_;
    if (room != count_) {
      file_.fail(claim + "the file has room for " + std::to_string(room) +
                 "; mend the count with 'lasinfo -i FILE.las -repair'");
    }
  }

  void read_placement() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      scale_[axis] = field<double>(las_field::scales + 8 * axis);
      offset_[axis] = field<double>(las_field::offsets + 8 * axis);
      const std::string name(1, "xyz"[axis]);
      if (!std::isfinite(scale_[axis]) || scale_[axis] == 0) {
        fail_at(las_field::scales + 8 * axis, "the scale of " + name + " is zero or not finite");
      }
      if (!std::isfinite(offset_[axis])) {
        fail_at(las_field::offsets + 8 * axis, "the offset of " + name + " is not finite");
      }
    }
  }

  InputFile file_;
  std::uint64_t size_ = 0;
  std::array<char, 375> header_{};  // Fields that the file's version lacks stay zero.
  unsigned minor_ = 0;
  std::uint64_t first_byte_ = 0;  // Of the first point.
  std::size_t record_size_ = 0;
  unsigned withheld_bit_ = 0;
  std::array<double, 3> scale_{};
  std::array<double, 3> offset_{};
  std::vector<std::size_t> axes_;  // For each column.
  std::uint64_t count_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t withheld_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> open_las_table(InputFile file, const TableSchema& schema) {
  return std::make_unique<LasTable>(std::move(file), schema);
}

}  // namespace kerf::detail
