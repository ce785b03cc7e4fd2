// `kerf clash -o FILE.html`.

#include <png.h>
#include <sodium.h>

#include <pugixml.hpp>

#include "cli/clash_scenes.hpp"

namespace kerf::test {
namespace {

/// The picture of an <img> element. That of a clash has panels of 300 by 240 pixels, 308 apart.
class EmbeddedPicture {
 public:
  explicit EmbeddedPicture(const pugi::xml_node& image) {
    const std::string prefix = "data:image/png;base64,";
    const std::string source = image.attribute("src").value();
    EXPECT_TRUE(source.starts_with(prefix));
    std::vector<unsigned char> bytes(source.size());
    std::size_t size = 0;
    EXPECT_EQ(sodium_base642bin(bytes.data(), bytes.size(), &source.at(prefix.size()),
                                source.size() - prefix.size(), nullptr, &size, nullptr,
                                sodium_base64_VARIANT_ORIGINAL),
              0);
    png_image png{.version = PNG_IMAGE_VERSION};
    EXPECT_TRUE(png_image_begin_read_from_memory(&png, bytes.data(), size));
    png.format = PNG_FORMAT_RGB;
    width_ = png.width;
    pixels_.resize(width_ * png.height);
    EXPECT_TRUE(png_image_finish_read(&png, nullptr, pixels_.data(), 0, nullptr));
  }

  /// Counts of the pixels that show the first part, the second, and what is in both.
  struct Areas {
    int blue = 0;
    int yellow = 0;
    int red = 0;
  };

  [[nodiscard]] Areas panel(std::size_t number) const {
    Areas areas;
    for (std::size_t y = 0; y < 240; ++y) {
      for (std::size_t x = 0; x < 300; ++x) {
        const auto [red, green, blue] = pixels_.at(y * width_ + 308 * number + x);
        areas.blue += blue > red + 20 ? 1 : 0;
        areas.yellow += green > blue + 20 ? 1 : 0;
        areas.red += red > green + 90 ? 1 : 0;
      }
    }
    return areas;
  }

 private:
  std::size_t width_ = 0;
  std::vector<std::array<std::uint8_t, 3>> pixels_;
};

class ClashPage : public Cli {
 protected:
  void make_page(const std::string& arguments, int status = 0) {
    const Outcome outcome = run("kerf clash -o report.html " + arguments);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    ASSERT_TRUE(page.load_string(folder.read("report.html").c_str()));
  }

  [[nodiscard]] std::string text_of(const std::string& path) const {
    return pugi::xpath_query(("string(" + path + ")").c_str()).evaluate_string(page);
  }
  [[nodiscard]] std::size_t count_of(const char* path) const {
    return page.select_nodes(path).size();
  }

  pugi::xml_document page;
};

TEST_F(ClashPage, HasAPictureOfEachClashAndNeedsNoOtherFile) {
  folder.write("plate.obj", plate_with_parts());
  make_page("plate.obj --clearance 0.5 --check", 3);
  EXPECT_EQ(folder.entries(), 3);
  EXPECT_EQ(count_of("//script | //link | //@href | //@src[not(starts-with(., 'data:'))]"), 0U);
  EXPECT_TRUE(holds(text_of("//body"), "2 overlaps, 1 touching pair, 1 near pair"));

  const pugi::xpath_node_set figures = page.select_nodes("//figure");
  ASSERT_EQ(figures.size(), 4U);
  const std::array names = {"pin [4]", "pin [1]", "foot [2]", "lid [3]"};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(text_of("(//figcaption)[" + std::to_string(i + 1) + "]/bdi[2]"), names[i]);
    const EmbeddedPicture picture(figures[i].node().child("img"));
    for (std::size_t panel = 0; panel < 3; ++panel) {
      SCOPED_TRACE(names[i] + (", panel " + std::to_string(panel)));
      const EmbeddedPicture::Areas areas = picture.panel(panel);
      EXPECT_GT(areas.blue, 500);
      EXPECT_GT(areas.yellow, 500);
      EXPECT_EQ(areas.red > 0, i < 2);
    }
  }

  // A section of the deeper pin has 2 by 1 in the plate, and 2 by 3 above it.
  const EmbeddedPicture::Areas section = EmbeddedPicture(figures[0].node().child("img")).panel(1);
  EXPECT_NEAR(1.0 * section.red / section.yellow, 1.0 / 3, 0.1);
}

TEST_F(ClashPage, ListsTheClashesThatItDoesNotDraw) {
  folder.write("plate.obj", plate_with_parts());
  make_page("plate.obj --pictures 2");
  EXPECT_EQ(count_of("//figure"), 2U);
  EXPECT_EQ(count_of("//li"), 1U);
  EXPECT_EQ(text_of("//li/bdi[2]"), "pin [1]");
  EXPECT_TRUE(holds(text_of("//body"), "2 pictures for 3 pairs"));

  make_page("plate.obj --first spare");
  EXPECT_TRUE(holds(text_of("//body"), "no clash"));
  EXPECT_TRUE(holds(text_of("//body"), "Only the chosen pairs"));
}

TEST_F(ClashPage, ANameStaysText) {
  const std::string first = "<b>M6</b> &amp; \"nut\"";
  const std::string second = "</summary><!-- \xE9\x9B\xB6";
  folder.write("<i>\xFF.obj", cubes_named(first, second));
  make_page("*i*.obj --pictures 0");
  EXPECT_EQ(count_of("//b | //i"), 0U);
  EXPECT_EQ(text_of("//summary/bdi[1]"), first);
  EXPECT_EQ(text_of("//li/bdi[2]"), second + " [1]");
  EXPECT_TRUE(holds(text_of("//title"), "<i>"));
}

}  // namespace
}  // namespace kerf::test
