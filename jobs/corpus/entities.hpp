// The entities.xml of a Confluence export, read one object at a time. The file is a dump of the site's database and
// can be gigabytes long, so it is never held whole.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <pugixml.hpp>
#include <string_view>

#include "base/result.hpp"

namespace markproof::corpus {

// Whether the file is an entities.xml, under any name that ends in .xml, or a .zip with one.
bool holds_entities(const std::filesystem::path& path);

// Visits each <object> whose class is one of `classes`. The node lives until the visit ends.
// A file that is damaged or cut short is an error.
Result<> for_each_entity(const std::filesystem::path& path, std::initializer_list<std::string_view> classes,
                         const std::function<Result<>(pugi::xml_node)>& visit);

}  // namespace markproof::corpus
