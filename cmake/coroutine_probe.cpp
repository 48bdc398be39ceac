// Exits with 1 on a compiler that, like GCC 12.2, destroys a temporary in a co_await twice.
#include <coroutine>

struct Eager {
  struct promise_type {
    Eager get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

int alive = 0;

struct Counted {
  Counted() { ++alive; }
  Counted(const Counted&) { ++alive; }
  ~Counted() { --alive; }
};

struct Aggregate {
  Counted member;
};

std::suspend_never take(Aggregate) { return {}; }

Eager await_with_a_temporary() { co_await take({Counted{}}); }

int main() {
  await_with_a_temporary();
  return alive == 0 ? 0 : 1;
}
