#include "persist/save_scripts.hpp"

#include <algorithm>
#include <limits>

#include "core/names.hpp"
#include "persist/restore_scripts.hpp"

namespace sceneflow::detail {
namespace {

using EntryKind = Save::Entry::Kind;

/// Whether a restore would do anything else without it than to shift the entries that follow it.
bool matters(const Save::Entry& entry) {
  if (entry.is_part()) return std::ranges::any_of(entry.progress, matters);
  if (entry.kind != EntryKind::subcommand) return entry.kind == EntryKind::step;
  if (entry.fate != Fate::running) return entry.fate != Fate::again;
  return !entry.saved.empty() || !entry.inner.empty() || !entry.progress.empty() ||
         entry.time != Duration::zero();
}

void note_time(const Progress& progress, Save::Entry& entry) {
  const Journal* journal = progress.journal;
  entry.time = std::max(journal ? journal->time_to_save() : progress.elapsed, Duration::zero());
  entry.due = journal == nullptr && progress.is_due;
  if (journal == nullptr) return;
  journal->for_each_timer([&entry](const Node& node) {
    entry.due = entry.due || node.time_left() <= Duration::zero();
  });
}

void keep_only_running(std::vector<Save::Entry>& entries) {
  std::erase_if(entries, [](const Save::Entry& entry) {
    return !entry.is_part() && entry.fate != Fate::running;
  });
  for (Save::Entry& entry : entries) {
    if (entry.is_part()) keep_only_running(entry.progress);
  }
}

}  // namespace

void CommandSaver::save_script(CommandNode& command, Save::Command& saved) {
  describe(command, saved.saved, saved.elapsed, saved.progress);
  count(saved.progress);
}

void CommandSaver::save_script(const Progress& progress, Save::Command& saved) {
  Running none;
  saved.elapsed = progress.elapsed;
  add_entries(progress, none, saved.progress);
  count(saved.progress);
}

void CommandSaver::warn_of_lost(const CommandNode& command, const char* why) {
  findings.warn({}, "a restore will not bring back the command " + in_quotes(command.name()) +
                        ", since " + why);
}

void CommandSaver::describe(CommandNode& command, const std::string& text, Duration& elapsed,
                            Entries& entries) {
  Running running = describe_subcommands(command);
  const bool has_any = std::ranges::any_of(running, matters, &Running::value_type::second);
  if (command.ending()) return;
  const Journal* journal = has_any ? &Journal::of(command) : Journal::find(command);
  if (journal == nullptr) return;
  add_entries(journal->progress(), running, entries);
  // One that goes on by its `on_save` alone does not spawn again what has ended.
  if (!text.empty() && !journal->progress().has_steps()) keep_only_running(entries);
  if (std::ranges::none_of(entries, matters)) entries.clear();
  if (journal->saves_age || journal->is_script) elapsed = command.age();
}

CommandSaver::Running CommandSaver::describe_subcommands(CommandNode& owner) {
  std::vector<Handle> subcommands;
  for_each_subcommand(owner, [&](CommandNode& command) {
    if (is_spawned_by_script(command)) return subcommands.push_back(Access::make<Handle>(command));
    warn_of_lost(command, "its owner has spawned it from a callback or from on_update");
  });
  Running running;
  for (const Handle& handle : subcommands) {
    if (handle.status() != RunStatus::running) continue;
    CommandNode& command = *Access::impl(handle);
    const Execution execution{command};
    Save::Entry& entry = running[&command];
    entry.kind = EntryKind::subcommand;
    entry.fate = Fate::running;
    entry.saved = text_of(command);
    const Journal* journal = Journal::find(owner);
    if (journal != nullptr && journal->is_script) add_inner_flow(command, entry.inner);
    describe(command, entry.saved, entry.time, entry.progress);
    if (const Journal* own = Journal::find(command); own && own->in_step) {
      note_time(own->progress(), entry);
    }
  }
  return running;
}

void CommandSaver::add_entries(const Progress& progress, Running& running, Entries& entries) {
  const auto add = [&](EntryKind kind, std::uint32_t position) -> Save::Entry& {
    Save::Entry& entry = entries.emplace_back();
    entry.kind = kind;
    entry.position = position;
    return entry;
  };
  for (const auto& [first, last] : progress.unknown) {
    add(EntryKind::unknown, first).count = last - first + 1;
  }
  for (const EntryKind kind : {EntryKind::step, EntryKind::subcommand}) {
    for (const auto& [name, series] :
         (kind == EntryKind::step ? progress.steps : progress.subcommands).all()) {
      std::uint64_t before = 0;
      for (const Stretch& stretch : series->stretches) {
        Save::Entry& entry = entries.emplace_back(entry_for(stretch, running));
        entry.kind = kind;
        entry.name = name;
        entry.count = static_cast<std::uint32_t>(
            std::min<std::uint64_t>(stretch.end - std::exchange(before, stretch.end),
                                    std::numeric_limits<std::uint32_t>::max()));
        if (stretch.fate != Fate::again || stretch.result != no_text_form) continue;
        findings.warn({}, "a restore will run the command " + in_quotes(name) +
                              " again, since the value of its outcome has no text form");
      }
    }
  }
  for (const EntryKind kind : {EntryKind::branch, EntryKind::race}) {
    for (const auto& [position, inside] :
         kind == EntryKind::race ? progress.races : progress.branches) {
      add_entries(*inside, running, add(kind, position).progress);
      Save::Entry& part = entries.back();
      note_time(*inside, part);
      if (inside->has_lost) part.fate = Fate::cut;
      if (part.progress.empty() && part.time == Duration::zero()) entries.pop_back();
    }
  }
}

Save::Entry CommandSaver::entry_for(const Stretch& stretch, Running& running) {
  if (const auto found = running.find(stretch.command); found != running.end()) {
    return std::move(found->second);
  }
  Save::Entry entry;
  entry.fate = stretch.fate;
  if (stretch.fate != Fate::running) {
    entry.result = stretch.result;
    entry.time = stretch.ended.age;
    entry.position = stretch.ended.turn;
  } else if (const Progress* inside = stretch.inside.get()) {
    note_time(*inside, entry);
    entry.saved = inside->saved;
    if (inside->flow) entry.inner.push_back(static_cast<const SavedInnerFlow&>(*inside->flow).save);
    add_entries(*inside, running, entry.progress);
  }
  return entry;
}

void CommandSaver::count(const Entries& entries) {
  for (const Save::Entry& entry : entries) {
    const bool was_within = steps_ <= most_saved_steps;
    steps_ += steps_in(entry);
    if (was_within && steps_ > most_saved_steps) {
      findings.error({},
                     "no snapshot: its scripts are past the limit of 20,000,000 steps and "
                     "subcommands, at " +
                         in_quotes(entry.name));
    }
    count(entry.progress);
  }
}

}  // namespace sceneflow::detail
