#include "conform/report.hpp"

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

namespace kerf::conform {
namespace {

const Result* find_result(const DeviceReport& device, const std::string& check) {
  const auto found = std::ranges::find(device.checks, check, &Result::name);
  return found == device.checks.end() ? nullptr : &*found;
}

// Of all devices, in order of first appearance.
std::vector<std::string> check_names(const Report& report) {
  std::vector<std::string> names;
  for (const DeviceReport& device : report) {
    for (const Result& check : device.checks) {
      if (std::ranges::count(names, check.name) == 0) names.push_back(check.name);
    }
  }
  return names;
}

std::string column_name(std::size_t number) { return '#' + std::to_string(number + 1); }

// An earlier device that is bound to give the same digest for `check`, and gives another.
const DeviceReport* dissenter(const Report& report, const DeviceReport& device,
                              const Result& check) {
  if (!device.correctly_rounded || check.digest.empty()) return nullptr;
  for (const DeviceReport* other = report.data(); other != &device; ++other) {
    const Result* same = find_result(*other, check.name);
    if (other->correctly_rounded && other->size == device.size && same != nullptr &&
        same->status == Status::passed && same->digest != check.digest) {
      return other;
    }
  }
  return nullptr;
}

// A check that only one of two reports has does not apply to the pair. So that two reports cannot
// agree for want of anything to compare, this finds an earlier one that shares no check.
const DeviceReport* stranger(const Report& report, const DeviceReport& device) {
  if (device.checks.empty()) return nullptr;
  for (const DeviceReport* other = report.data(); other != &device; ++other) {
    const auto shared = [&](const Result& check) {
      return find_result(*other, check.name) != nullptr;
    };
    if (!other->checks.empty() && std::ranges::none_of(device.checks, shared)) return other;
  }
  return nullptr;
}

std::string nothing_shared(const Report& report, const DeviceReport& other) {
  return "it has no check in common with " + column_name(&other - report.data());
}

// For the end of a message about a difference, which need not be a device's fault then.
std::string version_remark(const DeviceReport& device, const DeviceReport& other) {
  if (device.version == other.version) return "";
  return " (kerf " + device.version + " against kerf " + other.version + ")";
}

std::string cell_text(const Report& report, const DeviceReport& device, const std::string& name,
                      bool with_digest) {
  const Result* check = find_result(device, name);
  if (check == nullptr) return "n/a";
  if (check->status == Status::skipped) return "SKIP";
  std::string text = check->digest == check->expected ? "pass" : "near";
  if (dissenter(report, device, *check) != nullptr) text = "DIFFERS";
  if (check->status == Status::failed) text = "FAIL";
  return with_digest && !check->digest.empty() ? text + ' ' + check->digest.substr(0, 8) : text;
}

std::string markdown_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size(), 3);
  for (const auto& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], row[k].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      text += "| " + row[k] + std::string(widths[k] - row[k].size() + 1, ' ');
    }
    text += "|\n";
    if (&row != &rows.front()) continue;
    for (const std::size_t width : widths) text += '|' + std::string(width + 2, '-');
    text += "|\n";
  }
  return text;
}

// XML 1.0 has no way to write most control characters.
std::string without_controls(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return text;
}

}  // namespace

std::vector<std::string> problems_of(const Report& report) {
  if (report.empty()) return {"no device was checked"};
  std::vector<std::string> problems;
  for (const DeviceReport& device : report) {
    const auto add = [&](const std::string& what, const std::string& why) {
      problems.push_back(column_name(&device - report.data()));
      problems.back().append(" ").append(what).append(": ").append(why);
    };
    if (!device.error.empty()) add("failed", device.error);
    if (device.checks.empty()) add("failed", "it has no checks");
    if (const DeviceReport* other = stranger(report, device)) {
      add("failed", nothing_shared(report, *other));
    }
    for (const Result& check : device.checks) {
      const std::string& name = check.name;
      if (check.status == Status::failed) {
        add(name, check.message);
      } else if (check.status == Status::skipped) {
        if (device.error.empty()) add(name, "skipped, since " + check.message);
      } else if (const DeviceReport* other = dissenter(report, device, check)) {
        add(name, "its digest is " + check.digest + ", but " + column_name(other - report.data()) +
                      " has " + find_result(*other, name)->digest + version_remark(device, *other));
      }
    }
  }
  return problems;
}

