#include "runtime/tuning/tuning_file.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "runtime/cache_files.hpp"
#include "runtime/digest.hpp"
#include "runtime/fail.hpp"
#include "runtime/path_text.hpp"
#include "runtime/programs/embedded.hpp"

namespace kerf::detail {
namespace {

using Json = nlohmann::json;

constexpr int file_version = 1;

struct Entry {
  std::string source;  // A digest of the kernels that were measured.
  Profile profile;
};

// The keys that released versions stored, each with its present name. A kernel that changes so much
// that its old settings would slow it down gets a new name and no row here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> renamed_keys = {{
    {"any_hits_in_haste", "any_hits_fast"},
    {"closest_hits_in_haste", "closest_hits_fast"},
    {"list_hits_in_haste", "list_hits_fast"},
    {"find_crowds", "find_long_runs"},
    {"write_neighbor_offsets", "write_list_offsets"},
    {"query/height_rays.cl", "rays/height_rays.cl"},
    {"query/mesh_rays.cl", "rays/mesh_rays.cl"},
}};

Settings under_present_names(Settings settings) {
  for (const auto& [former, present] : renamed_keys) {
    if (auto setting = settings.extract(std::string(former))) {
      settings.emplace(present, setting.mapped());
    }
  }
  return settings;
}

std::string source_digest() {
  std::uint64_t digest = 0;
  for (const EmbeddedFile& file : embedded_files()) {
    digest = digest_bytes(file.text, digest);
  }
  return fmt::format("{:016x}", digest);
}

std::uint32_t whole_number(const Json& object, const char* name, std::uint32_t least,
                           std::uint32_t most) {
  const Json& number = object.at(name);
  if (!number.is_number_unsigned() || number < least || number > most) {
    fail(ErrorCode::file, "\"{}\" must be a whole number from {} to {}", name, least, most);
  }
  return number.get<std::uint32_t>();
}

// Throws if the text is not a valid tuning file of this version.
std::vector<Entry> parse_entries(const std::string& text) {
  const Json file = Json::parse(text);
  if (file.at("version") != file_version) {
    fail(ErrorCode::file, "its version is not {}", file_version);
  }
  std::vector<Entry> entries;
  for (const Json& stored : file.at("devices").get_ref<const Json::array_t&>()) {
    const auto text_at = [&](const char* name) { return stored.at(name).get<std::string>(); };
    Profile profile{{text_at("device"), text_at("driver"), text_at("architecture"),
                     text_at("vendor"), stored.at("cpu").get<bool>()}};
    for (const auto& [name, row] : stored.at("kernels").get_ref<const Json::object_t&>()) {
      profile.settings[name] = {whole_number(row, "group", 1, 1024),
                                whole_number(row, "items", 0, 1U << 20)};
    }
    if (stored.contains("few_rays")) {
      profile.few_rays = whole_number(stored, "few_rays", 0, 1U << 24);
    }
    entries.push_back({text_at("source"), std::move(profile)});
  }
  return entries;
}

std::string entries_text(const std::vector<Entry>& entries) {
  Json devices = Json::array();
  for (const auto& [source, profile] : entries) {
    const TuningKey& key = profile.key;
    Json stored = {
        {"device", key.device},     {"driver", key.driver}, {"architecture", key.architecture},
        {"vendor", key.vendor},     {"cpu", key.cpu},       {"source", source},
        {"kernels", Json::object()}};
    for (const auto& [name, setting] : profile.settings) {
      stored["kernels"][name] = {{"group", setting.group}, {"items", setting.items}};
    }
    if (profile.few_rays) stored["few_rays"] = *profile.few_rays;
    devices.push_back(std::move(stored));
  }
  const Json file = {{"version", file_version}, {"devices", std::move(devices)}};
  return file.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::vector<Profile> TuningFile::load() const {
  std::vector<Profile> profiles;
  const std::optional<std::string> text = read_cached(path_);
  if (!text) return profiles;
  try {
    std::vector<Entry> entries = parse_entries(*text);
    const std::string source = source_digest();
    std::stable_partition(entries.begin(), entries.end(),
                          [&](const Entry& one) { return one.source != source; });
    for (Entry& entry : entries) {
      entry.profile.settings = under_present_names(std::move(entry.profile.settings));
      profiles.push_back(std::move(entry.profile));
    }
  } catch (const std::exception& error) {
    log_.write(LogLevel::warning, fmt::format("ignoring {} until it is tuned anew: {}",
                                              path_text(path_), error.what()));
  }
  return profiles;
}

bool TuningFile::save(const Profile& profile) const {
  if (path_.empty()) {
    log_.write(LogLevel::warning, "there is no cache folder, so the tuning is not saved");
    return false;
  }
  std::vector<Entry> entries;
  if (const std::optional<std::string> text = read_cached(path_)) {
    try {
      entries = parse_entries(*text);
    } catch (const std::exception&) {
      // Keep the unreadable file: it may be from a later version, or hold a user's edits.
      std::error_code ignored;
      std::filesystem::rename(path_, std::filesystem::path(path_) += ".old", ignored);
    }
  }
  const std::string source = source_digest();
  auto own = std::ranges::find_if(entries, [&](const Entry& entry) {
    return entry.source == source && entry.profile.key == profile.key;
  });
  if (own == entries.end()) own = entries.insert(own, {source, {profile.key}});
  // Move the entry to the end, since later entries override earlier ones on loading.
  own = std::rotate(own, own + 1, entries.end());
  for (const auto& [name, setting] : profile.settings) own->profile.settings[name] = setting;
  if (profile.few_rays) own->profile.few_rays = profile.few_rays;

  if (write_cached(path_, entries_text(entries))) return true;
  log_.write(LogLevel::warning,
             fmt::format("cannot write {}, so the tuning is not saved", path_text(path_)));
  return false;
}

}  // namespace kerf::detail
