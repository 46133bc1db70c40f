#include "sim/springs/soft_body.hpp"

#include <kinelab/world.hpp>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

namespace {

constexpr BodyId the_body{0};
constexpr ColliderId solid{0};
constexpr PinId pins{0};
constexpr ForceId pushing{0};

BodyId id_of_ball(std::size_t index) { return BodyId{static_cast<std::uint32_t>(index + 1)}; }

BallDef def_of(const Ball& ball) {
  return {.position = ball.position,
          .velocity = ball.velocity,
          .radius = ball.radius,
          .mass = ball.mass,
          .elasticity = BallContact::elasticity,
          .friction = 0,
          .drag = 0};
}

ColliderDef def_of(const RoundedBox& box) {
  ColliderDef def{.shape = {.points = {glm::vec3(0)}, .radius = std::max(box.radius, 1e-6F)},
                  .placement = {box.center}};
  if (box.half_size == glm::vec3(0)) return def;
  const Shape block = block_shape(glm::ivec3(2), -box.half_size, glm::max(2.0F * box.half_size, 1e-6F));
  def.shape = {.points = block.positions, .triangles = block.triangles, .radius = box.radius};
  return def;
}

bool is_same_shape(const std::optional<RoundedBox>& a, const std::optional<RoundedBox>& b) {
  return a.has_value() == b.has_value() &&
         (!a || (a->half_size == glm::vec3(0)) == (b->half_size == glm::vec3(0)));
}

}  // namespace

struct SoftBody::State {
  bool has_fixture(const Constants& wanted) const {
    return wanted.self_collision && !fixture->triangles.empty();
  }

  // A world cannot lose a collider, so for other colliders there is a new one, with the old one's motion.
  void rebuild(const Constants& wanted) {
    World fresh;
    fresh.add(ShapeDef{*shape});
    for (const Ball& ball : balls) fresh.add(def_of(ball));
    if (wanted.obstacles.solid) fresh.add(def_of(*wanted.obstacles.solid));
    if (has_fixture(wanted)) fresh.add(ColliderDef{mesh_collider({fixture->positions, fixture->triangles})});
    fresh.add(PinDef{the_body, pinned});
    fresh.add(ForceDef{the_body});
    for (std::size_t i = 0; !world.bodies().empty() && i < shape->positions.size(); ++i)
      fresh.set_motion(the_body, i, world.position(the_body, i), world.velocity(the_body, i));
    if (hand) fresh.hold(the_body, hand->first, hand->second);
    world = std::move(fresh);
  }

  void apply(const Constants& c) {
    world.change(the_body, SpringMaterial{c.mass, c.spring, c.damper, c.scales[0], c.scales[1], c.scales[2],
                                          c.obstacles.friction});
    world.change(WorldDef{.gravity = c.gravity,
                          .wind = {0, 0, c.wind},
                          .gusts = 1,
                          .drag = c.drag,
                          .ground = c.obstacles.ground,
                          .ground_friction = c.obstacles.friction,
                          .self_collision = c.self_collision && !shape->triangles.empty(),
                          .integrator = std::string(c.scheme.name()),
                          .substeps = c.substeps,
                          .may_sleep = c.may_sleep});
    if (c.obstacles.solid) world.set_friction(solid, c.obstacles.friction, c.obstacles.revert);
    if (has_fixture(c)) world.set_friction(ColliderId{c.obstacles.solid ? 1U : 0U}, c.obstacles.friction);
    constants = c;
  }

  std::shared_ptr<const Shape> shape, fixture;
  Constants constants;
  World world;
  std::vector<std::size_t> pinned;
  std::optional<std::pair<std::size_t, glm::vec3>> hand;
  ForceDef push;
  int push_steps = 0;
  std::vector<Ball> balls;
};

SoftBody::SoftBody(Shape shape, const Shape& fixture)
    : state_(std::make_unique<State>(
          State{std::make_shared<Shape>(std::move(shape)), std::make_shared<Shape>(fixture)})) {
  require_valid(fixture);
  state_->rebuild({});
  state_->apply({});
}

SoftBody::SoftBody(const SoftBody& other) : state_(std::make_unique<State>(*other.state_)) {}
SoftBody::~SoftBody() = default;

