#include <sceneflow/detail/steps.hpp>

#include "command/join.hpp"
#include "core/names.hpp"
#include "steps/catch_up.hpp"

// A step that waits runs its body in a branch, so that it has an age and its own subcommands. One
// without a wait runs in place.

namespace sceneflow::detail {
namespace {

Sleep for_good() noexcept { return {AnyDuration::never, true}; }
Sleep next_frame() noexcept { return {Duration::zero(), true}; }

SCENEFLOW_COLD void refuse_step(CommandNode& node, std::string_view step, const char* why) {
  misuse(command_around(node), ("the step " + in_quotes(step) + why).c_str());
}

/// Null if the node is ending, as it is after a misuse.
SCENEFLOW_INLINE Journal* journal_for_step(CommandNode& node, std::string_view name) {
  if (node.ending()) return nullptr;
  Journal& journal = Journal::of(node);
  journal.note_script();
  if (journal.in_race && !journal.in_step) [[unlikely]] {
    refuse_step(node, name, " is in a race, so that race must be inside a step too");
    return nullptr;
  }
  return &journal;
}

/// Ends what has been started since the journal was the youngest, newest first.
SCENEFLOW_NOINLINE void stop_younger_siblings(const Journal& journal) noexcept {
  Node* node = journal.parent()->youngest_child();
  while (!journal.ending() && node != &journal) {
    if (node->life() >= Life::stopped) {  // it stays for its fault
      node = node->older_sibling();
    } else {
      node->stop();
      node = journal.parent()->youngest_child();
    }
  }
}

SCENEFLOW_INLINE void leave_quick_step(Journal& journal) noexcept {
  journal.in_quick_step = false;
  if (journal.younger_sibling() != nullptr) stop_younger_siblings(journal);
}

/// Its body has thrown.
SCENEFLOW_COLD void cut_quick_step(Journal& journal, Series& series, std::uint64_t index) noexcept {
  leave_quick_step(journal);
  if (!try_allocating([&] { series.end_step(index, Fate::cut, {}, {}); })) {
    journal.scheduler().on_out_of_memory();
  }
}

/// A step that was under way, and that no catch-up has come to, is held until `catch_up_on` starts.
Task run_body(CommandNode& /*pool*/, SharedProgress progress, bool is_resumed,
              Async<std::string> body, std::string& result) {
  CommandNode& branch = co_await ThisNode{};
  if (is_resumed && catch_up_around(branch) == nullptr) co_await for_good();
  Journal& journal = Journal::begin_step(branch, std::move(progress));
  if (is_resumed) journal.journals().catch_up->credit(journal);
  result = co_await body;
  co_return success();
}

/// Runs in the branch after the step's own.
Task catch_up_on(CommandNode& /*pool*/, Journals& journals) {
  const CommandNode& branch = co_await ThisNode{};
  CommandNode& step = branch.older_sibling()->as_command();
  const Pin pin{step};
  CatchUp catch_up{journals, step.loop().pool};
  step.resume_now();
  catch_up.run(step);
  co_return success();
}

}  // namespace

Async<std::string> run_step(CommandNode& /*pool*/, std::string_view name, Async<std::string> body) {
  CommandNode& node = co_await ThisNode{};
  Journal* journal = journal_for_step(node, name);
  if (journal == nullptr) co_await for_good();
  Series& series = journal->progress().steps.of(name);
  const std::uint64_t index = series.passed++;
  std::string result;
  if (const Stretch* saved = series.find(index); saved && saved->fate != Fate::running) {
    // One that had been cut waits to be cut again. If it is not, it runs.
    const bool is_finished = saved->fate == Fate::finished;
    const PastMoment end{*journal, *saved};
    if (is_finished) result = saved->result;
    if (!is_finished || index + 1 == saved->end) co_await end;
    series.find(index)->ended.joins = journal->joins();
    if (is_finished) co_return result;
  }

  Stretch& stretch = series.single_out(index);
  const bool is_resumed = stretch.inside != nullptr;
  if (!is_resumed) stretch.inside = Progress::make(node.loop().pool);
  Branches branches{node, Branches::Kind::join};
  branches.add(run_body(node, stretch.inside, is_resumed, std::move(body), result));
  if (is_resumed && catch_up_around(node) == nullptr) {
    branches.add(catch_up_on(node, journal->journals()));
  }
  Task join = join_all(node, std::move(branches));
  stretch.fate = Fate::running;
  journal->open_step = &series;
  Outcome outcome = co_await join;
  if (node.ending()) co_await for_good();
  const CatchUp* catch_up = catch_up_around(node);
  if (is_resumed && catch_up != nullptr && outcome.ok()) {
    // It has ended at once, say for a condition that holds by now. Without the save that would have
    // been noticed in the next frame in which the script is not suspended.
    co_await next_frame();
  }

  journal->end_open_step(outcome.ok() ? Fate::finished : Fate::cut,
                         outcome.ok() ? std::string{result} : "");
  if (outcome.exception()) std::rethrow_exception(outcome.exception());
  if (!outcome.ok()) {
    node.fail(std::move(outcome));
    co_await for_good();
  }
  co_return result;
}

bool run_quick_step(CommandNode& node, std::coroutine_handle<> frame, const StepName& name,
                    FunctionRef<bool(std::string&)> perform,
                    FunctionRef<bool(std::string_view)> recall) {
  Journal* journal = journal_for_step(node, name.text.view());
  if (journal == nullptr) return !node.suspend(frame);
  Series& series = journal->progress().steps.of(name.text.view(), name.hash);
  const std::uint64_t index = series.passed++;
  const Pin pin{*journal};  // the game's code may end the machine
  if (const Stretch* saved = series.find(index); saved && saved->fate == Fate::finished) {
    if (!recall(saved->result)) refuse_saved_result(node, name.text.view());
    return node.ending() && !node.suspend(frame);
  }

  journal->link_as_youngest();
  journal->in_quick_step = true;
  Rollback cut{[&] { cut_quick_step(*journal, series, index); }};
  std::string result;
  if (!perform(result)) refuse_result(node, name.text.view());
  leave_quick_step(*journal);
  series.end_step(index, Fate::finished, std::move(result), {});
  cut.dismiss();
  return node.ending() && !node.suspend(frame);
}

void refuse_result(CommandNode& node, std::string_view step) {
  refuse_step(node, step,
              " gives a value that a save cannot hold. Inside an Outcome, Winner or Event that is "
              "a bool, number, std::string or Args, or an event type that the flow names and that "
              "is empty or has to_text and from_text");
}

void refuse_saved_result(CommandNode& node, std::string_view step) {
  refuse_step(node, step,
              " has a saved result that does not fit its type. A step whose type changes needs a "
              "new name");
}

const EventKinds& event_kinds_of(CommandNode& node) noexcept {
  return script_host_of(node).event_kinds();
}

Duration own_time_of(CommandNode& node) {
  if (node.life() == Life::running) Journal::of(node).saves_age = true;
  return node.age();
}

}  // namespace sceneflow::detail
