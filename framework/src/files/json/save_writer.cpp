#include <algorithm>

#include <sceneflow/args.hpp>
#include <sceneflow/saves.hpp>

#include "core/place.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "expression/value.hpp"
#include "files/io/replace_file.hpp"
#include "files/json/boost_json.hpp"
#include "files/json/save_format.hpp"

namespace sceneflow {
namespace detail {
namespace {

struct SaveWriter {
  using Json = json::value;

  static Json write(bool truth) { return truth; }
  static Json write(std::uint32_t rank) { return rank; }
  static Json write(Duration duration) { return duration.count(); }

  // These two are texts, since JSON readers round numbers that have so many digits.
  static Json write(std::uint64_t bits) { return write(std::to_string(bits)); }
  static Json write(double number) { return write(Args(number).as<std::string>()); }

  template <class Enum>
    requires std::is_enum_v<Enum>
  static Json write(Enum value) {
    return write(std::string{words_for(value).words.at(static_cast<std::size_t>(value))});
  }

  /// JSON's strings are UTF-8, so other bytes are written as {"hex": "ff00"}.
  static Json write(const std::string& bytes) {
    std::string_view rest = bytes;
    bool is_text = true;
    while (is_text && !rest.empty()) is_text = take_character(rest).has_value();
    if (is_text) return json::string(bytes);

    json::object wrapped;
    wrapped["hex"] = join_text(bytes, "", in_hex);
    return wrapped;
  }

  /// As "integer:3".
  static Json write(const Value& value) {
    return write(std::string{name_of(value.type)} + ':' + text_of(value));
  }

  template <class T>
  Json write(const std::optional<T>& present) {
    return write(*present);
  }

  template <class T>
  Json write(const std::vector<T>& items) {
    json::array list;
    for (const T& item : items) list.push_back(write(item));
    return list;
  }

  template <class Record>
    requires std::is_class_v<Record>
  Json write(const Record& record, json::object object = {}) {
    const Record defaults{};
    for_each_save_key<Record>([&](const char* key, auto member, int since = 1) {
      if (record.*member == defaults.*member) return;
      object[key] = this->write(record.*member);
      version = std::max(version, since);
    });
    return object;
  }

  int version = 1;  // that the keys written so far need
};

}  // namespace
}  // namespace detail

Result<std::string> to_json(const Snapshot& snapshot) {
  if (!detail::Access::impl(snapshot)) {
    return Result<std::string>{detail::failure("cannot be saved: the snapshot is empty")};
  }
  detail::json::object head;
  head[detail::save_version_key] = nullptr;  // so that it comes first
  detail::SaveWriter writer;
  detail::json::value save = writer.write(detail::save_of(snapshot), std::move(head));
  save.as_object()[detail::save_version_key] = writer.version;
  std::string text = serialize(save);
  // The text is read back, so that an unreadable save never replaces a readable one.
  std::vector<Problem> problems = parse_snapshot(text, {}).problems();
  for (Problem& problem : problems) {
    problem = detail::problem_at({}, problem.severity, "cannot be saved: " + problem.message);
  }
  return {std::move(text), Result<void>{std::move(problems)}};
}

Result<void> save_snapshot(const Snapshot& snapshot, const std::filesystem::path& path) {
  const Result<std::string> text = to_json(snapshot);
  if (!text) return Result<void>{text.problems()};
  return detail::replace_file(path, text.value());
}

}  // namespace sceneflow
