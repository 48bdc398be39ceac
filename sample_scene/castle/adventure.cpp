#include "castle/adventure.hpp"

#include <chrono>
#include <cwchar>
#include <cwctype>
#include <utility>

#include <sceneflow/saves.hpp>

namespace castle {
namespace {

constexpr std::string_view help =
    "Type an exit or the room that it leads to, or look, wait, save, load or quit.\n";

/// In lower case by the rules of the C locale that is set, with one space between words.
std::wstring folded(std::string_view text) {
  std::wstring words;
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t letter = static_cast<unsigned char>(text.front());
    const std::size_t length = std::mbrtowc(&letter, text.data(), text.size(), &state);
    text.remove_prefix(length == 0 || length > text.size() ? 1 : length);
    if (const auto code = std::char_traits<wchar_t>::to_int_type(letter);
        std::iswspace(code) == 0) {
      words += static_cast<wchar_t>(std::towlower(code));
    } else if (!words.empty() && !words.ends_with(L' ')) {
      words += L' ';
    }
  }
  if (words.ends_with(L' ')) words.pop_back();
  return words;
}

}  // namespace

Adventure::Adventure(const std::filesystem::path& map, std::filesystem::path save_file,
                     std::ostream& out)
    : save_file_(std::move(save_file)),
      out_(out),
      map_(loop_, map, make_registry(), [this](const auto& edit) { report_edit(edit); }),
      machine_(loop_, map_.flow().value(), player_) {
  map_.add(machine_);
  machine_.start();
  out_ << help;
  look();
}

void Adventure::type(std::string_view line) {
  map_.check();  // the loop stood still while the player was thinking
  const std::wstring words = folded(line);
  if (over() || take_exit(words)) return;

  if (words == L"look" || words.empty()) {
    look();
  } else if (words == L"wait") {
    pass_a_minute();
  } else if (words == L"save") {
    save();
  } else if (words == L"load") {
    load();
  } else if (words == L"quit") {
    machine_.stop();
  } else {
    refuse(words);
  }
}

bool Adventure::take_exit(const std::wstring& words) {
  for (const sceneflow::Choice& exit : machine_.choices()) {
    if (words == folded(exit.event) ||
        (!exit.targets.empty() && is_called(exit.targets[0], words))) {
      machine_.send(exit.event);
      pass_a_minute();
      return true;
    }
  }
  return false;
}

void Adventure::refuse(const std::wstring& words) {
  const sceneflow::Flow<Player> map = map_.flow().value();
  for (const std::string_view room : map.states()) {
    if (!is_called(room, words)) continue;
    out_ << (machine_.is_in(room) ? "You are there already.\n" : "That is not next door.\n");
    return;
  }
  out_ << "There is no such way from here. " << help;
}

void Adventure::pass_a_minute() {
  loop_.advance(std::chrono::minutes{1});
  look();
}

void Adventure::look() {
  if (machine_.status() == sceneflow::RunStatus::faulted) {
    out_ << "\nThe map is broken: " << machine_.outcome()->reason() << '\n';
    return;
  }
  for (const std::string& line : std::exchange(player_.heard_on_the_way, {})) out_ << line << '\n';
  out_ << "\n== " << title_of(machine_.active().front()) << " ==\n" << player_.sees << '\n';
  for (const std::string& line : std::exchange(player_.hears, {})) out_ << line << '\n';
  if (player_.status) out_ << '[' << player_.status() << "]\n";
  for (const sceneflow::Choice& exit : machine_.choices()) {
    out_ << "  " << exit.event << (exit.targets.empty() ? "" : ": " + title_of(exit.targets[0]))
         << '\n';
  }
}

// [save]
void Adventure::save() {
  const auto saved = sceneflow::save_snapshot(machine_.snapshot().value(), save_file_);
  out_ << (saved ? "Saved." : saved.message()) << '\n';
}

void Adventure::load() {
  const auto snapshot = sceneflow::load_snapshot(save_file_);
  sceneflow::Result<void> restored = snapshot;
  if (snapshot) restored = machine_.restore(snapshot.value());
  out_ << (restored ? "Loaded." : restored.message()) << '\n';
  if (restored) look();
}
// [/save]

void Adventure::report_edit(const sceneflow::Result<void>& edit) {
  if (!edit.message().empty()) out_ << edit.message() << '\n';
  out_ << (edit ? "Stone grinds on stone: the castle has changed.\n" : "The old map stands.\n");
  if (edit) look();
}

std::string Adventure::title_of(std::string_view room) const {
  const sceneflow::Args title = map_.flow().value().meta(room)["title"];
  return title.is_text() ? title.as<std::string>() : std::string{room};
}

bool Adventure::is_called(std::string_view room, const std::wstring& words) const {
  return words == folded(room) || words == folded(title_of(room));
}

}  // namespace castle
