#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <sceneflow/saves.hpp>

#include "core/names.hpp"
#include "core/text.hpp"
#include "expression/value.hpp"
#include "files/io/limits.hpp"
#include "files/io/text_file.hpp"
#include "files/json/boost_json.hpp"
#include "files/json/save_format.hpp"

namespace sceneflow {
namespace detail {
namespace {

static_assert(largest_save <= largest_file, "read_file stops after that much");

/// Turns JSON into a snapshot. Throws `Unreadable` at the first value that does not fit.
class SaveReader {
 public:
  using Json = json::value;

  explicit SaveReader(Place file) : file_(std::move(file)) {}

  Save read_save(Json node) {
    json::object* const object = node.if_object();
    const Json* const found = object != nullptr ? object->if_contains(save_version_key) : nullptr;
    const std::int64_t version = found != nullptr ? count_in(*found) : -1;
    if (version < 1) {
      throw Unreadable{file_, "this is not a Sceneflow save: it has no version number under " +
                                  in_quotes(save_version_key)};
    }
    if (version > newest_save_version) {
      throw Unreadable{file_, "the save is from a newer version: it has format " +
                                  std::to_string(version) + ", and this program reads up to " +
                                  std::to_string(newest_save_version)};
    }
    object->erase(save_version_key);
    version_ = version;
    Save save;
    read(node, save);
    return save;
  }

 private:
  [[noreturn]] void damaged(const std::string& what) const {
    const std::string subject = path_.empty() ? "it" : in_quotes(path_.substr(1));
    throw Unreadable{file_, "the save is damaged: " + subject + ' ' + what};
  }

  /// Empty unless it is a string.
  static std::string_view text_of(const Json& node) {
    return node.is_string() ? std::string_view{node.get_string()} : std::string_view{};
  }

  /// Whether the text begins with two hexadecimal digits.
  static bool read_hex_byte(std::string_view text, unsigned& code) {
    if (text.size() < 2) return false;
    const char* const first = text.data();
    return std::from_chars(first, first + 2, code, 16).ptr == first + 2;
  }

  /// Negative unless it is a whole number. A game's own JSON library may have made 1.0 of our 1.
  static std::int64_t count_in(const Json& node) {
    if (node.is_int64()) return node.get_int64();
    const double number = node.is_double() ? node.get_double() : -1;
    const bool is_exact = number >= 0 && number < 0x1p53 && number == std::floor(number);
    return is_exact ? static_cast<std::int64_t>(number) : -1;
  }

  [[nodiscard]] std::int64_t count_up_to(const Json& node, std::int64_t most) const {
    const std::int64_t count = count_in(node);
    if (count < 0 || count > most) {
      damaged("must be a whole number from 0 to " + std::to_string(most));
    }
    return count;
  }

  void read(const Json& node, bool& truth) {
    if (!node.is_bool()) damaged("must be true or false");
    truth = node.get_bool();
  }

  void read(const Json& node, std::uint32_t& rank) {
    rank = static_cast<std::uint32_t>(count_up_to(node, std::numeric_limits<std::uint32_t>::max()));
  }

  void read(const Json& node, Duration& duration) {
    duration = Duration{count_up_to(node, AnyDuration::never.count())};
  }

  void read(const Json& node, std::uint64_t& bits) {
    if (!read_digits(text_of(node), bits)) damaged("must be a 64-bit number, in quotes");
  }

