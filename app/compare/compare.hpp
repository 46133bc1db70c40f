#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace kinelab::app {

struct CompareOptions {
  std::filesystem::path first, second;
  double tolerance = 0;                          // for a number, or for a colour channel from 0 to 255
  double pixels = 0;                             // the share of an image's pixels that may be beyond it
  std::filesystem::path folder = "differences";  // for images of what differs
};

// Gathers what differs between two runs.
class Differences {
 public:
  // `where` is such as "frame 3", and `what` says by how much.
  void add(const std::string& where, const std::string& what, double size);
  void count_comparison() { ++compared_; }
  bool any() const { return count_ > 0; }
  // `items` is a plural, such as "frames".
  std::string report(std::string_view items, double tolerance) const;

 private:
  std::string first_, largest_;
  double largest_size_ = 0;
  std::int64_t count_ = 0, compared_ = 0;
};

// Each throws sim::InputError for what cannot be compared.
Differences compare_tables(const CompareOptions& options);
Differences compare_frames(const CompareOptions& options);

// `kinelab compare`: prints a report, and is true if the two agree.
bool compare_command(const CompareOptions& options);

}  // namespace kinelab::app
