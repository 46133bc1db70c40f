#pragma once

#include "sim/contact/touch.hpp"

namespace kinelab::sim {

// Changes the ends of one surface's moves so that it does not pass through itself, as a World does. It holds
// only working memory.
class SelfContact {
 public:
  struct Problem : Moving {
    const Surface& surface;  // whose moves start with no crossing
  };

  // Replaces the contacts with the pairs that end within the surface's thickness, or soon will. Hold those
  // apart at short intervals until the next call. False if the moves were such a tangle that the whole
  // surface had to be moved as one piece. Throws InputError if a vertex has no move or no flag.
  bool resolve(const Problem& problem, std::vector<Contact>& contacts);

 private:
  struct Workspace;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
