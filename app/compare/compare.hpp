#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace kinelab::app {

// Two numbers agree if they are at most absolute + relative × |the first| apart.
struct Tolerance {
  double absolute = 0, relative = 0;

  bool allows(double a, double b) const { return std::abs(a - b) <= absolute + relative * std::abs(a); }
};

struct CompareOptions {
  struct ColumnTolerance {
    std::string column;
    double Tolerance::*part;
    double value;
  };

  std::filesystem::path first, second;
  Tolerance tolerance;  // for a number, or for a colour channel from 0 to 255
  std::vector<ColumnTolerance> column_tolerances;
  std::vector<std::string> columns;           // to compare; if none, all that both tables have
  std::array<bool, 2> needs_all{true, true};  // whether each side's rows or frames must all be in the other
  double pixels = 0;  // the share of an image's pixels that may be beyond the tolerance
  std::filesystem::path folder = "differences";  // for images of what differs
  std::vector<std::string> picture_options;      // which of those two were given
  bool json = false;
};

// What comparing two tables or two folders has found. In each pair, the first is about options.first.
struct Comparison {
  struct Column {
    std::string name;
    Tolerance tolerance;
    bool is_result = false;  // and not the time, or an input that is echoed
    std::int64_t differing = 0, numbers = 0;
    double largest = 0, sum_of_squares = 0;  // of the differences; the sum is over the `numbers` finite ones
    std::string largest_at;
  };
  struct Unmatched {
    std::int64_t count = 0;
    std::string first;
  };

  // `where` is such as "frame 3", and `what` says by how much.
  void add_difference(const std::string& where, const std::string& what, double size);
  void add_unmatched(int side, const std::string& where);
  bool passes(const CompareOptions& options) const;

  std::string items;  // "rows" or "frames"
  std::int64_t compared = 0, differing = 0;
  std::string first_difference, largest_difference;
  double largest_size = 0;
  std::array<Unmatched, 2> unmatched;  // which only that side has
  std::vector<Column> columns;
  std::array<std::vector<std::string>, 2> skipped;  // columns or kinds of frame that only that side has
  std::vector<std::string> faults;                  // any other reason to fail, each a sentence
  bool has_pictures = false;
};

// Each throws sim::InputError for what cannot be compared.
Comparison compare_tables(const CompareOptions& options);
Comparison compare_frames(const CompareOptions& options);

// `kinelab compare`: prints a report, and is true if the two agree.
bool compare_command(const CompareOptions& options);

}  // namespace kinelab::app
