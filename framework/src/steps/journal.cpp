#include "steps/journal.hpp"

#include <algorithm>
#include <limits>

#include "command/join.hpp"
#include "command/saved_texts.hpp"
#include "core/names.hpp"
#include "loop/scratch_list.hpp"
#include "steps/catch_up.hpp"

// A subcommand starts with the number of its spawn as its position. Once its owner's journal has
// admitted it, its position is its place in its series, counted from 1.

namespace sceneflow::detail {
namespace {

constexpr std::uint32_t not_admitted = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint64_t end_stamp = std::uint64_t{1} << 63U;

/// A command that has ended waits in no line, so its `order` is free to tell when that was.
void stamp_end(CommandNode& command) noexcept {
  command.order = command.loop().next_order() | end_stamp;
}

const SharedProgress& part_of(Progress::Parts& parts, std::uint32_t number) {
  const auto found = parts.find(number);
  if (found != parts.end()) return found->second;
  auto& pool = static_cast<Pool&>(*parts.get_allocator().resource());
  return parts.emplace(number, Progress::make(pool)).first->second;
}

/// Takes the place of a subcommand that had ended. Without an outcome, it had been terminated.
Task stand_in(CommandNode& command, std::optional<Outcome> outcome, std::optional<PastMoment> end) {
  if (end) co_await *end;
  stamp_end(command);
  if (!outcome) command.terminate();
  co_return outcome.value_or(success());
}

std::optional<Outcome> saved_outcome(CommandNode& command, const Stretch& stretch) {
  std::optional<Outcome> outcome;
  if (stretch.fate == Fate::cut) return outcome;
  read_result(script_host_of(command).event_kinds(), stretch.result, outcome);
  if (outcome) return outcome;
  return fault(Errc::misuse, "the saved outcome of " + std::string{command.name()} +
                                 " cannot be read: " + in_quotes(stretch.result));
}

}  // namespace

CommandNode& command_around(CommandNode& node) noexcept {
  CommandNode* at = &node;
  while (at->role() == Role::branch) at = &at->parent()->as_command();
  return *at;
}

bool is_spawned_by_script(const CommandNode& command) noexcept {
  return (command.role() == Role::subcommand || command.role() == Role::modal) &&
         command.position() != 0 && command.parent() != nullptr && command.parent()->is_command();
}

void for_each_subcommand(const CommandNode& owner, FunctionRef<void(CommandNode&)> visit) {
  owner.for_each_child([&](Node& child) {
    if (!child.is_command() || child.ending()) return;
    CommandNode& command = child.as_command();
    command.hidden() ? for_each_subcommand(command, visit) : visit(command);
  });
}

void give_journals_to_branches(CommandNode& owner) {
  owner.for_each_child([](Node& child) {
    if (!child.is_command() || child.ending()) return;
    if (child.as_command().role() == Role::branch) Journal::of(child.as_command());
  });
}

std::uint64_t rank_of_end(const CommandNode& command) noexcept {
  return (command.order & end_stamp) != 0 ? command.order : 0;
}

// Making a journal.

Journal::Journal(CommandNode& keeper, SharedProgress progress, Journals& journals) noexcept
    : Node(keeper.host(), Kind::helper),
      journals_(journals),
      progress_(std::move(progress)),
      around_(progress_),
      clock_{&keeper} {
  order = mark;
  attach_to(keeper);
}

Journal& Journal::make(CommandNode& keeper, SharedProgress progress) {
  ScriptHost& host = script_host_of(keeper);
  Journals& journals = host.journals();
  const auto [slot, is_new] = journals.all_.emplace(&keeper, nullptr);
  SCENEFLOW_ASSERT(is_new, "a node has one journal");
  Rollback forget{[&] { journals.all_.erase(&keeper); }};
  slot->second = &keeper.loop().pool.make<Journal>(keeper, std::move(progress), journals);
  forget.dismiss();
  if (journals.all_.size() == 1) host.on_journals_changed();
  return *slot->second;
}

Journal* Journal::find(const Node& keeper) noexcept {
  const Journals* journals = script_host_of(keeper).find_journals();
  return journals != nullptr ? journals->find(keeper) : nullptr;
}

Journal& Journal::find_or_make(CommandNode& keeper) {
  if (Journal* found = find(keeper)) return *found;
  if (keeper.role() == Role::branch) return make_for_branch(keeper);
  Journal& journal = make(keeper, Progress::make(keeper.loop().pool));
  journal.progress_->journal = &journal;
  journal.adopt_subcommands();
  return journal;
}

Journal& Journal::make_for_branch(CommandNode& branch) {
  const Journal& outer = of(branch.parent()->as_command());
  if (Journal* made = find(branch)) return *made;  // for a subcommand that `outer` has adopted
  const CommandNode& owner = outer.keeper();
  const bool is_race = owner.wait() == Wait::branches && owner.awaited_join().is_race;
  Progress& around = outer.progress();
  Progress& join = is_race && outer.in_step ? *part_of(around.races, around.races_begun) : around;
  Journal& journal = make(branch, part_of(join.branches, branch.position()));
  journal.around_ = outer.around_;
  journal.clock_ = outer.clock_;
  journal.saved_age_ = outer.saved_age_;
  journal.in_step = outer.in_step;
  journal.losses = outer.losses + (journal.progress_->has_lost ? 1 : 0);
  journal.in_race = outer.in_race || is_race;
  if (is_race && outer.in_step) journal.start_own_clock();
  return journal;
}

Journal& Journal::restore(CommandNode& command, SharedProgress progress) {
  Journal& journal = make(command, std::move(progress));
  journal.take_over_clock();
  journal.saves_age = journal.saved_age_ != Duration::zero();
  return journal;
}

Journal& Journal::begin_step(CommandNode& branch, SharedProgress progress) {
  Journal& journal = make(branch, std::move(progress));
  journal.take_over_clock();
  journal.is_script = journal.is_step = journal.in_step = true;
  return journal;
}

void Journal::take_over_clock() noexcept {
  progress_->journal = this;
  saved_age_ = progress_->elapsed;
  keeper().set_age(saved_age_);
}

void Journal::start_own_clock() {
  constexpr Duration latest = std::chrono::years{200};  // leads add up, whatever a save says
  const Duration lead = std::min(progress_->elapsed, std::max(latest - time(), Duration::zero()));
  progress_->journal = this;
  outer_clock_ = clock_;
  clock_ = {&keeper(), outer_clock_.now() + lead - keeper().age()};
  saved_age_ += lead;
  has_lead = lead > Duration::zero() && journals_.catch_up != nullptr;
  if (has_lead) journals_.catch_up->credit_lead(*this, lead);
}

void Journal::adopt_subcommands() {
  ScratchList<CommandNode*> running{scheduler().pool()};
  for_each_subcommand(keeper(), [&](CommandNode& command) {
    if (is_spawned_by_script(command)) running.push_back(&command);
  });
  std::ranges::sort(running, {}, &CommandNode::position);
  std::uint32_t known = 0;
  const auto forget_up_to = [&](std::uint32_t last) {
    if (last > known) progress_->unknown.push_back({known + 1, last});
  };
  for (CommandNode* command : running) {
    forget_up_to(command->position() - 1);
    known = command->position();
    of(command->parent()->as_command()).admit(*command);
  }
  forget_up_to(keeper().spawned);
}

/// The owner of an inner flow is one of the owners.
void Journal::begin_script() {
  is_script = true;
  for (Node* at = &keeper(); at->parent() != nullptr; at = at->parent()) {
    if (!at->is_command()) continue;
    const CommandNode& command = at->as_command();
    if (command.role() != Role::branch && !is_spawned_by_script(command)) continue;
    if (!at->parent()->ending()) of(at->parent()->as_command()).note_script();
    return;
  }
}

std::size_t Journal::for_each_timer(CommandNode& node, NodeVisitor visit) const {
  std::size_t seen = 1;
  if (ending() || node.ending()) return seen;
  if (node.waits_for_timer()) visit(node);
  if (node.wait() != Wait::branches) return seen;
  node.for_each_child([&](Node& child) {
    ++seen;
    if (!child.is_command() || child.as_command().role() != Role::branch) return;
    const Journal* own = journals_.find(child);
    if (own == nullptr || !(own->is_step || own->has_lead)) {
      seen += for_each_timer(child.as_command(), visit);
    }
  });
  return seen;
}

// Steps and subcommands.

EndTime Journal::count_end() noexcept {
  std::optional<EndTime>& last = around_->last_end;
  last = EndTime{time(), last && last->age == time() ? last->turn + 1 : 0, joins()};
  return *last;
}

void Journal::end_open_step(Fate fate, std::string&& result) noexcept {
  Series& series = *std::exchange(open_step, nullptr);
  series.end_step(series.passed - 1, fate, std::move(result), count_end());
}

/// Gives a subcommand its place, and what a save has of it.
bool Journal::admit(CommandNode& subcommand) {
  Series& series = progress_->subcommands.of(subcommand.name());
  const std::uint64_t index = series.passed;
  if (const Stretch* saved = series.find(index); saved != nullptr && saved->has_ended()) {
    ++series.passed;
    std::optional<PastMoment> end;
    if (saved->fate == Fate::cut || index + 1 == saved->end) end.emplace(*this, *saved);
    subcommand.replace_with(stand_in(subcommand, saved_outcome(subcommand, *saved), end));
    note_script();
    return false;
  }

  Stretch& stretch = series.single_out(index);
  ++series.passed;
  stretch.fate = Fate::running;
  stretch.command = &subcommand;
  subcommand.set_position(static_cast<std::uint32_t>(index + 1));
  const SharedProgress saved = std::move(stretch.inside);
  if (!saved && !in_step) return true;

  Journal& journal = saved ? restore(subcommand, saved) : of(subcommand);
  journal.is_script = journal.in_step = in_step;
  if (!saved) return true;
  if (saved->flow) note_script();
  if (!saved->saved.empty()) {
    SavedTexts::add(subcommand, std::exchange(saved->saved, {}));
  } else if (in_step && journals_.catch_up != nullptr) {
    journals_.catch_up->credit(journal);
  }
  return true;
}

void Journal::note_end(CommandNode& subcommand) noexcept {
  Series* series = progress_->subcommands.find(subcommand.name());
  Stretch* stretch = series != nullptr ? series->find(subcommand.position() - 1) : nullptr;
  if (stretch == nullptr || stretch->command != &subcommand) return;

  const Journal* owner = journals_.find(command_around(keeper()));
  const bool is_kept = is_script || (owner != nullptr && owner->is_script);
  Fate fate = is_kept ? Fate::cut : Fate::again;
  std::string result;
  if (is_kept && subcommand.life() >= Life::stopped &&
      subcommand.status() != RunStatus::terminated) {
    fate = Fate::again;
    const auto write = [&] {
      const EventKinds& kinds = script_host_of(*this).event_kinds();
      if (write_result(kinds, result, subcommand.outcome())) fate = Fate::finished;
    };
    const Pin pin{*this};  // the value's `to_text` may do anything
    attempt(write, [this](const Outcome& fault) { scheduler().loop.report_unobserved(fault); });
    if (ending()) return;
    if (fate == Fate::again) result = no_text_form;
  }
  series->end_subcommand(*series->find(subcommand.position() - 1), fate, std::move(result),
                         count_end());
}

/// What its keeper has left running is about to be terminated.
void Journal::clean_up() noexcept {
  if (open_step != nullptr) end_open_step(Fate::cut, {});
  keeper().for_each_child([this](Node& child) {
    if (child.is_command() && is_spawned_by_script(child.as_command())) {
      note_end(child.as_command());
    }
  });
  if (progress_->journal == this) {
    progress_->journal = nullptr;
    progress_->elapsed = time_to_save();
    progress_->has_lost = outer_clock_.node && keeper().status() == RunStatus::terminated;
  }
  if (is_script && keeper().role() == Role::top) {
    journals_.host_.on_script_ended(keeper(), progress_);
  }
  journals_.all_.erase(parent());
  if (journals_.empty()) journals_.host_.on_journals_changed();
}

Journal* Journals::around(const Node& node) const noexcept {
  for (const Node* at = &node;; at = at->parent()) {
    Journal* found = find(*at);
    if (found != nullptr || at->as_command().role() != Role::branch) return found;
  }
}

// What the host tells them.

bool Journals::on_command_starting(CommandNode& command) {
  if (next_progress_ && command.role() == Role::top) {
    Journal::restore(command, std::exchange(next_progress_, nullptr));
  }
  if (!is_spawned_by_script(command)) return true;
  CommandNode& parent = command.parent()->as_command();
  const Journal* owner = find(command_around(parent));
  if (owner == nullptr) return true;
  const bool is_unknown = owner->progress().is_unknown(command.position());
  command.set_position(not_admitted);
  Journal& journal = Journal::of(parent);
  return is_unknown || journal.in_quick_step || journal.admit(command);
}

void Journals::on_command_stopped(CommandNode& command) const noexcept {
  stamp_end(command);
  Journal* journal = is_spawned_by_script(command) ? find(*command.parent()) : nullptr;
  if (journal != nullptr) journal->note_end(command);
}

/// False if it lies in no step, or is the join in which a step runs its body.
bool Journals::count_join(const CommandNode& waiting) const noexcept {
  const Journal* journal = around(waiting);
  if (journal == nullptr || !journal->in_step || journal->open_step != nullptr) return false;
  ++journal->around_->joins;
  return true;
}

void Journals::on_join_starting(CommandNode& waiting, bool is_race) const {
  if (!count_join(waiting) || !is_race) return;
  Progress& progress = Journal::of(waiting).progress();
  const auto saved = progress.races.find(++progress.races_begun);
  if (catch_up == nullptr || saved == progress.races.end()) return;
  const auto has_lead = [](const auto& branch) {
    return branch.second->elapsed > Duration::zero();
  };
  if (std::ranges::any_of(saved->second->branches, has_lead)) catch_up->expect_leads(waiting);
}

void Journals::on_join_ended(CommandNode& waiting) const noexcept { count_join(waiting); }

const Stretch* Journals::find_saved(CommandNode& owner, const CommandNode& dialog) const {
  const CommandNode& command = command_around(owner);
  const Journal* journal = find(command);
  if (journal == nullptr || journal->progress().is_unknown(command.spawned + 1)) return nullptr;
  Series* series = Journal::of(owner).progress().subcommands.find(dialog.name());
  return series != nullptr ? series->find(series->passed) : nullptr;
}

void Journals::on_modal_opening(CommandNode& owner) const {
  if (find(command_around(owner)) == nullptr) return;
  for (Node* at = &owner; at->as_command().role() == Role::branch; at = at->parent()) {
    give_journals_to_branches(at->parent()->as_command());
  }
}

/// A modal may provide for itself, since a restore opens it again for as long as it runs.
void Journals::on_providing(CommandNode& command) const noexcept {
  for (const Node* at = &owner_for(command); at->is_command(); at = at->parent()) {
    if (const Journal* journal = find(*at);
        journal && (journal->is_step || journal->in_quick_step)) {
      return misuse(
          command,
          "provide() was called inside a step, which a restore does not run again. Call it "
          "outside of all steps");
    }
    if (at->as_command().role() == Role::modal) return;
  }
}

}  // namespace sceneflow::detail
