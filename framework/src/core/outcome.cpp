#include <array>

#include <sceneflow/outcome.hpp>

#include "core/attempt.hpp"

namespace sceneflow {
namespace {

/// It cannot be copied, so a box shares it even on a 32-bit target, where it would fit inside. Thus
/// copying an outcome needs no memory, and its reason stays where it is.
struct Fault {
  Fault() = default;
  SCENEFLOW_INLINE Fault(std::error_code its_code, std::string&& why,
                         std::exception_ptr thrown = nullptr)
      : code(its_code), reason(std::move(why)), exception(std::move(thrown)) {
    if (reason.empty()) describe();
  }
  Fault(Fault&&) noexcept = default;
  SCENEFLOW_COLD void describe() { reason = code.message(); }

  std::error_code code;
  std::string reason;
  std::exception_ptr exception;
};

class Category final : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "sceneflow"; }

  [[nodiscard]] std::string message(int code) const override {
    switch (static_cast<Errc>(code)) {
      case Errc::failed:
        return "failed";
      case Errc::timed_out:
        return "timed out";
      case Errc::terminated:
        return "terminated";
      case Errc::exception:
        return "an exception escaped";
      case Errc::limit:
        return "a limit was reached";
      case Errc::misuse:
        return "a call broke a rule";
    }
    return "unknown";
  }
};

template <class... Details>
SCENEFLOW_INLINE Outcome make_fault(Details&&... details) {
  return detail::Access::make<Outcome>(std::in_place_type<Fault>,
                                       std::forward<Details>(details)...);
}

/// An outcome that refers to `details`, which must last for good, and so needs no memory.
Outcome lasting_fault(Fault& details) noexcept {
  return detail::Access::make<Outcome>(detail::Box::borrow(details), false);
}

const Fault& details_of(const Outcome& outcome) {
  static const Fault none;
  const detail::Box& content = detail::Access::impl(outcome).content;
  return outcome.ok() || content.empty() ? none : *static_cast<const Fault*>(content.address());
}

}  // namespace

std::error_code make_error_code(Errc code) noexcept {
  static const Category category;
  return {static_cast<int>(code), category};
}

std::string_view to_string(RunStatus status) noexcept {
  switch (status) {
    case RunStatus::running:
      return "running";
    case RunStatus::succeeded:
      return "succeeded";
    case RunStatus::faulted:
      return "faulted";
    case RunStatus::terminated:
      break;
  }
  return "terminated";
}

std::error_code Outcome::code() const noexcept { return details_of(*this).code; }
const std::string& Outcome::reason() const noexcept { return details_of(*this).reason; }
std::exception_ptr Outcome::exception() const noexcept { return details_of(*this).exception; }

Outcome fault(std::string reason) { return make_fault(Errc::failed, std::move(reason)); }

Outcome fault(std::error_code code, std::string reason) {
  return make_fault(code, std::move(reason));
}

const Outcome& detail::out_of_memory_fault() noexcept {
  static Fault details{Errc::limit, "out of memory", nullptr};
  static const Outcome outcome = lasting_fault(details);
  return outcome;
}

const Outcome& detail::terminated_fault() noexcept {
  static Fault details{Errc::terminated, "terminated", nullptr};
  static const Outcome outcome = lasting_fault(details);
  return outcome;
}

const Outcome& detail::lost_signal_fault() noexcept {
  static Fault details{Errc::terminated, "signal is gone", nullptr};
  static const Outcome outcome = lasting_fault(details);
  return outcome;
}

// These are asked for when memory may have run out, and libc++ on a 32-bit target allocates for a
// reason of more than ten letters. So they are made as the program starts.
[[maybe_unused]] static const std::array made_early{&detail::out_of_memory_fault(),
                                                    &detail::lost_signal_fault()};

bool detail::is_lost_signal(const Outcome& outcome) noexcept {
  return &details_of(outcome) == &details_of(lost_signal_fault());
}

const Outcome& detail::plain_success() noexcept {
  static const Outcome outcome = success();
  return outcome;
}

Outcome detail::fault_from([[maybe_unused]] std::exception_ptr exception) noexcept {
  Outcome outcome = out_of_memory_fault();
#if defined(__cpp_exceptions)
  try_allocating([&] {
    try {
      std::rethrow_exception(exception);
    } catch (const std::bad_alloc&) {
      outcome = make_fault(Errc::limit, std::string{outcome.reason()}, exception);
    } catch (const std::exception& caught) {
      outcome = make_fault(Errc::exception, caught.what(), exception);
    } catch (...) {
      outcome =
          make_fault(Errc::exception, "an exception that is no std::exception escaped", exception);
    }
  });
#endif
  return outcome;
}

}  // namespace sceneflow
