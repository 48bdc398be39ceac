#include "loop/inbox.hpp"

#include <algorithm>
#include <utility>

namespace sceneflow::detail {

void Inbox::post(std::unique_ptr<Message> message) {
  {
    const std::scoped_lock lock{mutex_};
    if (!closed_) {
      messages_.push_back(std::move(message));
      has_mail_.store(true, std::memory_order_release);
      if (wake_ && !std::exchange(woken_, true)) wake_();
      return;
    }
  }
  const std::scoped_lock lock{afterlife};
  message->arrive();
  message.reset();
}

void Inbox::deliver() {
  std::size_t count = 0;
  {
    const std::scoped_lock lock{mutex_};
    count = messages_.size();
    woken_ = false;
  }
  // One at a time, so that the order holds even if an arrival leads to `deliver_to`.
  for (; count > 0; --count) {
    if (const auto message = take(nullptr)) message->arrive();
  }
}

void Inbox::deliver_to(const Member& member) {
  while (const auto message = take(&member)) message->arrive();
}

void Inbox::set_wake(std::function<void()> wake) {
  const std::scoped_lock lock{mutex_};
  wake_ = std::move(wake);
  woken_ = false;
}

void Inbox::close() {
  const std::scoped_lock outer{afterlife};
  {
    const std::scoped_lock lock{mutex_};
    closed_ = true;
    wake_ = nullptr;
  }
  deliver();
}

std::unique_ptr<Message> Inbox::take(const Member* addressee) {
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find_if(messages_, [&](const auto& message) {
    return addressee == nullptr || message->addressee() == addressee;
  });
  if (found == messages_.end()) return nullptr;
  std::unique_ptr<Message> message = std::move(*found);
  messages_.erase(found);
  has_mail_.store(!messages_.empty(), std::memory_order_release);
  return message;
}

}  // namespace sceneflow::detail
