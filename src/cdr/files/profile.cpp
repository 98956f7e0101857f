#include "cdr/files/profile.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace wadi::cdr {
namespace {

constexpr std::string_view asterisk_profile =
#include "cdr/files/profiles/asterisk.yaml.inc"
    ;
constexpr std::string_view freeswitch_profile =
#include "cdr/files/profiles/freeswitch.yaml.inc"
    ;

using Texts = std::map<std::string, std::string>;

std::string text_of_profile(const std::string& name) {
  if (name == "asterisk") return std::string(asterisk_profile);
  if (name == "freeswitch") return std::string(freeswitch_profile);
  if (!std::filesystem::is_regular_file(name)) fail(Fault::Invalid, "it is not asterisk, freeswitch or a file");
  return read_file(name);
}

Member member_named(const std::string& name) {
  const auto* found = std::ranges::find(member_names, name);
  if (found == member_names.end()) {
    fail(Fault::Invalid, "a call record has no member '{}'; it has {}", name, fmt::join(member_names, ", "));
  }
  return static_cast<Member>(found - member_names.begin());
}

void assign(Profile& profile, const std::string& key, const YAML::Node& value) {
  if (key == "header") {
    profile.header = value.as<std::vector<std::string>>();
  } else if (key == "columns" || key == "defaults") {
    auto& texts = key == "columns" ? profile.columns : profile.defaults;
    for (const auto& [name, text] : value.as<Texts>()) texts[member_named(name)] = text;
  } else if (key == "codes") {
    for (const auto& [name, codes] : value.as<std::map<std::string, Texts>>()) {
      for (const auto& [code, meaning] : codes) profile.codes[member_named(name)][lower_ascii(code)] = meaning;
    }
  } else if (key == "region") {
    profile.conventions.region = value.as<std::string>();
  } else if (key == "timezone") {
    profile.conventions.timezone = value.as<std::string>();
  } else if (key == "date-format") {
    profile.conventions.date_format = value.as<std::string>();
  } else {
    fail(Fault::Invalid, "'{}' is not header, columns, defaults, codes, region, timezone or date-format", key);
  }
}

}  // namespace

Profile Profile::load(const std::string& name) try {
  const YAML::Node root = YAML::Load(text_of_profile(name));
  if (!root.IsMap()) fail(Fault::Invalid, "it must be written as `key: value`");
  Profile profile;
  for (const auto& entry : root) assign(profile, entry.first.as<std::string>(), entry.second);
  if (profile.defaults.contains(Member::RawId))
    fail(Fault::Invalid, "raw_id tells records apart, so it has no default");
  return profile;
} catch (const std::runtime_error& error) {
  fail(Fault::Invalid, "profile {}: {}", name, error.what());
}

std::string_view Profile::column_of(Member member) const {
  const auto found = columns.find(member);
  return found == columns.end() ? name_of(member) : found->second;
}

void Profile::complete(Fields& fields) const {
  for (const auto& [member, meanings] : codes) {
    if (const auto found = meanings.find(lower_ascii(fields[member])); found != meanings.end()) {
      fields[member] = found->second;
    }
  }
  for (const auto& [member, text] : defaults) {
    if (fields[member].empty()) fields[member] = text;
  }
}

std::string column_key(std::string_view name) {
  std::string key = lower_ascii(name);
  for (std::size_t at = 0; (at = key.find("\u00A0")) != std::string::npos;) key.erase(at, 2);
  std::erase_if(key, [](char c) { return is_ascii(c) && !is_alphanumeric(c); });
  return key;
}

}  // namespace wadi::cdr