std::size_t common_check_count(const Report& report) {
  return std::ranges::count_if(check_names(report), [&](const std::string& name) {
    return std::ranges::all_of(
        report, [&](const DeviceReport& device) { return find_result(device, name) != nullptr; });
  });
}

std::string report_text(const Report& report, bool with_digests) {
  std::string text;
  std::vector<std::vector<std::string>> rows = {{"Check"}};
  for (const DeviceReport& device : report) {
    rows[0].push_back(column_name(&device - report.data()));
    text += rows[0].back() + ": " + device.name;
    if (!device.platform.empty()) {
      text += " (" + device.platform + ", driver " + device.driver + ")";
      if (!device.correctly_rounded) text += ", not correctly rounded";
    }
    if (!device.version.empty()) text += ", kerf " + device.version;
    if (device.size == Size::small) text += ", small sizes";
    text += ", " + std::to_string(std::llround(device.seconds)) + " s\n";
  }
  for (const std::string& name : check_names(report)) {
    rows.push_back({name});
    for (const DeviceReport& device : report) {
      rows.back().push_back(cell_text(report, device, name, with_digests));
    }
  }
  text += '\n' + markdown_table(rows);
  const std::vector<std::string> problems = problems_of(report);
  if (!problems.empty()) text += '\n';
  for (const std::string& problem : problems) text += problem + '\n';
  return text;
}

std::string report_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  suites.append_attribute("name") = "kerf conform";
  const Report none = {{.name = "none", .error = "no device was checked"}};
  for (const DeviceReport& device : report.empty() ? none : report) {
    const std::string name = without_controls(device.name);
    pugi::xml_node suite = suites.append_child("testsuite");
    suite.append_attribute("name") = name.c_str();
    for (const char* count : {"tests", "failures", "errors", "skipped"}) {
      suite.append_attribute(count) = 0;
    }
    const auto tally = [&](const char* count) {
      suite.attribute(count) = suite.attribute(count).as_int() + 1;
    };
    const auto add_case = [&](const std::string& check, double seconds) {
      tally("tests");
      pugi::xml_node test = suite.append_child("testcase");
      test.append_attribute("classname") = name.c_str();
      test.append_attribute("name") = without_controls(check).c_str();
      test.append_attribute("time") = std::to_string(seconds).c_str();
      return test;
    };
    const auto mark = [&](pugi::xml_node test, const char* kind, const char* count,
                          const std::string& message) {
      tally(count);
      test.append_child(kind).append_attribute("message") = without_controls(message).c_str();
    };
    if (!device.error.empty()) mark(add_case("device", 0), "error", "errors", device.error);
    for (const Result& check : device.checks) {
      const pugi::xml_node test = add_case(check.name, check.seconds);
      if (check.status == Status::failed) mark(test, "failure", "failures", check.message);
      if (check.status == Status::skipped) mark(test, "skipped", "skipped", check.message);
      if (check.status != Status::passed) continue;
      if (const DeviceReport* other = dissenter(report, device, check)) {
        mark(test, "failure", "failures",
             "its digest differs from another device's" + version_remark(device, *other));
      }
    }
    if (const DeviceReport* other = stranger(report, device)) {
      mark(add_case("device", 0), "failure", "failures", nothing_shared(report, *other));
    }
    // Readers of JUnit take a suite that is empty or has skips for a pass.
    const bool skips = suite.attribute("skipped").as_int() != 0;
    if (device.error.empty() && (skips || device.checks.empty())) {
      mark(add_case("device", 0), "failure", "failures",
           skips ? "it skipped checks" : "it has no checks");
    }
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace kerf::conform
