#include "machine/mail_slot.hpp"

#include "machine/dispatch.hpp"

namespace sceneflow {
namespace detail {

/// Tells the slot that the last copy of a mailbox has been destroyed.
class MailSlot::SenderGone final : public Message {
 public:
  explicit SenderGone(std::shared_ptr<MailSlot> slot) noexcept : slot_(std::move(slot)) {}

  void arrive() noexcept override {
    const std::shared_ptr<MailSlot> slot = std::move(slot_);
    slot->inbox_->destroy(*this);
    --slot->senders_;
    slot->update();
  }

 private:
  std::shared_ptr<MailSlot> slot_;
};

/// Shared by the copies of one `Mailbox`. Its last message is made beforehand, so that destroying a
/// mailbox needs no memory.
class Sender {
 public:
  explicit Sender(std::shared_ptr<MailSlot> to)
      : slot(std::move(to)), gone_(slot->inbox_->make<MailSlot::SenderGone>(slot)) {}
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;
  ~Sender() { slot->inbox_->post(gone_); }

  const std::shared_ptr<MailSlot> slot;

 private:
  Message& gone_;
};

/// Holds one place in the slot until the event has had its turn.
class MailSlot::PostedEvent final : public Message, public QueuedCall {
 public:
  PostedEvent(const std::shared_ptr<MailSlot>& slot, Event&& event)
      : slot_(slot), event_(std::move(event)) {}

 private:
  void arrive() noexcept override {
    Chart* chart = slot_->chart_;
    if (chart == nullptr) return free();
    Scheduler& scheduler = chart->scheduler;
    if (!chart->is_watched_for(Interest::events)) return scheduler.receive(*this);
    const Scheduler::Step step{scheduler};
    const Retained<Chart> alive{*chart};
    chart->tell_monitors(Interest::events,
                         [&](Monitor& each) { each.on_sent(*chart, event_, true); });
    scheduler.receive(*this);
  }

  [[nodiscard]] MessageList* addressee_list() const noexcept override {
    return slot_->chart_ != nullptr ? &slot_->chart_->scheduler.mail() : nullptr;
  }

  void run() override {
    if (slot_->chart_ == nullptr) return;
    const Retained<Chart> chart{*slot_->chart_};
    const OwnerExecution execution{*chart};
    dispatch_own(*chart, event_);
  }

  [[nodiscard]] bool must_wait() const noexcept override {
    return slot_->chart_ != nullptr && must_wait_for(*slot_->chart_);
  }
  [[nodiscard]] const Event* event_for(const Host& host) const override {
    return &host == slot_->chart_ ? &event_ : nullptr;
  }

  void destroy(Pool& /*pool*/) noexcept override { free(); }

  void free() noexcept {
    const std::shared_ptr<MailSlot> slot = std::move(slot_);
    --slot->waiting_;
    slot->inbox_->destroy_delivered(*this);
  }

  std::shared_ptr<MailSlot> slot_;
  Event event_;
};

MailSlot::MailSlot(Chart& chart)
    : inbox_(chart.scheduler.loop.inbox()),
      capacity_(chart.scheduler.limits().queued_events),
      chart_(&chart) {
  chart.scheduler.prepare_to_wait();
}

Mailbox MailSlot::add_sender() {
  auto sender = std::make_shared<Sender>(shared_from_this());
  ++senders_;
  update();
  return Access::make<Mailbox>(std::move(sender));
}

bool MailSlot::post(const std::shared_ptr<MailSlot>& slot, Event&& event) {
  if (!slot->open_) return false;
  Rollback give_up_place{[&] { --slot->waiting_; }};
  if (slot->waiting_++ >= slot->capacity_) return false;
  auto& posted = slot->inbox_->make<PostedEvent>(slot, std::move(event));
  give_up_place.dismiss();
  slot->inbox_->post(posted);
  return true;
}

void MailSlot::update() noexcept {
  if (chart_ == nullptr) return;
  const bool expecting = open_ && senders_ > 0 && chart_->phase != Chart::Phase::over;
  if (std::exchange(expecting_, expecting) == expecting) return;
  if (expecting) {
    chart_->scheduler.loop.expect_mail();
  } else {
    chart_->scheduler.loop.forget_mail();
  }
}

void MailSlot::close() noexcept {
  open_ = false;
  update();
  chart_ = nullptr;
}

}  // namespace detail

bool Mailbox::post_event(Event&& event) const {
  return sender_ && detail::MailSlot::post(sender_->slot, std::move(event));
}

}  // namespace sceneflow
