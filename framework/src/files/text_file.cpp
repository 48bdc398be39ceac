#include "files/text_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/text.hpp"
#include "core/utf8.hpp"
#include "files/limits.hpp"

namespace sceneflow::detail {
namespace {

using namespace std::string_view_literals;

// Stands for a part of UTF-16 text that is no character, so that the check of UTF-8 finds it.
constexpr char never_in_utf8 = '\xff';

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t i) -> char32_t {
    const char32_t first = static_cast<unsigned char>(bytes[i]);
    const char32_t second = static_cast<unsigned char>(bytes[i + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t character = unit_at(i);
    if (character >> 10U == 0x36 && i + 3 < bytes.size() && unit_at(i + 2) >> 10U == 0x37) {
      i += 2;
      character = 0x10000 + ((character & 0x3ffU) << 10U | (unit_at(i) & 0x3ffU));
    }
    append_character(text, character);
  }
  if (bytes.size() % 2 != 0) text += never_in_utf8;
  return text;
}

bool declares_latin1(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return false;
  const std::string_view declaration = bytes.substr(0, bytes.find('>'));
  for (const auto name : {"ISO-8859-1\""sv, "ISO-8859-1'"sv, "iso-8859-1\""sv, "iso-8859-1'"sv}) {
    if (declaration.find(name) != std::string_view::npos) return true;
  }
  return false;
}

std::string as_utf8(std::string_view bytes, const std::string& path) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    throw Unreadable{place_of_file(path), "the file is UTF-32; save it as UTF-8"};
  }
  // Without a mark, UTF-16 shows by the zero in its first character.
  if (bytes.size() >= 2 && (bytes.starts_with("\xfe\xff") || bytes[0] == '\0')) {
    return from_utf16(bytes, true);
  }
  if (bytes.size() >= 2 && (bytes.starts_with("\xff\xfe") || bytes[1] == '\0')) {
    return from_utf16(bytes, false);
  }
  if (!declares_latin1(bytes)) return std::string{bytes};
  std::string text;
  for (const char byte : bytes) append_character(text, static_cast<unsigned char>(byte));
  return text;
}

void check_characters(const std::shared_ptr<const Source>& source) {
  for (std::string_view rest = source->text(); !rest.empty();) {
    const std::size_t offset = source->text().size() - rest.size();
    const std::optional<char32_t> character = take_character(rest);
    if (!character) {
      throw Unreadable{place_at(source, offset),
                       "this is not UTF-8; the file may be in a legacy encoding such as "
                       "Windows-1252 or Shift JIS. Save it as UTF-8"};
    }
    if (*character < ' ' && *character != '\n' && *character != '\t') {
      throw Unreadable{
          place_at(source, offset),
          "this must be a text file, which cannot hold the control character with code " +
              std::to_string(std::uint32_t{*character})};
    }
  }
}

}  // namespace

std::string path_as_text(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

std::filesystem::path text_as_path(std::string_view text) {
  return std::u8string{text.begin(), text.end()};
}

Result<std::string> read_file(const std::filesystem::path& path) {
  const auto unread = [&](const std::string& why) {
    return Result<std::string>{
        failure("cannot read the file: " + why, place_of_file(path_as_text(path)))};
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return unread("it is a folder");
  errno = 0;
  std::ifstream file{path, std::ios::binary};
  std::string bytes;
  std::array<char, 16384> block{};
  while (file && bytes.size() <= largest_file) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) return unread(std::generic_category().message(errno));
  return bytes;
}

std::shared_ptr<const Source> decode_text(std::string_view bytes, const std::string& path) {
  auto source = std::make_shared<const Source>(path, plain_lines(as_utf8(bytes, path)));
  check_characters(source);
  return source;
}

}  // namespace sceneflow::detail
