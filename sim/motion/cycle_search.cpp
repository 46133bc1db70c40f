// Poses are compared as clouds of points, after Kovar, Gleicher and Pighin, "Motion Graphs", 2002.
#include <algorithm>

#include "sim/core/parallel.hpp"
#include "sim/motion/loop.hpp"
#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

constexpr double shortest_cycle = 0.4, longest_cycle = 10;  // s
constexpr double search_rate = 30;                          // frames a second, before refining
constexpr double speed_weight = 0.1;  // s: a speed counts as the way it goes in this time
constexpr std::size_t most_points = 16;

// Where some joints are and how they move, seen from the ground under the hips and along their heading.
using Cloud = std::array<glm::vec3, 2 * most_points>;

double difference(const Cloud& a, const Cloud& b) {
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum.x + sum.y + sum.z;
}

class Clouds {
 public:
  Clouds(const Take& take, glm::dvec3 up, int step) : take_(take), up_(up), step_(step) {
    std::vector<glm::dmat4> world;
    forward_kinematics(take.skeleton, take.pose(take.frames / 2.0), world);
    undo_heading_ = glm::conjugate(orientation_of(world[take.hips]));
    // The ends of the body's longest bones. Fingers would outvote the legs.
    std::vector<double> lengths(world.size(), -1);
    lengths[take.hips] = 0;
    for (int j = take.hips + 1; j < take.skeleton.size(); ++j) {
      const int parent = take.skeleton.joints[j].parent;
      if (parent < 0 || lengths[parent] < 0) continue;
      lengths[j] = glm::distance(position_of(world[j]), position_of(world[parent]));
      size_ = std::max(size_, lengths[j]);
      joints_.push_back(j);
    }
    std::ranges::stable_sort(joints_, std::greater(), [&](int joint) { return lengths[joint]; });
    joints_.resize(std::min(joints_.size(), most_points));
  }

  Cloud at(int frame) const {
    thread_local Pose pose;
    thread_local std::vector<glm::dmat4> now, other;
    const int neighbour = frame + step_ < take_.frames ? frame + step_ : frame - step_;
    take_.find_pose(frame, pose);
    forward_kinematics(take_.skeleton, pose, now);
    take_.find_pose(neighbour, pose);
    forward_kinematics(take_.skeleton, pose, other);
    const glm::dquat unturn =
        glm::angleAxis(-twist_about(up_, orientation_of(now[take_.hips]) * undo_heading_), up_);
    const glm::dvec3 under_hips = across(position_of(now[take_.hips]), up_);
    Cloud cloud{};
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      const glm::dvec3 place = position_of(now[joints_[i]]);
      const glm::dvec3 speed = (position_of(other[joints_[i]]) - place) * (take_.rate / (neighbour - frame));
      cloud[2 * i] = unturn * (place - under_hips) / size_;
      cloud[2 * i + 1] = unturn * speed * (speed_weight / size_);
    }
    return cloud;
  }

 private:
  const Take& take_;
  glm::dvec3 up_;
  int step_;
  glm::dquat undo_heading_;
  std::vector<int> joints_;
  double size_ = 1e-100;
};

// For each sample, from 0 to 1: how near any joint comes, there or beside it, to its sharpest change of
// speed.
std::vector<double> abruptness_of(std::span<const Cloud> samples) {
  std::vector<double> abruptness(samples.size());
  for (std::size_t speed = 1; speed < Cloud().size(); speed += 2) {
    std::vector<double> changes(samples.size() + 2);
    for (std::size_t i = 1; i < samples.size(); ++i)
      changes[i + 1] = glm::distance(samples[i][speed], samples[i - 1][speed]);
    const double sharpest = std::ranges::max(changes) + 1e-9;
    for (std::size_t i = 0; i < samples.size(); ++i)
      abruptness[i] =
          std::max(abruptness[i], std::max({changes[i], changes[i + 1], changes[i + 2]}) / sharpest);
  }
  return abruptness;
}

struct Candidate {
  double cost = 1e300;
  FrameRange range;
};

// Ends that match count for little if nothing happens between them, or standing still would always win. Of
// cycles that all match well, the longer shows more, and a seam is best hidden away from a footfall.
double cycle_cost(double between_ends, double farthest, int length, double abruptness) {
  return ((between_ends + 0.001) / (farthest + 1e-9) + 0.002) * (1 + 8 * std::pow(abruptness, 4)) /
         std::sqrt(length);
}

}  // namespace

FrameRange find_cycle(const Take& take, glm::dvec3 up) {
  const FrameRange whole{0, take.frames - 1};
  const auto step = static_cast<int>(std::max(std::round(take.rate / search_rate), 1.0));
  const auto shortest = static_cast<int>(std::max(std::ceil(shortest_cycle * take.rate / step), 3.0));
  const auto longest = static_cast<int>(longest_cycle * take.rate / step);
  const int count = whole.last / step + 1;
  if (count <= shortest) return whole;

  const Clouds clouds(take, up, step);
  std::vector<Cloud> samples(count);
  parallel_chunks(samples.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) samples[i] = clouds.at(static_cast<int>(i) * step);
  });

  // An animator's cycle ends on the very pose that it starts with, and is meant to be played whole.
  const auto pose_difference = [](Cloud a, const Cloud& b) {
    for (std::size_t i = 1; i < a.size(); i += 2) a[i] = b[i];
    return difference(a, b);
  };
  double farthest_pose = 0;
  for (const Cloud& sample : samples)
    farthest_pose = std::max(farthest_pose, pose_difference(samples[0], sample));
  if (pose_difference(samples[0], clouds.at(whole.last)) <= 1e-4 * farthest_pose) return whole;

  const std::vector<double> abruptness = abruptness_of(samples);
  std::vector<Candidate> best_from(count);
  parallel_chunks(samples.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (auto first = static_cast<int>(begin); first < static_cast<int>(end); ++first) {
      double farthest = 0;
      for (int last = first + 1; last < count && last - first <= longest; ++last) {
        const double between_ends = difference(samples[first], samples[last]);
        // Up to half-way, since a glitch beside one end is not something happening.
        farthest = std::max(farthest, pose_difference(samples[first], samples[(first + last) / 2]));
        if (last - first < shortest) continue;
        const double cost =
            cycle_cost(between_ends, farthest, last - first, std::max(abruptness[first], abruptness[last]));
        if (cost < best_from[first].cost) best_from[first] = {cost, {first * step, last * step}};
      }
    }
  });
  const FrameRange rough = std::ranges::min(best_from, {}, &Candidate::cost).range;
  if (rough.length() == 0) return whole;

  Candidate best;
  const Cloud start = clouds.at(rough.first);
  for (int last = rough.last - step + 1; last < std::min(rough.last + step, take.frames); ++last) {
    const double cost = difference(start, clouds.at(last));
    if (cost < best.cost) best = {cost, {rough.first, last}};
  }
  return best.range.length() > 0 ? best.range : rough;
}

}  // namespace kinelab::sim