  void read(const Json& node, double& scale) {
    scale = parse_number(text_of(node)).value_or(-1);
    if (scale < 0) damaged("must be a number that is not negative, in quotes");
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void read(const Json& node, Enum& value) {
    const auto [what, words] = words_for(value);
    const auto at = std::ranges::find(words, text_of(node)) - words.begin();
    if (at == std::ssize(words)) damaged(std::string{"is no "} + what);
    value = static_cast<Enum>(at);
  }

  void read(const Json& node, std::string& bytes) {
    bytes = text_of(node);
    if (node.is_string()) return;
    const bool is_wrapper = node.is_object() && node.get_object().size() == 1;
    const Json* const hex = is_wrapper ? node.get_object().if_contains("hex") : nullptr;
    if (hex == nullptr || !hex->is_string()) damaged("must be a text");
    for (std::string_view rest = text_of(*hex); !rest.empty(); rest.remove_prefix(2)) {
      unsigned code = 0;
      if (!read_hex_byte(rest, code)) {
        damaged("must have two hexadecimal digits for each byte");
      }
      bytes += static_cast<char>(code);
    }
  }

  void read(const Json& node, Value& value) {
    using enum ValueType;
    std::string written;
    read(node, written);
    for (const ValueType type : {integer, number, boolean, duration, text}) {
      const std::string prefix = std::string{name_of(type)} + ':';
      if (!written.starts_with(prefix)) continue;
      value = parse_value(std::string_view{written}.substr(prefix.size()), type).value_or(Value{});
    }
    if (value.type == none) damaged("must be a type and a value of it, as in \"integer:3\"");
  }

  template <class T>
  void read(const Json& node, std::optional<T>& present) {
    read(node, present.emplace(T{}));
  }

  template <class T>
  void read(const Json& node, std::vector<T>& items) {
    if (!node.is_array()) damaged("must be a list");
    items_ += node.get_array().size();
    if (items_ > most_save_items) {
      throw Unreadable{file_, "the save is past the limit of 250,000 states, commands and events"};
    }
    for (const Json& item : node.get_array()) {
      const std::string index = '[' + std::to_string(items.size()) + ']';
      read_at(index, item, items.emplace_back());
    }
  }

  template <class Record>
  void read(const Json& node, Record& record) {
    if (!node.is_object()) damaged("must be an object");
    for (const auto& entry : node.get_object()) {
      const std::string_view key = entry.key();
      bool known = false;
      for_each_save_key<Record>([&](std::string_view name, auto member, int since = 1) {
        if (name != key || since > version_) return;
        known = true;
        this->read_at('.' + std::string{key}, entry.value(), record.*member);
      });
      if (!known) damaged("has the unknown key " + in_quotes(key));
    }
    if constexpr (std::is_same_v<Record, Save::Entry>) check(record);
  }

  void check(const Save::Entry& entry) {
    if (const char* flaw = flaw_of(entry)) damaged(flaw);
    steps_ += steps_in(entry);
    if (steps_ > most_saved_steps) {
      throw Unreadable{file_,
                       "the save is past the limit of 20,000,000 steps and subcommands, at " +
                           in_quotes(path_.substr(1))};
    }
  }

  template <class T>
  void read_at(const std::string& step, const Json& node, T& value) {
    path_ += step;
    read(node, value);
    path_.resize(path_.size() - step.size());
  }

  Place file_;
  std::string path_;  // of the value that is being read, such as ".states[2].name"
  std::int64_t version_ = 1;
  std::size_t items_ = 0;
  std::uint64_t steps_ = 0;
};

/// Without a byte order mark, and as UTF-8 if the mark says UTF-16.
std::string save_text(std::string_view bytes, const std::string& path) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    return decode_text(bytes, path)->text();
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return std::string{bytes};
}

json::value parse_save_json(const std::string& text, const std::string& path) {
  json::parse_options options;
  options.max_depth = deepest_save;
  json::stream_parser parser{{}, options};
  boost::system::error_code error;
  const std::size_t offset = parser.write(text.data(), text.size(), error);
  const bool ran_out = !error;
  if (!error) parser.finish(error);
  if (!error) return parser.release();

  const Place place = place_at(std::make_shared<Source>(path, text), offset);
  if (ran_out) throw Unreadable{place, "the save is cut short"};
  if (error == json::error::too_deep) {
    throw Unreadable{place, "the save is past the limit of 400 levels of JSON"};
  }
  throw Unreadable{place, "this is not a save, or it is damaged: it is not JSON from here on"};
}

}  // namespace
}  // namespace detail

Result<Snapshot> parse_snapshot(std::string_view text, const std::filesystem::path& path) {
  using namespace detail;
  const std::string name = path_as_text(path);
  const Place file = place_of_file(name);
  try {
    if (text.size() > largest_save) throw Unreadable{file, "the save is past the limit of 16 MiB"};
    return make_snapshot(SaveReader{file}.read_save(parse_save_json(save_text(text, name), name)));
  } catch (const Unreadable& unreadable) {
    return Result<Snapshot>{failure(unreadable.message, unreadable.place)};
  }
}

Result<Snapshot> load_snapshot(const std::filesystem::path& path) {
  const Result<std::string> bytes = detail::read_file(path);
  if (!bytes) return Result<Snapshot>{Result<void>{bytes.problems()}};
  return parse_snapshot(bytes.value(), path);
}

}  // namespace sceneflow
