#pragma once

#include <cstdint>
#include <utility>

#include <sceneflow/async.hpp>
#include <sceneflow/event.hpp>

#include "command/scheduler.hpp"

namespace sceneflow::detail {

class EventListeners;

/// What commands run in, and get their events from.
class Host {
 public:
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  Scheduler& scheduler;
  void* const controller;

  virtual Delivery send(const Event& event) = 0;

  /// The nodes that wait for one of its events. Only the first call may need memory.
  virtual EventListeners& listeners() = 0;

  /// Runs a callback that was attached from outside any command, for as long as the host runs.
  virtual void adopt_callback(Task callback) = 0;

  /// Parents before children.
  virtual void for_each_node(NodeVisitor visit) = 0;

  /// These six are called only if `reports_commands`. The first gives false if it has put
  /// something else in the command's place.
  virtual bool on_command_starting(CommandNode& command) = 0;
  virtual void on_command_stopped(CommandNode& command) noexcept = 0;
  virtual void on_providing(CommandNode& command) noexcept = 0;
  virtual void on_join_starting(CommandNode& waiting, bool is_race) = 0;
  virtual void on_join_ended(CommandNode& waiting) noexcept = 0;
  virtual void on_signal(const CommandNode& command) noexcept = 0;

  /// For a command whose class is known to need one.
  virtual void start_journal(CommandNode& command) = 0;

  /// A node has ended while work is in flight, so its memory may stay for a while.
  virtual void on_memory_kept(Node& node) noexcept = 0;

  /// Code of one of its nodes is about to run in a step of that kind.
  void note_activity(Scheduler::StepKind kind) noexcept {
    if ((activity_wanted_ & bit_of(kind)) != 0) on_activity();
  }

  void retain() noexcept { ++references_; }
  void release() noexcept {
    SCENEFLOW_ASSERT(references_ > 0, "a host is released once for each reference");
    if (--references_ == 0) destroy();
  }

 protected:
  Host(Scheduler& shared, void* game) noexcept : scheduler(shared), controller(game) {}
  ~Host() = default;

  /// Whether `on_activity` is called for other stimuli, and for frames.
  void want_activity(bool other, bool frame) noexcept {
    activity_wanted_ = static_cast<std::uint8_t>((other ? bit_of(Scheduler::StepKind::other) : 0) |
                                                 (frame ? bit_of(Scheduler::StepKind::frame) : 0));
  }

  virtual void on_activity() noexcept = 0;
  virtual void destroy() noexcept = 0;

 private:
  static constexpr unsigned bit_of(Scheduler::StepKind kind) noexcept {
    return 1U << static_cast<unsigned>(kind);
  }

  std::uint32_t references_ = 0;
  std::uint8_t activity_wanted_ = 0;

 public:
  bool reports_commands = false;
};

/// Keeps the memory of a host, but does not keep it running.
template <class T>
class Retained {
 public:
  explicit Retained(T& host) noexcept : host_(&host) { host.retain(); }
  Retained(Retained&& other) noexcept : host_(std::exchange(other.host_, nullptr)) {}
  ~Retained() {
    if (host_ != nullptr) host_->release();
  }

  T* operator->() const noexcept { return host_; }
  T& operator*() const noexcept { return *host_; }

 private:
  T* host_;
};

}  // namespace sceneflow::detail
