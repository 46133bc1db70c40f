#include "app/workbench/edit_history.hpp"

#include <algorithm>

#include "app/simulation/comparison.hpp"

namespace kinelab::app {

namespace {

constexpr std::size_t most_edits = 200;

// What turns `from` into `to`. The parameter that was asked for comes first, since it may move the others,
// or be the file that brings them.
std::vector<Assignment> assignments_toward(const Settings& from, const Settings& to,
                                           const std::string& asked) {
  std::vector<Assignment> assignments;
  for (const std::string& name : names_that_differ(from, to))
    assignments.push_back({name, to_text(to.named(name))});
  // So does one that switches a toggle off, which may have to be on in the end.
  std::stable_partition(assignments.begin(), assignments.end(), [&](const Assignment& set) {
    return set.name == asked || !to.declaration().find(set.name)->switches_off.empty();
  });
  for (const Assignment& change : to.changes()) {
    if (from.declaration().find(change.name) == nullptr) assignments.push_back(change);
  }
  return assignments;
}

}  // namespace

void EditHistory::add(Edit edit) {
  edits_.resize(done_);
  if (edits_.size() == most_edits) edits_.erase(edits_.begin());
  edits_.push_back(std::move(edit));
  done_ = edits_.size();
  if (drag_) begin_drag();  // which must not take this edit for its own
}

void EditHistory::note_change(const Settings& before, const Settings& after, const std::string& asked) {
  if (names_that_differ(before, after).empty()) return;
  const bool goes_on = drag_ && drag_->start && drag_->asked == asked;
  Settings start = goes_on ? *drag_->start : before;
  if (goes_on && drag_->has_edit) edits_.resize(--done_);
  const std::vector<std::string> names = names_that_differ(start, after);
  if (!names.empty()) {
    add({"the change of " + (asked.empty() ? names[0] : asked), assignments_toward(after, start, asked),
         assignments_toward(start, after, asked)});
  }
  if (drag_) drag_ = HeldControl{std::move(start), asked, !names.empty()};
}

void EditHistory::step_back() {
  --done_;
  if (drag_) begin_drag();
}

void EditHistory::step_forward() {
  ++done_;
  if (drag_) begin_drag();
}

}  // namespace kinelab::app
