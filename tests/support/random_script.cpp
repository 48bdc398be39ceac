#include "support/random_script.hpp"

#include <array>

#include <sceneflow/screens.hpp>
#include <sceneflow/scripts.hpp>

namespace random_script {
namespace {

using namespace sceneflow;
using Self = Context<World>;

enum class Kind : unsigned char {
  effect,    // a step without a wait
  draw,      // a random number, which a second step notes
  choice,    // one of two blocks, by what has happened so far
  pause,     // a step that is a length of time
  wait,      // a bare wait, inside a step
  tween,     // in a step
  until,     // a condition, in a step
  loop,      //
  step,      // around a block
  all,       //
  race,      // inside a step; a second step notes the winner
  call,      // a subcommand that is awaited
  spawn,     // a subcommand that is not
  race_of,   // `any` of subcommands
  first_of,  // a loop of `first`
  modal,
  flow,  // an inner flow, with a state for each block and an `after` between them
  bare_effect,
  effect_and_wait,
};

constexpr std::array kind_names{"effect", "draw",  "choice",      "pause",          "wait",
                                "tween",  "until", "loop",        "step",           "all",
                                "race",   "call",  "spawn",       "race_of",        "first_of",
                                "modal",  "flow",  "bare_effect", "effect_and_wait"};

struct Line;
using Block = std::vector<Line>;

struct Line {
  Kind kind;
  int number;
  std::string name;  // of its step
  int count = 0;
  Duration length{};
  std::vector<Block> blocks{};
  std::optional<Flow<World>> flow{};
};

Async<> play(Self& self, const Block& block);

struct Part : Command<World> {
  explicit Part(Block lines) : block(std::move(lines)) {}
  Task run() override {
    Async<> all_of_it = play(*this, block);
    co_await all_of_it;
    co_return success(block.front().number);
  }
  Block block;
};

Async<> note(Self& self, const Line& line, std::string what) {
  const auto add = [&] {
    self.controller().effects.push_back(std::to_string(line.number) + ' ' + what);
  };
  co_await step(self, "note", add);
}

std::vector<Async<>> branches_of(Self& self, const Line& line) {
  std::vector<Async<>> branches;
  for (const Block& block : line.blocks) branches.push_back(play(self, block));
  return branches;
}

std::vector<Handle> spawn_each(Self& self, const Line& line) {
  std::vector<Handle> parts;
  for (const Block& block : line.blocks) parts.push_back(self.spawn<Part>(block));
  return parts;
}

Async<> play_tween(Self& self, const Line& line) {
  const auto move = [&](double t) { self.controller().tweens[line.number] = t; };
  const auto body = [&] { return tween(self, line.length, move); };
  co_await step(self, line.name, body);
}

Async<> play_until(Self& self, const Line& line) {
  const auto read_clock = [&] { return (elapsed(self) + line.length).count(); };
  const Duration::rep due = co_await step(self, "clock", read_clock);
  const auto is_due = [&] { return elapsed(self).count() >= due; };
  const auto body = [&] { return self.until(is_due); };
  co_await step(self, line.name, body);
}

Async<> play_draw(Self& self, const Line& line) {
  const auto draw = [&] { return self.random().between(0, 99); };
  const auto drawn = co_await step(self, "draw", draw);
  co_await note(self, line, "drew " + std::to_string(drawn));
}

Async<> play_choice(Self& self, const Line& line) {
  const auto ask = [&] { return self.controller().effects.size() % 2; };
  const std::size_t chosen = co_await step(self, "choice", ask);
  co_await play(self, line.blocks[chosen % 2]);
}

Async<> play_loop(Self& self, const Line& line) {
  for (int i = 0; i < line.count; ++i) co_await play(self, line.blocks.front());
}

Async<> play_join(Self& self, const Line& line) {
  if (line.kind == Kind::all) {
    co_await self.all(branches_of(self, line));
    co_return;
  }
  Async<Winner> race = line.kind == Kind::race ? self.any(branches_of(self, line))
                                               : self.any(spawn_each(self, line));
  const Winner won = co_await race;
  co_await note(self, line, "won by " + std::to_string(won.index));
}

/// The explorer may have ended the command, which then has none.
std::string value_of(const Outcome& outcome) {
  const int* const value = outcome.value<int>();
  return value != nullptr ? std::to_string(*value) : "nothing";
}

Async<> play_first(Self& self, const Line& line) {
  std::vector<Handle> parts = spawn_each(self, line);
  while (!parts.empty()) {
    const Winner won = co_await first(self, parts);
    parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(won.index));
    co_await note(self, line, "took " + value_of(won.outcome));
    if (line.count > 2) co_await step(self, line.name, line.length);
  }
}

Async<> play_subcommand(Self& self, const Line& line) {
  const Handle part =
      line.flow ? self.spawn<RunFlow<World>>(*line.flow) : self.spawn<Part>(line.blocks.front());
  if (line.kind == Kind::spawn) co_return;
  const Outcome outcome = co_await part;
  co_await note(self, line, "gave " + value_of(outcome));
}

Async<> play_modal(Self& self, const Line& line) {
  const Outcome outcome = co_await modal<Part>(self, line.blocks.front());
  co_await note(self, line, "closed with " + value_of(outcome));
}

Async<> play_wait(Self& self, const Line& line) { co_await self.wait(line.length); }

Async<> play_flaw(Self& self, const Line& line) {
  const auto pay = [&] { self.controller().effects.emplace_back("flawed"); };
  const auto pay_and_wait = [&] { return pay(), self.wait(line.length); };
  if (line.kind == Kind::bare_effect) {
    pay();
  } else {
    co_await step(self, line.name, pay_and_wait);
  }
}

Async<> play(Self& self, const Line& line) {
  switch (line.kind) {
    case Kind::effect:
      return note(self, line, "done");
    case Kind::draw:
      return play_draw(self, line);
    case Kind::choice:
      return play_choice(self, line);
    case Kind::pause:
      return step(self, line.name, line.length);
    case Kind::wait:
      return play_wait(self, line);
    case Kind::tween:
      return play_tween(self, line);
    case Kind::until:
      return play_until(self, line);
    case Kind::loop:
      return play_loop(self, line);
    case Kind::step:
      return step(self, line.name, [&self, &line] { return play(self, line.blocks.front()); });
    case Kind::all:
    case Kind::race:
    case Kind::race_of:
      return play_join(self, line);
    case Kind::modal:
      return play_modal(self, line);
    case Kind::first_of:
      return play_first(self, line);
    case Kind::call:
    case Kind::spawn:
    case Kind::flow:
      return play_subcommand(self, line);
    case Kind::bare_effect:
    case Kind::effect_and_wait:
      break;
  }
  return play_flaw(self, line);
}

Async<> play(Self& self, const Block& block) {
  for (const Line& line : block) co_await play(self, line);
}

class Author {
 public:
  explicit Author(std::uint64_t seed) : random_(seed) {}

