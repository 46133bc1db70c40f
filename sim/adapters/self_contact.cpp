#include "sim/contact/self_contact.hpp"

#include "sim/contact/collision_resolver.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

struct SelfContact::Workspace {
  Proxies proxies;
  CollisionResolver resolver;
};

bool SelfContact::resolve(const Problem& problem, std::vector<Contact>& contacts) {
  const std::size_t count = problem.surface.rest.size();
  require(problem.moves.size() >= count && problem.is_free.size() >= count,
          "each of the {} vertices needs a move and a flag", count);
  for (const Move& move : problem.moves) require_finite("a move", move.from, move.to);
  require_valid(problem.obstacles);
  auto& [proxies, resolver] = *workspace_;
  proxies.reset(count);
  proxies.add({.surface = &problem.surface,
               .count = static_cast<std::int32_t>(count),
               .thickness = problem.surface.thickness,
               .friction = problem.obstacles.friction,
               .obstacles = problem.obstacles,
               .collides_with_itself = true});
  proxies.inverse_mass.assign(problem.is_free.begin(), problem.is_free.end());
  resolver.detect(proxies, problem.moves.first(count));
  const bool is_tangled = resolver.resolve() == CollisionResolver::Outcome::tangled;
  contacts.clear();
  resolver.for_each_contact([&](const Pair&, const Contact& contact, bool) { contacts.push_back(contact); });
  return !is_tangled;
}

}  // namespace kinelab::sim
