#include <map>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "flow/checks.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

/// FNV-1a of what a line says, wherever it stands. Saves hold it, so it must not change.
class ContentHash {
 public:
  [[nodiscard]] std::string text() const {
    std::string digits = "#";
    for (unsigned shift = 64; shift > 16;) {
      digits += in_hex(static_cast<char>(hash_ >> (shift -= 8)));
    }
    return digits;
  }

  void add(const Line& line) {
    add_number(static_cast<std::int64_t>(line.kind));
    add_all(line.guards);
    add_all(line.actions);
    if (line.command) {
      add(line.command->flow ? line.command->flow_file : line.command->name);
      add(line.command->args);
    }
    line.delay_variable ? add(line.delay_variable->name) : add_number(line.delay.count());
    add(line.event.name);
    add(line.reason);
    for (const Line& inner : line.lines) add(inner.key);
  }

  /// With its id, and the number of lines inside it.
  void add_whole(const Line& line) {
    add(line.id);
    add_number(std::ssize(line.lines));
    add(line);
  }

 private:
  void add(std::string_view text) {
    for (const char byte : text) hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * prime;
    hash_ = (hash_ ^ 0xffU) * prime;  // no byte of UTF-8
  }
  void add(const std::string& text) { add(std::string_view{text}); }
  void add_number(std::int64_t number) { add(std::to_string(number)); }

  template <class Items>
  void add_all(const Items& items) {
    add_number(std::ssize(items));
    for (const auto& item : items) add(item);
  }

  void add(const Args& args) {
    add(args.key());
    add(node_of(args).text);
    add_all(node_of(args).items);
  }

  void add(const Expression& expression) { add(expression.text); }

  void add(const Guard& guard) {
    add_number(guard.negated ? 1 : 0);
    add(guard.callback.name);
    add(guard.state.name);
    if (guard.args) add(*guard.args);
    if (guard.expression) add(*guard.expression);
  }

  void add(const Action& action) {
    add_number(static_cast<std::int64_t>(action.kind));
    add(action.callback.name);
    add(action.text);
    add(action.variable ? action.variable->name : std::string{});
    if (action.args) add(*action.args);
    if (action.expression) add(*action.expression);
    for (const Action::Branch& branch : action.branches) {
      add_all(branch.guards);
      add_all(branch.actions);
    }
  }

  static constexpr std::uint64_t prime = 0x100000001b3;
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

void give_keys(std::vector<Line>& lines, Findings& findings) {
  std::map<std::string_view, int> lines_of_ids;
  for (Line& line : lines) {
    give_keys(line.lines, findings);
    if (line.id.empty()) {
      ContentHash hash;
      hash.add(line);
      line.key = hash.text();
      continue;
    }
    line.key = line.id;
    if (const auto [first, is_new] = lines_of_ids.emplace(line.id, line.place.line); !is_new) {
      findings.error(line.place, "the id " + in_quotes(line.id) + " is taken on line " +
                                     std::to_string(first->second));
    }
  }
}

}  // namespace

void give_lines_their_keys(Model& model, Findings& findings) {
  const auto visit = [&](CommandSpec& command) {
    if (!command.script) return;
    give_keys(command.script->lines, findings);
    ContentHash hash;
    for_each_line(command.script->lines, [&](const Line& line) { hash.add_whole(line); });
    command.script->content = hash.text();
  };
  Walk{visit}.model(model);
}

}  // namespace sceneflow::detail
