#pragma once

#include <memory>
#include <string>
#include <vector>

#include <sceneflow/sceneflow.hpp>
#include <sceneflow/screens.hpp>

#include "simulation/audit.hpp"
#include "simulation/coverage.hpp"
#include "simulation/flows.hpp"
#include "simulation/network.hpp"

namespace simulation {

/// What a command is told of its position.
struct Part {
  Level level = Level::main;
  int depth = 0;                 // of subcommands and helpers
  Audit::Id join = Audit::none;  // the innermost `all` that it works for
  bool is_branch = false;        // of that join
  bool may_be_of_root = false;  // it may belong to a flow as a whole, which its modal then suspends

  bool operator==(const Part&) const = default;
};

/// What `each` finds: every actor, and the resources that actors provide.
struct Drawn : sceneflow::Role<Drawn> {
  virtual void draw() = 0;
};

/// A command that draws what it does from the world's generator.
class Actor : public sceneflow::Command<World>, public Drawn {
 public:
  explicit Actor(const Part& part);
  ~Actor() override;

  void on_start() override;
  sceneflow::Task run() override;
  void on_pause() override;
  void on_resume(const sceneflow::Cause& cause) override;
  void on_stop(sceneflow::RunStatus status) override;
  [[nodiscard]] std::string on_save() const override;

  void draw() override { hook(Place::each_function); }

  /// What an engine's callback that has captured `this` would do.
  void call_back();

 protected:
  void hook(Place place);

 private:
  sceneflow::Task perform(Part part);
  sceneflow::Async<> wait_for_something(Part part);
  sceneflow::Async<> wait_for_work();
  sceneflow::Async<> wait_for_branches(Part part);
  sceneflow::Task ask(Part part);
  sceneflow::Async<> play_script(Part part);
  sceneflow::Task hear();
  sceneflow::Handle spawn_something(Part part);
  void do_something(const Part& part);
  void provide_machine();
  void add_callback();
  void use_own_machine();
  void end_itself();
  sceneflow::Outcome draw_outcome(const Part& part);
  [[nodiscard]] bool is_ending();

  World& world_;
  Part part_;
  Audit::Id id_;
  std::vector<std::shared_ptr<SocketPair>> sockets_;
  std::vector<sceneflow::Handle> handles_;
};

/// Only a command that overrides `on_update` takes part in frames.
class UpdatingActor final : public Actor {
 public:
  using Actor::Actor;
  void on_update(sceneflow::Duration /*elapsed*/) override { hook(Place::on_update); }
};

}  // namespace simulation
