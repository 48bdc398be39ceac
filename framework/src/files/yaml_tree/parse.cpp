#include <algorithm>
#include <istream>
#include <unordered_map>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "core/utf8.hpp"
#include "files/yaml_tree/mistakes.hpp"
#include "files/yaml_tree/tree.hpp"

namespace sceneflow::detail {
namespace {

/// yaml-cpp's input. yaml-cpp reads a bracket at the start of a line to its end before it reports
/// anything, and keeps some hundred bytes for each punctuation mark. This limits their number.
class BoundedInput : public std::streambuf {
 public:
  explicit BoundedInput(const YamlText& yaml) : yaml_(yaml) {
    char* const first = const_cast<char*>(yaml.text.data());
    setg(first, first, first + yaml.text.size());
  }

  void note_progress(std::size_t offset) noexcept {
    punctuation_ = 0;
    progress_ = offset;
  }

 private:
  std::streamsize xsgetn(char* block, std::streamsize size) override {
    size = std::streambuf::xsgetn(block, size);
    punctuation_ += std::count_if(block, block + size, [](char c) {
      return std::string_view{"[]{},:?&*!\"'"}.find(c) != std::string_view::npos;
    });
    if (punctuation_ > 500'000) {
      throw Unreadable{yaml_.locate(progress_),
                       "this value is past the limit of 500,000 brackets, commas, colons and "
                       "quotes; write it with indentation"};
    }
    return size;
  }

  const YamlText& yaml_;
  std::ptrdiff_t punctuation_ = 0;
  std::size_t progress_ = 0;
};

/// yaml-cpp writes the escapes \_ and \N as one byte of Latin-1.
std::string with_escapes_repaired(std::string_view text) {
  std::string good;
  while (!text.empty()) {
    const char32_t byte = static_cast<unsigned char>(text.front());
    append_character(good, take_character(text).value_or(byte));
  }
  return good;
}

/// A finished value, and how large it would be with its aliases written out.
struct SizedValue {
  Args value;
  std::size_t values = 1;
  std::size_t bytes = 0;
  std::size_t height = 0;
};

/// A list or map whose end has not come yet.
struct OpenCollection {
  ArgsNode node;
  SizedValue size;
  YAML::anchor_t anchor = YAML::NullAnchor;
  std::optional<Args> key;           // of the value that comes next
  std::optional<std::size_t> merge;  // the index of the item under `<<`
};

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(const YamlText& yaml, Findings& findings, Budgets& budgets)
      : yaml_(yaml), findings_(findings), budgets_(budgets), input_(yaml) {}

  Args build() {
    std::istream stream{&input_};
    try {
      YAML::Parser parser{stream};
      if (parser.HandleNextDocument(*this)) parser.HandleNextDocument(*this);
    } catch (const YAML::Exception& error) {
      throw explain_syntax_error(yaml_, offset_of(error.mark), error.msg);
    }
    return root_;
  }