  [[nodiscard]] int lines() const { return lines_; }

  Block block(int depth, bool in_step) {
    Block lines;
    for (int i = random_.between(1, depth == 0 ? 6 : 3); i > 0; --i) {
      lines.push_back(line(depth, in_step));
      if (coin()) lines.push_back(plain(Kind::effect));
    }
    return lines;
  }

  /// Steps share a few names, so that their counts matter.
  Line plain(Kind kind) {
    return {kind, ++lines_, std::string(1, static_cast<char>('a' + random_.between(0, 3))),
            random_.between(2, 3), tick * random_.between(1, 4)};
  }

 private:
  static constexpr int deepest = 3;
  /// What a restore has most to do for: races in loops, without a step of their own.
  static constexpr std::array knots{Kind::wait, Kind::race, Kind::loop, Kind::step};

  bool coin() { return random_.between(0, 1) == 0; }

  Line line(int depth, bool in_step) {
    const Kind last = depth < deepest ? Kind::flow : Kind::until;
    auto kind = static_cast<Kind>(random_.between(0, static_cast<int>(last)));
    if (is_knotty_ && coin()) {
      kind = knots.at(static_cast<std::size_t>(random_.between(0, depth < deepest ? 3 : 0)));
    }
    if (kind == Kind::choice && depth >= deepest) kind = Kind::pause;
    if (kind == Kind::modal && !may_open_modal_) kind = Kind::call;
    if (kind == Kind::wait && !in_step) kind = Kind::pause;
    if (kind == Kind::race && !in_step) return in_a_step(filled(kind, depth, true));
    return filled(kind, depth, in_step);
  }

