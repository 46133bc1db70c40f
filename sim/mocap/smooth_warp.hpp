#pragma once

#include <string_view>
#include <vector>

namespace kinelab::sim {

// The pose of frame `source` is to come at frame `shown`.
struct WarpKey {
  double source, shown;
};

// The keys of OLD:NEW[,OLD:NEW…] in order, after 0:0, for a clip of so many frames. OLD may be `end`, for the
// last frame. Throws InputError unless both times rise.
std::vector<WarpKey> read_warp_keys(std::string_view text, int frames);

// Retimes a clip so that the poses of some frames come at others (Witkin and Popović, "Motion Warping",
// 1995). Time follows a cubic spline through the keys, so speed has no jump and never falls to 0.
// The clip keeps its length, unless the last frame is given a new time, or another is moved to the end or
// past it. Then the frames after that one take as long as they did.
class SmoothWarp {
 public:
  // Blank text is no warp. Throws InputError.
  SmoothWarp(std::string_view text, int frames);

  // The frame of the original that is shown at this one. The ends hold beyond them.
  double source(double frame) const;
  // Of the warped clip.
  int frames() const { return frames_; }
  bool changes_anything() const { return !curve_.empty(); }

 private:
  std::vector<double> curve_;  // as curves::bezier takes it
  int frames_;
};

}  // namespace kinelab::sim
