#include "picture/lettering.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <utility>
#include <vector>

namespace kerf::test {
namespace {

using Ink = std::map<std::pair<int, int>, double>;  // By x, and then y.

// Digits reach from y = 40 down to y = 60.
Ink ink_of(const std::string& text) {
  Ink ink;
  cli::draw_text([&](int x, int y, double share) { ink[{x, y}] += share; }, text, 100, 50, 20);
  return ink;
}

// The first and the last row that ink covers by half or more.
std::pair<int, int> inked_rows(const std::string& text) {
  std::set<int> rows;
  for (const auto& [pixel, share] : ink_of(text)) {
    if (share >= 0.5) rows.insert(pixel.second);
  }
  return rows.empty() ? std::pair{0, 0} : std::pair{*rows.begin(), *rows.rbegin()};
}

TEST(Lettering, DigitsHaveTheirSizeAndPlace) {
  EXPECT_EQ(inked_rows("0123456789"), std::pair(40, 59));
  EXPECT_GT(inked_rows("g").second, 62);
  const Ink one = ink_of("0");
  const Ink two = ink_of("00");
  ASSERT_FALSE(one.empty());
  EXPECT_NEAR(one.begin()->first.first, 101, 1);
  EXPECT_NEAR(two.rbegin()->first.first - one.rbegin()->first.first, 17, 3);
}

TEST(Lettering, EveryCharacterHasAShapeOfItsOwn) {
  // The first is a code point that no font defines, and so the box.
  std::vector<std::string> characters = {"\U0010FFFF", "µ", "°", "ß", "Ж", "≤", "\U0001D538"};
  for (char ascii = '!'; ascii <= '~'; ++ascii) characters.emplace_back(1, ascii);
  std::set<Ink> shapes = {ink_of(" ")};
  for (const std::string& character : characters) {
    EXPECT_TRUE(shapes.insert(ink_of(character)).second) << character;
  }
}

TEST(Lettering, DrawsABoxForWhatTheFontLacksAndSkipsBrokenBytes) {
  EXPECT_EQ(ink_of("厚"), ink_of("\U0010FFFF"));
  EXPECT_TRUE(ink_of("").empty());
  for (const char* broken : {"\x80mm", "m\xFFm", "mm\xE2\x89", "\xF0mm"}) {
    EXPECT_EQ(ink_of(broken), ink_of("mm"));
  }
}

}  // namespace
}  // namespace kerf::test
