#include "script/step.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include <sceneflow/args.hpp>

#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "expression/value.hpp"
#include "script/words.hpp"

namespace sceneflow::detail {
namespace {

/// In the order of `Step::Kind`.
constexpr std::array<std::string_view, 16> verbs{
    "send",   "wait", "succeed", "fail",   "set",  "pause",      "resume", "stop",
    "expect", "save", "restore", "reload", "skip", "checkpoint", "why",    "vars"};

std::string unknown_verb(std::string_view verb) {
  std::string advice = suggestion(verb, verbs);
  if (advice.empty()) advice = "; the steps are " + join_text(verbs, ", ");
  return "there is no step " + in_quotes(verb) + advice;
}

void read_wait(Words& words, Step& step) {
  const std::string text = words.remainder("a duration such as 1.5s");
  std::string_view length = text;
  if (const std::size_t x = text.rfind('x'); x != std::string::npos && x > 0) {
    if (!read_digits(length.substr(x + 1), step.repeats) ||
        step.repeats - 1 >= Step::most_repeats) {
      words.reject("a wait is repeated by x1 to x100000000, as in 'wait 16ms x90'");
    }
    length = length.substr(0, length.find_last_not_of(" \t", x - 1) + 1);
  }
  if (const std::optional<Duration> duration = parse_duration(length)) {
    step.length = *duration;
  } else {
    words.reject(in_quotes(length) + " is no duration; write one such as 250ms, 1.5s or 2 min");
  }
}

/// Whether it is a value that needs no quotes.
bool is_bare_value(std::string_view text) {
  const std::optional<Value> value = parse_value(text);
  return parse_number(text) || (value && value->type != ValueType::text);
}

Step read_set(Words& words) {
  std::string name = words.word("a guard or score");
  const bool is_quoted = words.is_at_quote();
  std::string text = words.word("true, false or a number");
  if (!is_quoted && !is_bare_value(text)) {
    words.reject("the value must be true, false or a number such as 0.7, not " + in_quotes(text) +
                 "; a variable's text is quoted");
  }
  return make_set(std::move(name), std::move(text));
}

void read_arguments(Words& words, Step& step) {
  using enum Step::Kind;
  switch (step.kind) {
    case send:
    case why:
    case fail:
      step.name = words.word(step.kind == fail ? "a state or command" : "the event's name");
      if (!words.at_end()) step.text = words.remainder({});
      break;
    case wait:
      read_wait(words, step);
      break;
    case succeed:
    case skip:
      step.name = words.word("a state or command");
      break;
    case set:
      step = read_set(words);
      break;
    case expect:
      step.states.push_back(words.word("a state"));
      while (!words.at_end()) step.states.push_back(words.word({}));
      break;
    case save:
    case restore:
    case reload:
      step.name = words.remainder("a file");
      if (std::ranges::any_of(step.name, [](unsigned char byte) { return byte < ' '; })) {
        words.reject("this path has a control character; in single quotes, a backslash is itself");
      }
      break;
    case pause:
    case resume:
    case stop:
    case checkpoint:
    case vars:
      break;
  }
}

Step read_step(Words& words) {
  Step step;
  const std::string verb = words.word({});
  const auto index = std::ranges::find(verbs, verb) - verbs.begin();
  if (index == std::ssize(verbs)) {
    words.reject(unknown_verb(verb));
    return step;
  }
  step.kind = static_cast<Step::Kind>(index);
  read_arguments(words, step);
  if (!words.at_end()) {
    const std::string extra = words.word({});
    words.reject(in_quotes(extra) + " is one word too many for " + in_quotes(verb) +
                 (step.name.empty() ? "" : "; a name with spaces is quoted"));
  }
  return step;
}

std::string print_arguments(const Step& step) {
  using enum Step::Kind;
  std::string text;
  switch (step.kind) {
    case send:
    case why:
    case fail:
      return ' ' + as_word(step.name) + (step.text ? ' ' + as_remainder(*step.text) : "");
    case wait:
      return ' ' + format_duration(step.length) +
             (step.repeats != 1 ? " x" + std::to_string(step.repeats) : "");
    case succeed:
    case skip:
      return ' ' + as_word(step.name);
    case set: {
      const std::string value = value_text_of(step);
      const std::string word = as_word(value);
      const bool needs_quotes = word == value && !is_bare_value(value);
      return ' ' + as_word(step.name) + ' ' + (needs_quotes ? as_quoted_word(value) : word);
    }
    case expect:
      for (const std::string& state : step.states) text += ' ' + as_word(state);
      break;
    case save:
    case restore:
    case reload:
      return ' ' + as_remainder(step.name);
    case pause:
    case resume:
    case stop:
    case checkpoint:
    case vars:
      break;
  }
  return text;
}

}  // namespace

Step make_set(std::string name, std::string value) {
  Step step{.kind = Step::Kind::set, .name = std::move(name)};
  const std::optional<bool> truth = parse_bool(value);
  step.value = truth ? double(*truth) : parse_number(value).value_or(0);
  if (value_text_of(step) != value) step.text = std::move(value);
  return step;
}

std::string value_text_of(const Step& set) {
  if (set.text) return *set.text;
  const bool is_truth = set.value == 0 || set.value == 1;
  return (is_truth ? Args(set.value == 1) : Args(set.value)).as<std::string>();
}

Result<Script> parse_script(std::string_view text, std::string path) {
  const auto source =
      std::make_shared<const Source>(std::move(path), plain_lines(std::string{text}));
  const int lines = source->locate(source->text().size()).first;
  Script script;
  Findings findings;
  for (int line = 1; line <= lines; ++line) {
    const auto place = [&](std::size_t at) {
      return Place{source, line, static_cast<int>(at) + 1};
    };
    Words words{source->line(line)};
    if (!words.at_end()) {
      const Place start = place(words.offset());
      Step step = read_step(words);
      step.place = start;
      if (!findings.has_errors()) script.push_back(std::move(step));
    }
    if (const auto& mistake = words.mistake()) {
      findings.error(place(mistake->offset), mistake->message);
    }
  }
  return {std::move(script), findings.result()};
}

std::optional<std::uint64_t> parse_seed(std::string_view text) {
  std::istringstream lines{plain_lines(std::string{text})};
  for (std::string line; std::getline(lines, line);) {
    if (const Words words{line}; !words.at_end()) break;
    Words comment{std::string_view{line}.substr(line.find('#') + 1)};
    if (comment.word({}) != "with" || comment.word({}) != "seed") continue;
    std::uint64_t seed = 0;
    if (read_digits(comment.word({}), seed) && comment.at_end()) return seed;
  }
  return std::nullopt;
}

std::string print_seed(std::uint64_t seed) {
  return seed != 0 ? "# with seed " + std::to_string(seed) + '\n' : "";
}

std::string print_step(const Step& step) {
  return std::string{verbs[static_cast<std::size_t>(step.kind)]} + print_arguments(step);
}

std::string print_script(std::span<const Step> steps) {
  std::string text;
  for (const Step& step : steps) text += print_step(step) + '\n';
  return text;
}

}  // namespace sceneflow::detail
