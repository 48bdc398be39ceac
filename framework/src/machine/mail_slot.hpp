#pragma once

#include <atomic>
#include <memory>

#include <sceneflow/mailbox.hpp>

#include "machine/chart.hpp"

namespace sceneflow::detail {

/// The machine's end of its mailboxes. Other threads touch only `post` and `drop_sender`.
class MailSlot : public std::enable_shared_from_this<MailSlot> {
 public:
  explicit MailSlot(Chart& chart);

  [[nodiscard]] Mailbox add_sender();
  void drop_sender();
  bool post(const Event& event);

  /// Keeps `Loop::run()` going exactly while a sender exists and the chart has not ended.
  void update();
  void close();

 private:
  class Post;

  const std::shared_ptr<Inbox> inbox_;
  const std::uint32_t capacity_;
  std::atomic<std::uint32_t> waiting_ = 0;
  std::atomic<bool> open_ = true;
  Chart* chart_;
  std::size_t senders_ = 0;
  bool expecting_ = false;
};

}  // namespace sceneflow::detail