  Line in_a_step(Line inner) {
    Line outer = plain(Kind::step);
    outer.blocks.emplace_back().push_back(std::move(inner));
    return outer;
  }

  Line filled(Kind kind, int depth, bool in_step) {
    Line made = plain(kind);
    if (kind < Kind::loop && kind != Kind::choice) return made;
    const bool has_one = kind == Kind::loop || kind == Kind::step || kind == Kind::call ||
                         kind == Kind::spawn || kind == Kind::modal;
    const bool side_by_side = !has_one && kind != Kind::choice && kind != Kind::flow;
    const int count = has_one ? 1 : made.count;
    const int chosen = random_.between(1, count);
    const bool may_open_modal = may_open_modal_;
    for (int i = 1; i <= count; ++i) {
      may_open_modal_ = may_open_modal && kind != Kind::spawn && (!side_by_side || i == chosen);
      made.blocks.push_back(
          block(depth + 1, (in_step && kind != Kind::flow) || kind == Kind::step));
    }
    may_open_modal_ = may_open_modal;
    if (kind == Kind::flow) made.flow = inner_flow(made);
    return made;
  }

  static Flow<World> inner_flow(const Line& line) {
    FlowBuilder<World> flow;
    for (std::size_t i = 0; i + 1 < line.blocks.size(); ++i) {
      const std::string number = std::to_string(i);
      flow.state<Part>("part " + number, line.blocks[i]).then("rest " + number);
      flow.state("rest " + number).after(line.length).to("part " + std::to_string(i + 1));
    }
    flow.state<Part>("part " + std::to_string(line.blocks.size() - 1), line.blocks.back()).final();
    return flow.build().value();
  }

  Random random_;
  bool is_knotty_ = coin();
  bool may_open_modal_ = true;  // of lines that run side by side, only one does
  int lines_ = 0;
};

void print(const Block& block, const std::string& indent, std::string& text) {
  for (const Line& line : block) {
    text += indent + std::to_string(line.number) + ' ' +
            kind_names.at(static_cast<std::size_t>(line.kind)) + ' ' + line.name + " x" +
            std::to_string(line.count) + ' ' + std::to_string(line.length / tick) + " ticks\n";
    for (const Block& inner : line.blocks) {
      if (line.blocks.size() > 1) text += indent + " -\n";
      print(inner, indent + "  ", text);
    }
  }
}

}  // namespace

Script make_script(std::uint64_t seed, Flaw flaw) {
  Author author{seed};
  Block block = author.block(0, false);
  if (flaw != Flaw::none) {
    const Kind kind = flaw == Flaw::wait_outside_step     ? Kind::wait
                      : flaw == Flaw::effect_outside_step ? Kind::bare_effect
                                                          : Kind::effect_and_wait;
    block.insert(block.begin(),
                 {author.plain(kind), author.plain(Kind::pause), author.plain(Kind::effect)});
  }
  std::string text = "seed " + std::to_string(seed) + '\n';
  print(block, "", text);
  FlowBuilder<World> flow{std::to_string(seed)};
  flow.state<Part>("scene", block).on_success("done").on("escape").skip();
  flow.on("menu").push("menu");
  flow.state("menu").on("back").pop();
  flow.state("done").on("again").to("scene");
  return {flow.build().value(), std::move(text), author.lines()};
}

}  // namespace random_script
