#pragma once

#include <atomic>
#include <memory>

#include <sceneflow/mailbox.hpp>

#include "machine/chart.hpp"

namespace sceneflow::detail {

/// The machine's end of its mailboxes. Other threads touch only `post`.
class MailSlot : public std::enable_shared_from_this<MailSlot> {
 public:
  explicit MailSlot(Chart& chart);

  [[nodiscard]] Mailbox add_sender();
  static bool post(const std::shared_ptr<MailSlot>& slot, Event&& event);

  /// Keeps `Loop::run()` going exactly while a sender exists and the chart has not ended.
  void update() noexcept;
  void close() noexcept;

 private:
  friend class Sender;
  class PostedEvent;
  class SenderGone;

  const std::shared_ptr<Inbox> inbox_;
  const std::uint32_t capacity_;
  std::atomic<std::uint32_t> waiting_ = 0;
  std::atomic<bool> open_ = true;
  Chart* chart_;
  std::size_t senders_ = 0;
  bool expecting_ = false;
};

struct MailboxPart final : Part<MailboxPart, PartId::mailbox> {
  explicit MailboxPart(Chart& chart) : slot(std::make_shared<MailSlot>(chart)) {}
  ~MailboxPart() { slot->close(); }

  const std::shared_ptr<MailSlot> slot;
};

}  // namespace sceneflow::detail
