#include "files/loader.hpp"

#include <algorithm>
#include <iterator>

#include "core/names.hpp"
#include "files/common/check_events.hpp"
#include "files/scxml/reader.hpp"
#include "files/yaml/reader.hpp"

namespace sceneflow::detail {
namespace {

namespace fs = std::filesystem;

/// A path that is equal for all spellings of one file, and for links to it.
fs::path identity_of(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return error ? path.lexically_normal() : resolved;
}

bool is_xml(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.starts_with('<') && !text.starts_with("<<");
}

}  // namespace

Loaded Loader::load(const fs::path& path) && {
  const Result<std::string> bytes = read_bytes_(path);
  if (!bytes) return Loaded{static_cast<const Result<void>&>(bytes)};
  return std::move(*this).parse(bytes.value(), path);
}

Loaded Loader::sketch(const fs::path& path) && {
  is_sketch_ = true;
  return std::move(*this).load(path);
}

Loaded Loader::parse(std::string_view bytes, const fs::path& path) && {
  SharedDefinition definition = compile_file(bytes, {path, identity_of(path)});
  if (definition) add_problems(check_events(*definition));
  return {std::move(definition), Result<void>{std::move(problems_)}};
}

SharedDefinition Loader::compile_file(std::string_view bytes, const OpenFile& file) {
  ReadContext context{bindings_, budgets_, [this](const Token& name, Findings& findings) {
                        return include(name, findings);
                      }};
  context.is_sketch = is_sketch_;
  context.model.controller = bindings_.controller;
  for (const auto& event : bindings_.events) context.model.event_kinds.push_back(event.second);
  const std::string path = path_as_text(file.path);
  bool is_readable = true;
  open_files_.push_back(file);
  try {
    budgets_.bytes.spend(place_of_file(path), bytes.size());
    const std::shared_ptr<const Source> source = decode_text(bytes, path);
    is_xml(source->text()) ? read_scxml(source, context) : read_yaml(source, context);
  } catch (const Unreadable& unreadable) {
    // This error bypasses the limit on findings, since it says why reading stopped.
    problems_.push_back(problem_at(unreadable.place, Problem::Severity::error, unreadable.message));
    is_readable = false;
  }
  open_files_.pop_back();
  if (!is_readable) {
    add_problems(context.findings.result());
    return nullptr;
  }
  const GameNames game{&bindings_.guards, &bindings_.scores,
                       bindings_.stand_ins != nullptr ? &bindings_.stand_ins->callback : nullptr};
  const Loaded compiled = compile(std::move(context.model), std::move(context.findings), game);
  add_problems(compiled);
  return compiled ? compiled.value() : nullptr;
}

SharedDefinition Loader::include(const Token& file, Findings& findings) {
  std::string name = file.name;
  std::ranges::replace(name, '\\', '/');
  const fs::path path = open_files_.back().path.parent_path() / text_as_path(name);
  const fs::path identity = identity_of(path);
  if (const auto found = loaded_files_.find(identity); found != loaded_files_.end()) {
    return found->second;
  }

  if (auto link = std::ranges::find(open_files_, identity, &OpenFile::identity);
      link != open_files_.end()) {
    std::string cycle;
    for (; link != open_files_.end(); ++link) cycle += path_as_text(link->path) + " -> ";
    findings.error(file.place, "a flow cannot include itself: " + cycle + path_as_text(path));
    return nullptr;
  }
  if (open_files_.size() > deepest_include) {
    findings.error(file.place, "this is past the limit of " + std::to_string(deepest_include) +
                                   " files included in one another");
    return nullptr;
  }
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {  // a pipe or a device could block the read
    findings.error(file.place, in_quotes(path_as_text(path)) + " is not an ordinary file");
    return nullptr;
  }
  const Result<std::string> bytes = read_bytes_(path);
  if (!bytes) {
    findings.error(file.place,
                   in_quotes(path_as_text(path)) + ": " + bytes.problems().front().message);
    return nullptr;
  }
  SharedDefinition definition = compile_file(bytes.value(), {path, identity});
  return loaded_files_[identity] = std::move(definition);
}

void Loader::add_problems(const Result<void>& findings) {
  std::ranges::move(findings_in(findings), std::back_inserter(problems_));
}

Loaded load_definition(const fs::path& path, const Bindings& bindings) {
  return Loader{bindings}.load(path);
}

Loaded parse_definition(std::string_view text, const fs::path& path, const Bindings& bindings) {
  return Loader{bindings}.parse(text, path);
}

}  // namespace sceneflow::detail
