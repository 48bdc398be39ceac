#include "graphviz.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <spawn.h>
#include <sys/wait.h>
extern char** environ;
#endif

#include "console.hpp"

namespace sceneflow::cli {
namespace {

/// Gives 0 if `dot` succeeded, and -1 with `errno` set if it could not be started.
int run_dot(std::string option, std::FILE* in, std::FILE* out) {
#ifdef _WIN32
  const std::array<int, 2> ours{_dup(0), _dup(1)};
  _dup2(_fileno(in), 0);
  _dup2(_fileno(out), 1);
  const auto status = static_cast<int>(_spawnlp(_P_WAIT, "dot", "dot", option.c_str(), nullptr));
  for (const int stream : {0, 1}) {
    _dup2(ours[stream], stream);
    _close(ours[stream]);
  }
  return status;
#else
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in), 0);
  posix_spawn_file_actions_adddup2(&actions, fileno(out), 1);
  std::string program = "dot";
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, "dot", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child ? status : -1;
#endif
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

Result<std::string> render_with_graphviz(std::string_view graph, const std::string& type) {
  using Image = Result<std::string>;
  const auto cause = [] { return std::generic_category().message(errno); };
  const std::unique_ptr<std::FILE, CloseFile> in{std::tmpfile()};
  const std::unique_ptr<std::FILE, CloseFile> out{std::tmpfile()};
  if (!in || !out || std::fwrite(graph.data(), 1, graph.size(), in.get()) != graph.size() ||
      std::fseek(in.get(), 0, SEEK_SET) != 0) {
    return Image{failure("cannot write a temporary file: " + cause())};
  }

  const int status = run_dot("-T" + type, in.get(), out.get());
  if (status == -1) {
    return Image{failure("cannot start Graphviz's 'dot' (" + cause() +
                         "); install Graphviz, or draw to a .dot or .mmd file")};
  }
  if (status != 0 || std::fseek(out.get(), 0, SEEK_SET) != 0) {
    return Image{failure("Graphviz's 'dot' failed")};
  }

  std::string image;
  std::array<char, 4096> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), out.get())) {
    image.append(block.data(), count);
  }
  return image;
}

}  // namespace sceneflow::cli
