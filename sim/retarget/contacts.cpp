#include "sim/retarget/contacts.hpp"

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

// Lengths are in legs, of about 0.85 m.
constexpr double speed_window = 1.0 / 30;  // s; over less, a capture's noise is as fast as a slow step
constexpr double near_floor = 0.1;
constexpr double shortest_contact = 0.06, shortest_flight = 0.05;  // s
// A foot that creeps farther than this is sliding on purpose, and is let go for as long as a step takes.
constexpr double farthest_creep = 0.2, step_seconds = 0.2;

struct FootEnd {
  glm::dvec3 FootSample::*point;
  double fastest;        // legs a second, when planted
  double of_body_speed;  // the share that is added to that, since a runner's foot is never quite still
  double highest_pitch;  // the sine of the foot's slope up to this end
};
// A heel starts to rise slowly and early, and holding it down would pull the hips down too.
constexpr FootEnd heel_end{&FootSample::ankle, 0.22, 0, 0.2}, ball_end{&FootSample::ball, 0.35, 0.12, 0.26};

using Feet = std::span<const std::array<FootSample, 2>>;

void mark(std::vector<bool>& marks, FrameRange range, bool value) {
  std::fill(marks.begin() + range.first, marks.begin() + range.last + 1, value);
}

void tidy(std::vector<bool>& marks, double rate) {
  const std::vector<FrameRange> runs = runs_of(marks);
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (runs[i].first - runs[i - 1].last <= shortest_flight * rate)
      mark(marks, {runs[i - 1].last, runs[i].first}, true);
  }
  for (const FrameRange run : runs_of(marks)) {
    const bool is_cut_short = run.first == 0 || run.last + 1 == std::ssize(marks);
    if (run.length() < shortest_contact * rate && !is_cut_short) mark(marks, run, false);
  }
}

std::vector<bool> contacts_of(Feet feet, int side, const FootEnd& end, double rate) {
  const auto frames = static_cast<int>(feet.size());
  const auto window =
      static_cast<int>(std::clamp(std::round(speed_window * rate), 1.0, std::max(frames - 1.0, 1.0)));
  const auto at = [&](int frame) { return feet[frame][side].*end.point; };
  const auto is_down = [&](int frame) {
    const FootSample &foot = feet[frame][side], &other = feet[frame][1 - side];
    const double lift = end.point == &FootSample::ball ? foot.forward.y : -foot.forward.y;
    return lift < end.highest_pitch &&
           at(frame).y < near_floor + std::max(std::min(other.ankle.y, other.ball.y), 0.0);
  };
  std::vector<bool> marks(frames);
  for (int frame = 0; frame + window < frames; ++frame) {
    const int later = frame + window;
    const double body_move = glm::distance(feet[frame][0].ankle + feet[frame][1].ankle,
                                           feet[later][0].ankle + feet[later][1].ankle) /
                             2;
    if (glm::distance(at(frame), at(later)) < end.fastest * window / rate + end.of_body_speed * body_move &&
        is_down(frame) && is_down(later))
      mark(marks, {frame, later}, true);
  }
  tidy(marks, rate);
  const auto step = static_cast<int>(step_seconds * rate) + 1;
  for (const FrameRange run : runs_of(marks)) {
    for (int start = run.first, frame = start; frame <= run.last; ++frame) {
      if (glm::distance(at(start), at(frame)) < farthest_creep) continue;
      mark(marks, {frame, std::min(frame + step, run.last)}, false);
      start = frame += step;
    }
  }
  return marks;
}

}  // namespace

std::vector<bool> FootContacts::either() const {
  std::vector<bool> marks(heel.size());
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = heel[i] || ball[i];
  return marks;
}

std::vector<bool> FootContacts::both() const {
  std::vector<bool> marks(heel.size());
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = heel[i] && ball[i];
  return marks;
}

std::array<FootContacts, 2> find_contacts(Feet feet, double rate) {
  const auto of_side = [&](int side) {
    return FootContacts{contacts_of(feet, side, heel_end, rate), contacts_of(feet, side, ball_end, rate)};
  };
  return {of_side(0), of_side(1)};
}

std::vector<FrameRange> runs_of(const std::vector<bool>& marks) {
  std::vector<FrameRange> runs;
  for (int frame = 0; frame < std::ssize(marks); ++frame) {
    if (!marks[frame]) continue;
    if (runs.empty() || runs.back().last != frame - 1) runs.push_back({frame, frame});
    runs.back().last = frame;
  }
  return runs;
}

}  // namespace kinelab::sim
