#pragma once

#include <string_view>

#include <boost/signals2/signal.hpp>

#include <sceneflow/cause.hpp>
#include <sceneflow/machine_ref.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow {
namespace detail {

/// A Signals2 signal whose connections are made by the code that made the signal.
///
/// Signals2 destroys a slot when it is disconnected, but the record of its connection only some
/// time later. Made by a plugin's code, that record would need the plugin after it has been
/// unloaded.
template <class Signature>
class ObserverSignal : public boost::signals2::signal<Signature> {
  using Base = boost::signals2::signal<Signature>;
  using Connection = boost::signals2::connection;
  using Position = boost::signals2::connect_position;

 public:
  using typename Base::extended_slot_type;
  using typename Base::slot_type;

  Connection connect(const slot_type& slot, Position position = boost::signals2::at_back) {
    return connect_(*this, nullptr, &slot, nullptr, position);
  }
  Connection connect(int group, const slot_type& slot,
                     Position position = boost::signals2::at_back) {
    return connect_(*this, &group, &slot, nullptr, position);
  }
  Connection connect_extended(const extended_slot_type& slot,
                              Position position = boost::signals2::at_back) {
    return connect_(*this, nullptr, nullptr, &slot, position);
  }
  Connection connect_extended(int group, const extended_slot_type& slot,
                              Position position = boost::signals2::at_back) {
    return connect_(*this, &group, nullptr, &slot, position);
  }

 private:
  static Connection connect_here(Base& signal, const int* group, const slot_type* slot,
                                 const extended_slot_type* extended, Position position) {
    if (slot != nullptr) {
      return group ? signal.connect(*group, *slot, position) : signal.connect(*slot, position);
    }
    return group ? signal.connect_extended(*group, *extended, position)
                 : signal.connect_extended(*extended, position);
  }

  decltype(&connect_here) connect_ = &connect_here;
};

}  // namespace detail

/// What `machine.observers()` gives. A slot runs inside the machine's macrostep, and its arguments
/// last for that call. An exception that escapes one is a fault of the flow itself. Once a slot has
/// been disconnected, none of its code is needed any more.
struct Observers {
  /// Before the state's entry actions. Every state of the flow is reported, at any depth.
  detail::ObserverSignal<void(std::string_view state)> entered;

  /// After the state's exit actions.
  detail::ObserverSignal<void(std::string_view state)> exited;

  /// After all entries of a transition that moved something. `from` is the innermost state that it
  /// came from, and `to` is its target.
  detail::ObserverSignal<void(std::string_view from, std::string_view to, const Cause& cause)>
      transitioned;

  /// Subcommands too, and the commands of inner flows.
  detail::ObserverSignal<void(std::string_view command)> command_started;

  /// Once for each command that has started, however it ends.
  detail::ObserverSignal<void(std::string_view command, RunStatus status)> command_stopped;

  /// After the last exit, however the machine ended. `outcome()` is set by then.
  detail::ObserverSignal<void(RunStatus status)> finished;
};

}  // namespace sceneflow
