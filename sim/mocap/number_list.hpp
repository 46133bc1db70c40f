#pragma once

#include "sim/io/line_reader.hpp"

namespace kinelab::sim {

// The numbers in some words of a line, with spaces or commas between them. Every list in a clip has a known
// length, so a decimal comma shows as a wrong count.
class NumberList {
 public:
  // Fails at a word that is no number, such as two that have run together, or that is over
  // limits::coordinate.
  NumberList(const LineReader& reader, std::span<const std::string_view> words);

  std::size_t size() const { return numbers_.size(); }
  double operator[](std::size_t i) const { return numbers_[i]; }
  // The end of a message about a wrong count: it names the commas if there were any, or else is `otherwise`.
  std::string_view likely_cause(std::string_view otherwise = "") const;

 private:
  std::vector<double> numbers_;
  bool has_comma_ = false;
};

}  // namespace kinelab::sim