 private:
  using Kind = ArgsNode::Kind;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!std::exchange(has_document_, true)) return;
    if (!rest_at(mark).starts_with("---")) {
      throw explain_syntax_error(yaml_, offset_of(mark), "text after the end of the flow");
    }
    throw Unreadable{advance_to(mark),
                     "a second document begins here, and a flow file holds only one"};
  }

  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    ArgsNode node{Kind::nothing, std::string{null_spelled_at(mark)}, {}, advance_to(mark)};
    // The mark of a value that is left out is that of whatever follows.
    if (node.text.empty() && !open_.empty() && open_.back().key) {
      node.place = node_of(*open_.back().key).place;
    }
    if (expects_key()) node.kind = Kind::text;
    add_scalar(std::move(node), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const Place place = advance_to(mark);
    const bool is_plain = tag == "?";
    check_tag(tag, place);
    if (!is_plain && opens_unclosed_quote(rest_at(mark))) {
      throw Unreadable{place, "this quote is never closed"};
    }
    if (auto mistake = is_plain ? mistake_in_plain_scalar(text) : std::nullopt) {
      throw Unreadable{place, *mistake};
    }
    if (is_plain && text == "<<" && expects_key()) {
      if (open_.back().merge) throw Unreadable{place, "'<<' is given twice; give it a list"};
      open_.back().merge = open_.back().node.items.size();
    }
    const bool is_quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    add_scalar({Kind::text,
                is_plain ? text : with_escapes_repaired(text),
                {},
                place,
                is_quoted ? ArgsNode::Quotes::read : ArgsNode::Quotes::none},
               anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Place place = advance_to(mark);
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw Unreadable{place, "this alias is inside its own anchor"};
    check_depth(found->second.height, place);
    spend(found->second, place);
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       Style /*style*/) override {
    begin(Kind::list, advance_to(mark), tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  Style /*style*/) override {
    begin(Kind::map, advance_to(mark), tag, anchor);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override {
    resolve_keys(open_.back());
    end();
  }

  void begin(Kind kind, const Place& place, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(tag, place);
    check_depth(1, place);
    spend({}, place);
    open_.push_back({{kind, {}, {}, place}, {}, anchor, {}, {}});
  }

  void end() {
    OpenCollection closed = std::move(open_.back());
    open_.pop_back();
    closed.size.value = make_args(std::move(closed.node));
    ++closed.size.height;
    add(closed.size, closed.anchor);
  }

  void add_scalar(ArgsNode node, YAML::anchor_t anchor) {
    SizedValue sized{{}, 1, node.text.size(), 0};
    spend(sized, node.place);
    sized.value = make_args(std::move(node));
    add(sized, anchor);
  }

  void add(const SizedValue& sized, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = sized;
    if (open_.empty()) {
      root_ = sized.value;
      return;
    }
    OpenCollection& parent = open_.back();
    parent.size.values += sized.values;
    parent.size.bytes += sized.bytes;
    parent.size.height = std::max(parent.size.height, sized.height);
    if (!expects_key()) {
      parent.node.items.push_back(parent.key ? keyed(*parent.key, sized.value) : sized.value);
      parent.key.reset();
      return;
    }
    const Place& place = node_of(sized.value).place;
    if (!sized.value.is_text()) {
      throw Unreadable{place, "a key must be a text, not " + describe(sized.value)};
    }
    parent.key = sized.value;
  }

  /// Drops keys that are given twice, and puts in the entries that `<<` stands for.
  void resolve_keys(OpenCollection& map) {
    if (map.node.items.size() < 2 && !map.merge) return;
    std::unordered_map<std::string_view, int> lines;
    std::vector<Args> entries;
    std::ptrdiff_t merge_at = 0;
    for (std::size_t i = 0; i < map.node.items.size(); ++i) {
      const Args& entry = map.node.items[i];
      const Place& place = key_node_of(entry).place;
      if (i == map.merge) {
        merge_at = std::ssize(entries);
      } else if (const auto [first, fresh] = lines.emplace(entry.key(), place.line); fresh) {
        entries.push_back(entry);
      } else {
        findings_.error(place, "the key " + in_quotes(entry.key()) + " is already on line " +
                                   std::to_string(first->second));
      }
    }
    if (map.merge) {
      std::vector<Args> merged = entries_to_merge(map.node.items[*map.merge]);
      std::erase_if(merged,
                    [&](const Args& entry) { return !lines.emplace(entry.key(), 0).second; });
      entries.insert(entries.begin() + merge_at, merged.begin(), merged.end());
    }
    map.node.items = std::move(entries);
  }

  std::vector<Args> entries_to_merge(const Args& value) {
    std::vector<Args> entries;
    for (const Args& map : value.is_list() ? value.items() : std::vector<Args>(1, value)) {
      if (map.is_map()) {
        entries.insert(entries.end(), node_of(map).items.begin(), node_of(map).items.end());
      } else {
        findings_.error(key_node_of(value).place, "'<<' merges maps, not " + describe(map));
      }
    }
    return entries;
  }

  [[nodiscard]] bool expects_key() const {
    return !open_.empty() && open_.back().node.kind == Kind::map && !open_.back().key;
  }

  /// yaml-cpp does not tell `null` and `~` from no value at all, but either may be a name.
  [[nodiscard]] std::string_view null_spelled_at(const YAML::Mark& mark) const {
    const std::string_view rest = rest_at(mark);
    for (const std::string_view word : {"null", "Null", "NULL", "~"}) {
      if (!rest.starts_with(word)) continue;
      const std::size_t next = rest.find_first_not_of(" \t", word.size());
      const bool ends = next == std::string_view::npos ||
                        std::string_view{"\n#,]}"}.find(rest[next]) != std::string_view::npos;
      if (ends || expects_key()) return word;
    }
    return {};
  }

  void check_tag(const std::string& tag, const Place& place) {
    if (tag == "?" || tag == "!" || tag.starts_with("tag:yaml.org,2002:")) return;
    throw Unreadable{place,
                     in_quotes(tag) +
                         " is a YAML tag, and flow files have none. To negate a guard, write "
                         "'not' before it; any other text that begins with ! needs quotes"};
  }

  void check_depth(std::size_t more, const Place& place) const {
    if (open_.size() + more > deepest_yaml) throw too_deep(place);
  }

  void spend(const SizedValue& sized, const Place& place) {
    budgets_.values.spend(place, sized.values);
    budgets_.expanded_bytes.spend(place, sized.bytes);
  }

  Place advance_to(const YAML::Mark& mark) {
    input_.note_progress(offset_of(mark));
    return yaml_.locate(offset_of(mark));
  }

  [[nodiscard]] std::size_t offset_of(const YAML::Mark& mark) const {
    return std::min(static_cast<std::size_t>(mark.pos), yaml_.text.size());
  }

  [[nodiscard]] std::string_view rest_at(const YAML::Mark& mark) const {
    return yaml_.text.substr(offset_of(mark));
  }

  const YamlText& yaml_;
  Findings& findings_;
  Budgets& budgets_;
  BoundedInput input_;
  std::vector<OpenCollection> open_;
  std::unordered_map<YAML::anchor_t, SizedValue> anchored_;
  Args root_;
  bool has_document_ = false;
};

}  // namespace

Args parse_yaml_tree(const YamlText& yaml, Findings& findings, Budgets& budgets) {
  return TreeBuilder{yaml, findings, budgets}.build();
}

}  // namespace sceneflow::detail
