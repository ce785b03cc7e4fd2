#include "clash/page.hpp"

#include <sodium.h>

#include <pugixml.hpp>
#include <sstream>

#include "clash/pictures.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

// It is written as text, so it has no character that needs escaping.
constexpr const char* page_style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1f1f24; background: #fff;
  max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em }
img { max-width: 100%; height: auto; display: block }
details { border-top: 1px solid #ccc; padding: .4em 0 }
summary { cursor: pointer; font-weight: 600 }
figure { margin: .8em 0 1.2em 1.2em; content-visibility: auto; contain-intrinsic-size: auto 300px }
ul { margin: .5em 0 }
.a, .b, .overlap, .touch, .near { padding: .1em .4em; border-radius: .25em }
.a { background: #a6c9ed }
.b { background: #f7d48c }
.overlap { background: #c20a33; color: #fff }
.touch { background: #0d7a4d; color: #fff }
.near { background: #6b4dc7; color: #fff }
)";

/// Groups start open until they hold so many clashes.
constexpr std::size_t most_shown_at_first = 50;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, const std::string& text = {},
                           const char* style = nullptr) {
  pugi::xml_node element = parent.append_child(name);
  if (style != nullptr) element.append_attribute("class") = style;
  element.text() = text.c_str();
  return element;
}

void add_words(pugi::xml_node parent, const std::string& text) {
  parent.append_child(pugi::node_pcdata).set_value(text.c_str());
}

void add_picture(pugi::xml_node parent, const Image& image, const std::string& description) {
  const std::string png = image.png();
  std::string digits(sodium_base64_encoded_len(png.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(digits.data(), digits.size(),
                    reinterpret_cast<const unsigned char*>(png.data()), png.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  pugi::xml_node element = parent.append_child("img");
  element.append_attribute("alt") = description.c_str();
  element.append_attribute("width") = image.width();
  element.append_attribute("height") = image.height();
  element.append_attribute("loading") = "lazy";
  element.append_attribute("src") = ("data:image/png;base64," + digits).c_str();
}

void add_head(pugi::xml_node head, const std::string& title) {
  head.append_child("meta").append_attribute("charset") = "utf-8";
  pugi::xml_node policy = head.append_child("meta");
  policy.append_attribute("http-equiv") = "Content-Security-Policy";
  policy.append_attribute("content") =
      "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
  pugi::xml_node viewport = head.append_child("meta");
  viewport.append_attribute("name") = "viewport";
  viewport.append_attribute("content") = "width=device-width, initial-scale=1";
  add_element(head, "title", title);
  add_element(head, "style", page_style);
}

std::string settings_text(const Model& model, const PageContents& contents) {
  const ClashOptions& options = contents.options;
  std::string text = "Tolerance: ";
  text += options.tolerance ? real_text(*options.tolerance) : "the rounding of the coordinates";
  text += ". Clearance: " + real_text(options.clearance) + ".";
  if (!model.data().unit.empty()) text += " Unit: " + model.data().unit + ".";
  if (options.first || options.second || !options.excluded.empty()) {
    text += " Only the chosen pairs were checked.";
  }
  if (contents.ignores_touch) text += " Pairs that only touch are left out.";
  return text;
}

/// How many clashes of each group get a picture.
std::vector<std::size_t> share_pictures(const PageContents& contents) {
  std::vector<std::size_t> shares(contents.groups.size());
  std::uint64_t left = contents.most_pictures;
  for (std::uint64_t before = 0; left != before;) {
    before = left;
    for (std::size_t i = 0; i < shares.size() && left != 0; ++i) {
      if (shares[i] == contents.groups[i].size()) continue;
      ++shares[i];
      --left;
    }
  }
  return shares;
}

void add_caption(pugi::xml_node caption, const Solids& solids, const Clash& clash) {
  add_element(caption, "bdi", numbered_name(solids, clash.a), "a");
  add_words(caption, " and ");
  add_element(caption, "bdi", numbered_name(solids, clash.b), "b");
  add_words(caption, ", " + clash_details(clash));
}

void add_heading(pugi::xml_node heading, const Solids& solids, const ClashGroup& group) {
  const Clash& worst = group[0];
  add_element(heading, "span", clash_word(worst.kind), clash_word(worst.kind));
  add_words(heading, " ");
  add_element(heading, "bdi", shown_name(solids, worst.a));
  add_words(heading, " and ");
  add_element(heading, "bdi", shown_name(solids, worst.b));
  const std::string measure = clash_measure(worst);
  const char* const joint = group.size() == 1 ? ", " : ", the worst ";
  add_words(heading,
            ": " + counted(group.size(), "pair") + (measure.empty() ? "" : joint + measure));
}

}  // namespace

void write_clash_page(io::OutputFile& file, Solids& solids, const PageContents& contents,
                      ProgressBar& bar) {
  const std::vector<ClashGroup>& groups = contents.groups;
  const std::vector<std::size_t> shares = share_pictures(contents);
  std::uint64_t clashes = 0;
  for (const ClashGroup& group : groups) clashes += group.size();
  const std::uint64_t pictures = std::min(clashes, contents.most_pictures);

  pugi::xml_document page;
  page.append_child(pugi::node_doctype).set_value("html");
  pugi::xml_node html = page.append_child("html");
  html.append_attribute("lang") = "en";
  const std::string title = "Clashes in " + solids.model().name();
  add_head(html.append_child("head"), title);
  pugi::xml_node body = html.append_child("body");
  add_element(body, "h1", title);
  add_element(body, "p", clash_tally(solids, groups) + ".");
  add_element(body, "p", settings_text(solids.model(), contents));
  if (pictures != 0) {
    add_picture(body, draw_overview(solids, groups), "The assembly, with a dot at each clash");
    add_element(
        body, "p",
        "A picture looks through both parts, and then cuts them at the ring. What is inside "
        "both is red. The number in brackets is the instance.");
  }
  if (pictures < clashes) {
    add_element(body, "p",
                "The page has " + counted(pictures, "picture") + " for " +
                    counted(clashes, "pair") +
                    ", of the worst of each two names first. For more, raise --pictures.");
  }

  ClashPainter painter(solids);
  std::uint64_t drawn = 0;
  std::uint64_t listed = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    pugi::xml_node section = body.append_child("details");
    listed += shares[i] + (groups[i].size() - shares[i]) / 10;
    if (listed <= most_shown_at_first && shares[i] != 0) section.append_attribute("open") = "open";
    add_heading(section.append_child("summary"), solids, groups[i]);
    pugi::xml_node list;
    for (std::size_t k = 0; k < groups[i].size(); ++k) {
      const Clash& clash = groups[i][k];
      if (k < shares[i]) {
        bar.next_batch(drawn++, 1, pictures);
        pugi::xml_node figure = section.append_child("figure");
        add_caption(figure.append_child("figcaption"), solids, clash);
        add_picture(figure, painter.draw(clash), "Both parts, and two sections through them");
      } else {
        if (!list) list = section.append_child("ul");
        add_caption(list.append_child("li"), solids, clash);
      }
    }
  }
  std::ostringstream text;
  page.save(text, "", pugi::format_no_declaration | pugi::format_indent, pugi::encoding_utf8);
  file.write(text.str());
  file.commit();
}

}  // namespace kerf::cli
