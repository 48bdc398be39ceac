#pragma once

#include <cstddef>
#include <utility>

#include <sceneflow/assert.hpp>

namespace sceneflow::detail {

/// Membership of at most one `List`. It can leave without knowing which. An object that is in two
/// lists at once derives from two links with different tags.
template <class Tag = void>
class Link {
 public:
  Link() noexcept = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  [[nodiscard]] bool linked() const noexcept { return before_ != this; }

  /// Does nothing if the link is in no list.
  void unlink() noexcept {
    before_->after_ = after_;
    after_->before_ = before_;
    before_ = after_ = this;
  }

 protected:
  template <class, class>
  friend class List;

  Link* before_ = this;
  Link* after_ = this;
};

/// An intrusive list of objects that derive from `Link<Tag>`. It owns none of them.
template <class T, class Tag = void>
class List {
  using Hook = Link<Tag>;

 public:
  class Iterator {
   public:
    explicit Iterator(Hook* link) noexcept : link_(link) {}
    T& operator*() const noexcept { return static_cast<T&>(*link_); }
    void operator++() noexcept { link_ = link_->after_; }
    bool operator==(const Iterator&) const = default;

   private:
    friend class List;
    Hook* link_;
  };

  [[nodiscard]] Iterator begin() const noexcept { return Iterator{ends_.after_}; }
  [[nodiscard]] Iterator end() const noexcept { return Iterator{const_cast<Hook*>(&ends_)}; }
  [[nodiscard]] bool empty() const noexcept { return ends_.after_ == &ends_; }
  [[nodiscard]] bool has_several() const noexcept { return ends_.after_ != ends_.before_; }

  /// Null if the list is empty.
  [[nodiscard]] T* front() const noexcept {
    return empty() ? nullptr : static_cast<T*>(ends_.after_);
  }

  [[nodiscard]] T* back() const noexcept {
    return empty() ? nullptr : static_cast<T*>(ends_.before_);
  }

  /// An item's neighbours. Null at the ends.
  [[nodiscard]] T* before(const T& item) const noexcept {
    return item_at(static_cast<const Hook&>(item).before_);
  }
  [[nodiscard]] T* after(const T& item) const noexcept {
    return item_at(static_cast<const Hook&>(item).after_);
  }

  void push_back(T& item) noexcept { insert_before(end(), item); }

  static void insert_before(Iterator place, T& item) noexcept {
    Hook& link = item;
    SCENEFLOW_ASSERT(!link.linked(), "an item can be in only one list");
    Hook* before = place.link_->before_;
    link.before_ = before;
    link.after_ = place.link_;
    before->after_ = &link;
    place.link_->before_ = &link;
  }

  /// Null if the list is empty.
  T* pop_front() noexcept {
    Hook* first = ends_.after_;
    if (first == &ends_) return nullptr;
    ends_.after_ = first->after_;
    ends_.after_->before_ = &ends_;
    first->before_ = first->after_ = first;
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

  void clear() noexcept {
    while (pop_front() != nullptr) {
    }
  }

  /// A stable merge sort that needs no memory. It takes linear time if the list is sorted already.
  template <class Less>
  void sort(const Less& less) noexcept {
    while (true) {
      List sorted;
      std::size_t merges = 0;
      for (; !empty(); ++merges) {
        List left;
        List right;
        take_run(left, less);
        take_run(right, less);
        while (!left.empty() && !right.empty()) {
          sorted.push_back(*(less(*right.front(), *left.front()) ? right : left).pop_front());
        }
        sorted.splice(left.empty() ? right : left);
      }
      splice(sorted);
      if (merges <= 1) return;
    }
  }

  /// Asserts that the links agree with each other, and gives their number.
  std::size_t validate() const noexcept {
    std::size_t size = 0;
    for (const Hook* link = &ends_; link->after_ != &ends_; link = link->after_, ++size) {
      SCENEFLOW_ASSERT(link->after_->before_ == link, "a list's links point at each other");
    }
    return size;
  }

 private:
  /// Moves the items at the front to `run` for as long as they ascend.
  template <class Less>
  void take_run(List& run, const Less& less) noexcept {
    while (T* item = pop_front()) {
      run.push_back(*item);
      if (!empty() && less(*front(), *item)) return;
    }
  }

  [[nodiscard]] T* item_at(Hook* link) const noexcept {
    return link != &ends_ ? static_cast<T*>(link) : nullptr;
  }

  Hook ends_;
};

/// An intrusive queue that is one pointer wide. `T` has a `T* next`; the last points to the first.
template <class T>
class Queue {
 public:
  [[nodiscard]] bool empty() const noexcept { return last_ == nullptr; }

  void push(T& item) noexcept {
    item.next = empty() ? &item : std::exchange(last_->next, &item);
    last_ = &item;
  }

  /// Moves all of `other` to the front of this queue.
  void prepend(Queue& other) noexcept {
    if (other.empty()) return;
    if (empty()) {
      last_ = other.last_;
    } else {
      std::swap(last_->next, other.last_->next);
    }
    other.last_ = nullptr;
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
