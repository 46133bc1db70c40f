#include "sim/mocap/number_list.hpp"

#include "sim/io/text.hpp"

namespace kinelab::sim {

NumberList::NumberList(const LineReader& reader, std::span<const std::string_view> words) {
  numbers_.reserve(words.size());
  for (const std::string_view word : words) {
    if (word.find(',') == std::string_view::npos) {
      numbers_.push_back(reader.coordinate(word));
      continue;
    }
    has_comma_ = true;
    for (const std::string_view piece : split(word, ',')) {
      if (!piece.empty()) numbers_.push_back(reader.coordinate(piece));
    }
  }
}

std::string_view NumberList::likely_cause(std::string_view otherwise) const {
  return has_comma_ ? "; a comma goes between numbers, and decimals are written with a point" : otherwise;
}

}  // namespace kinelab::sim