SoftBody& SoftBody::operator=(const SoftBody& other) {
  *state_ = *other.state_;
  return *this;
}

void SoftBody::configure(const Constants& constants) {
  const Constants old = state_->constants;
  if (constants == old) return;
  require_valid(constants.obstacles);
  require(constants.obstacles.clearance == 0, "a SoftBody's particles have no clearance; use a World's rope");
  const std::optional<RoundedBox>&box = constants.obstacles.solid, &old_box = old.obstacles.solid;
  if (!is_same_shape(box, old_box) || state_->has_fixture(constants) != state_->has_fixture(old)) {
    State changed = *state_;
    changed.rebuild(constants);
    changed.apply(constants);
    *state_ = std::move(changed);
    return;
  }
  try {
    state_->apply(constants);
  } catch (const InputError&) {
    state_->apply(old);
    throw;
  }
  // A solid that has moved a little gets there during the next step, and pushes what is in its way.
  if (box && (box->radius != old_box->radius || box->half_size != old_box->half_size ||
              glm::distance(box->center, state_->world.pose(solid).position) > box->radius)) {
    state_->world.change(solid, def_of(*box));
    state_->apply(constants);
  }
}

void SoftBody::pin(std::span<const std::size_t> pinned) {
  state_->world.change(pins, PinDef{the_body, {pinned.begin(), pinned.end()}});
  state_->pinned.assign(pinned.begin(), pinned.end());
}

void SoftBody::push(std::size_t particle, glm::vec3 force, int steps) {
  require_non_negative("steps", steps);
  const ForceDef def{the_body, {particle}, force, state_->world.time()};
  state_->world.change(pushing, def);
  state_->push = def;
  state_->push_steps = steps;
}

void SoftBody::hold(std::size_t particle, glm::vec3 target) {
  state_->world.hold(the_body, particle, target);
  state_->hand = {particle, target};
}

void SoftBody::let_go() {
  state_->world.let_go();
  state_->hand.reset();
}

void SoftBody::set_motion(std::size_t particle, glm::vec3 position, glm::vec3 velocity) {
  state_->world.set_motion(the_body, particle, position, velocity);
}

void SoftBody::add_ball(const Ball& ball) {
  state_->world.add(def_of(ball));
  state_->balls.push_back(ball);
}

void SoftBody::step(double dt) {
  World& world = state_->world;
  require_step(dt);
  world.change(pushing, state_->push_steps > 0 ? state_->push : ForceDef{the_body});
  if (const auto& box = state_->constants.obstacles.solid; box && dt > 0) {
    const glm::vec3 way = box->center - world.pose(solid).position;
    world.set_velocity(solid, glm::length(way) < 1e-6F ? glm::vec3(0) : way / static_cast<float>(dt));
  }
  world.step(dt);
  if (state_->push_steps > 0) --state_->push_steps;
  for (std::size_t i = 0; Ball & ball : state_->balls) {
    ball.position = world.position(id_of_ball(i));
    ball.velocity = world.velocity(id_of_ball(i++));
  }
}

std::size_t SoftBody::size() const { return shape().positions.size(); }
const Shape& SoftBody::shape() const { return *state_->shape; }
std::span<const Spring> SoftBody::springs() const { return state_->world.springs(the_body); }
glm::vec3 SoftBody::position(std::size_t particle) const {
  return state_->world.position(the_body, particle);
}
glm::vec3 SoftBody::velocity(std::size_t particle) const {
  return state_->world.velocity(the_body, particle);
}
void SoftBody::copy_positions(std::vector<glm::vec3>& positions) const {
  state_->world.copy_positions(the_body, positions);
}
float SoftBody::strain(const Spring& spring) const { return state_->world.strain(the_body, spring); }
std::span<const Ball> SoftBody::balls() const { return state_->balls; }
bool SoftBody::is_asleep() const { return state_->world.is_asleep(); }
int SoftBody::substeps_taken() const { return state_->world.substeps_taken(); }

SoftBody::Measures SoftBody::measure() const {
  const sim::Measures all = state_->world.measure();
  return {all.kinetic_energy, all.potential_energy, all.spring_energy, all.mean_strain, all.max_strain};
}

}  // namespace kinelab::sim
