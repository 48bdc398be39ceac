#pragma once

namespace sceneflow::detail {

/// Membership of at most one `List`. It can leave without knowing which.
class Link {
 public:
  Link() noexcept = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  /// The link must be in a list.
  void unlink() noexcept {
    before_->after_ = after_;
    after_->before_ = before_;
  }

 private:
  template <class T>
  friend class List;

  Link* before_ = this;
  Link* after_ = this;
};

/// An intrusive list of objects that derive from `Link`. It owns none of them.
template <class T>
class List {
 public:
  class Iterator {
   public:
    explicit Iterator(Link* link) noexcept : link_(link) {}
    T& operator*() const noexcept { return static_cast<T&>(*link_); }
    void operator++() noexcept { link_ = link_->after_; }
    bool operator==(const Iterator&) const = default;

   private:
    Link* link_;
  };

  [[nodiscard]] Iterator begin() const noexcept { return Iterator{ends_.after_}; }
  [[nodiscard]] Iterator end() const noexcept { return Iterator{ends_.after_->before_}; }
  [[nodiscard]] bool empty() const noexcept { return ends_.after_ == &ends_; }

  void push_back(T& item) noexcept {
    Link& link = item;
    link.before_ = ends_.before_;
    link.after_ = &ends_;
    ends_.before_->after_ = &link;
    ends_.before_ = &link;
  }

  /// Null if the list is empty.
  T* pop_front() noexcept {
    if (empty()) return nullptr;
    Link* first = ends_.after_;
    first->unlink();
    return static_cast<T*>(first);
  }

  /// Moves all of `other` to the end of this list.
  void splice(List& other) noexcept {
    if (other.empty()) return;
    other.ends_.after_->before_ = ends_.before_;
    other.ends_.before_->after_ = &ends_;
    ends_.before_->after_ = other.ends_.after_;
    ends_.before_ = other.ends_.before_;
    other.ends_.before_ = other.ends_.after_ = &other.ends_;
  }

 private:
  Link ends_;
};

/// An intrusive queue that is one pointer wide. `T` has a `T* next`; the last points to the first.
template <class T>
class Queue {
 public:
  [[nodiscard]] bool empty() const noexcept { return last_ == nullptr; }

  void push(T& item) noexcept {
    item.next = empty() ? &item : last_->next;
    if (!empty()) last_->next = &item;
    last_ = &item;
  }

  /// Removes the first item that satisfies `wanted`. Null if none does.
  template <class Predicate>
  T* take(const Predicate& wanted) noexcept {
    if (empty()) return nullptr;
    T* before = last_;
    do {
      if (T* item = before->next; wanted(*item)) {
        before->next = item->next;
        if (item == last_) last_ = item == before ? nullptr : before;
        return item;
      }
      before = before->next;
    } while (before != last_);
    return nullptr;
  }

  T* pop() noexcept {
    return take([](const T&) { return true; });
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    if (empty()) return;
    T* item = last_;
    do {
      item = item->next;
      visit(*item);
    } while (item != last_);
  }

 private:
  T* last_ = nullptr;
};

}  // namespace sceneflow::detail
