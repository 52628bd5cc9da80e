#include "jobs/corpus/entities.hpp"

#include <zip.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"

namespace markproof::corpus {

namespace {

constexpr std::string_view kEntitiesRoot = "<hibernate-generic";
constexpr std::size_t kEntitiesChunkBytes = std::size_t{1} << 16;

// The bytes of entities.xml, from the file itself or out of a zip.
class EntitiesFile {
 public:
  static Result<EntitiesFile> open(const std::filesystem::path& path) {
    EntitiesFile file;
    if (extension_of(path) != ".zip") {
      file.plain_.reset(std::fopen(path.c_str(), "rbe"));
      if (!file.plain_) return fail("{}", std::strerror(errno));
      return file;
    }
    int code = 0;
    file.zip_.reset(zip_open(path.c_str(), ZIP_RDONLY, &code));
    if (!file.zip_) {
      zip_error_t error;
      zip_error_init_with_code(&error, code);
      const std::string reason = zip_error_strerror(&error);
      zip_error_fini(&error);
      return fail("{}", reason);
    }
    // An export that was unpacked and zipped again has a folder around it.
    const zip_int64_t index = zip_name_locate(file.zip_.get(), "entities.xml", ZIP_FL_NODIR | ZIP_FL_NOCASE);
    if (index < 0) return fail("it has no entities.xml; export the space as XML, not as HTML, CSV or PDF");
    file.zipped_.reset(zip_fopen_index(file.zip_.get(), index, 0));
    if (!file.zipped_) return fail("{}", zip_strerror(file.zip_.get()));
    return file;
  }

  // Appends the next bytes. False at the end of the file.
  Result<bool> read_more(std::string& text) {
    const std::size_t had = text.size();
    text.resize(had + kEntitiesChunkBytes);
    const auto got = plain_ ? static_cast<zip_int64_t>(std::fread(&text[had], 1, kEntitiesChunkBytes, plain_.get()))
                            : zip_fread(zipped_.get(), &text[had], kEntitiesChunkBytes);
    if (got < 0) return fail("{}", zip_file_strerror(zipped_.get()));
    if (plain_ && std::ferror(plain_.get()) != 0) return fail("{}", std::strerror(errno));
    text.resize(had + got);
    return got > 0;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> plain_{nullptr, std::fclose};
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> zipped_{nullptr, zip_fclose};
};

// Cuts the file into its objects. pugixml parses only whole texts, so this finds where each object ends: outside
// CDATA and comments, every `<` starts a tag.
class ObjectCutter {
 public:
  explicit ObjectCutter(EntitiesFile file) : file_(std::move(file)) {}

  // The next object, or "" after the last. It is valid until the next call.
  Result<std::string_view> next() {
    std::size_t start = std::string::npos;
    for (;;) {
      if (start == std::string::npos && at_ >= kEntitiesChunkBytes) forget_what_was_read();
      const std::size_t tag = TRY(skip_past("<")) - 1;
      TRY(skip_past(">"));
      const std::string_view text = std::string_view(text_).substr(tag, at_ - tag);
      if (text.starts_with("<![CDATA[") || text.starts_with("<!--")) {
        at_ = tag + 4;
        TRY(skip_past(text.starts_with("<!--") ? "-->" : "]]>"));
      } else if (start == std::string::npos && text.starts_with("<object")) {
        start = tag;
      } else if (start != std::string::npos && text.starts_with("</object")) {
        return std::string_view(text_).substr(start, at_ - start);
      } else if (start == std::string::npos && text.starts_with("</hibernate-generic")) {
        // A zip's checksum is compared when its last byte has been read.
        while (TRY(file_.read_more(text_))) text_.clear();
        return "";
      }
    }
  }

  [[nodiscard]] std::size_t line_of(const char* place) const {
    return lines_before_ + 1 + std::count(text_.data(), place, '\n');
  }

 private:
  void forget_what_was_read() {
    lines_before_ = line_of(&text_[at_]) - 1;
    text_.erase(0, std::exchange(at_, 0));
  }

  Result<std::size_t> skip_past(std::string_view mark) {
    for (;;) {
      if (const std::size_t found = text_.find(mark, at_); found != std::string::npos) return at_ = found + mark.size();
      at_ = std::max(at_, text_.size() - std::min(text_.size(), mark.size()));
      if (text_.size() > kMaxFileBytes) return fail("an object is larger than {} MiB", kMaxFileBytes >> 20);
      if (!TRY(file_.read_more(text_)))
        return fail("entities.xml is cut short, at line {}", line_of(text_.data() + text_.size()));
    }
  }

  EntitiesFile file_;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t lines_before_ = 0;
};

}  // namespace

bool holds_entities(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  std::error_code ignored;
  if ((extension != ".xml" && extension != ".zip") || !std::filesystem::is_regular_file(path, ignored)) return false;
  // If it is empty or cut short, it must not pass for a page.
  if (ascii_lower(path.filename().native()) == "entities.xml") return true;
  auto file = EntitiesFile::open(path);
  if (extension == ".zip") return file.has_value();
  std::string start;
  if (!file || !file->read_more(start)) return false;
  // A page may speak of the format, so the name must be that of the first element.
  std::size_t tag = start.find('<');
  while (tag != std::string::npos && (start[tag + 1] == '?' || start[tag + 1] == '!')) tag = start.find('<', tag + 1);
  return tag != std::string::npos && std::string_view(start).substr(tag).starts_with(kEntitiesRoot);
}

Result<> for_each_entity(const std::filesystem::path& path, std::initializer_list<std::string_view> classes,
                         const std::function<Result<>(pugi::xml_node)>& visit) {
  ObjectCutter cutter(TRY(EntitiesFile::open(path)));
  pugi::xml_document parsed;
  for (;;) {
    const std::string_view object = TRY(cutter.next());
    if (object.empty()) return {};
    const std::string_view tag = object.substr(0, object.find('>'));
    if (std::ranges::none_of(classes, [&](std::string_view name) { return tag.contains(name); })) continue;
    // Without parse_eol, a page keeps its own line endings.
    const auto result =
        parsed.load_buffer(object.data(), object.size(), pugi::parse_cdata | pugi::parse_escapes, pugi::encoding_utf8);
    if (!result)
      return fail("line {} of entities.xml: {}", cutter.line_of(object.data() + result.offset), result.description());
    if (std::ranges::count(classes, parsed.first_child().attribute("class").value()) > 0)
      TRY(visit(parsed.first_child()));
  }
}

}  // namespace markproof::corpus
