#include "sim/script/springs_script.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <optional>
#include <set>

#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

using Kind = SpringsScript::Piece::Kind;

constexpr std::string_view ray_tracer_keywords[] = {
    "png",  "color",  "sphere",  "plane",    "sun",       "bulb",         "xyz", "trif",      "trig",
    "trit", "normal", "texture", "texcoord", "eye",       "forward",      "up",  "fisheye",   "panorama",
    "dof",  "aa",     "expose",  "bounces",  "shininess", "transparency", "ior", "roughness", "gi"};

class SpringsParser {
 public:
  SpringsParser(std::string_view text, const std::string& file_name, SpringsScript& script)
      : reader_(text, file_name, ScriptKind::springs), script_(script), world_(script.start) {}

  void parse() {
    script_.pieces.emplace_back();
    while (reader_.next_command_or_text()) read_line();
    script_.header = reader_.finish();
    if (stiffest_ >= script_.updates_per_frame) {
      script_.header.warnings.push_back(
          fmt::format("{}springconst over subsample is {:.3g}; at 1 or more the springs may blow up, so "
                      "raise `subsample`",
                      stiffest_place_, stiffest_ / script_.updates_per_frame));
    }
  }

 private:
  glm::dvec3 vector_at(std::size_t first) const {
    return {reader_.number_at(first), reader_.number_at(first + 1), reader_.number_at(first + 2)};
  }

  double not_negative() const {
    if (reader_.number_at(0) < 0) reader_.fail(fmt::format("the {} must not be negative", reader_.keyword()));
    return reader_.number_at(0);
  }

  void end_piece(Kind kind, std::size_t first, std::size_t end) {
    SpringsScript::Piece& piece = script_.pieces.back();
    piece = {std::move(piece.text), kind, reader_.line_number(), first, end - first};
    script_.pieces.emplace_back();
  }

  BallWorld::Ball ball(glm::dvec3 position, glm::dvec3 velocity) const {
    if (!radius_)
      reader_.fail(fmt::format("this `{}` has no size; put a `radius r` line before it", reader_.keyword()));
    return {position, velocity, *radius_, mass_, elasticity_};
  }

  // Such a line is copied like any other, but a misspelt command would be lost that way.
  void warn_of_unknown_keyword(std::string_view word) {
    const std::string keyword = lower_case(word);
    if (std::ranges::count(ray_tracer_keywords, keyword) > 0 || !unknown_keywords_.insert(keyword).second)
      return;
    std::vector<std::string> known(std::begin(ray_tracer_keywords), std::end(ray_tracer_keywords));
    for (const Command& command : commands_of(ScriptKind::springs))
      known.emplace(known.begin(), command.keyword);
    reader_.warn(fmt::format("copying the unknown keyword {} for the ray tracer{}", in_quotes(word),
                             suggestion(word, known)));
  }

  void read_line() {
    const std::string_view keyword = reader_.keyword();
    if (keyword.empty() && !reader_.words().empty()) warn_of_unknown_keyword(reader_.words()[0]);
    if (keyword.empty() || keyword == "fps") {
      (script_.pieces.back().text += reader_.line()) += '\n';
    } else if (keyword == "txts") {
      end_piece(Kind::header, 0, 0);
    } else if (keyword == "ball" || keyword == "anchor") {
      auto& list = keyword == "ball" ? world_.balls : world_.anchors;
      list.push_back(ball(vector_at(0), vector_at(3)));
      end_piece(keyword == "ball" ? Kind::balls : Kind::anchors, list.size() - 1, list.size());
    } else if (keyword == "tri" || keyword == "tet") {
      read_lattice(keyword == "tet");
    } else if (keyword == "wall") {
      const double length = glm::length(vector_at(0));
      if (!std::isnormal(length)) reader_.fail("a wall's normal A B C must not be zero");
      world_.walls.push_back(glm::dvec4(vector_at(0), reader_.number_at(3)) / length);
    } else if (keyword == "gravity") {
      world_.gravity = vector_at(0);
    } else if (keyword == "subsample") {
      script_.updates_per_frame =
          static_cast<int>(reader_.count_at(0, limits::subsamples, "updates for each frame"));
    } else if (keyword == "mass") {
      mass_ = reader_.number_at(0);
      if (!(mass_ > 0)) reader_.fail("the mass must be more than 0");
    } else if (keyword == "springconst") {
      constant_ = not_negative();
      if (constant_ > stiffest_) stiffest_place_ = reader_.located("");
      stiffest_ = std::max(stiffest_, constant_);
    } else if (keyword == "radius") {
      radius_ = not_negative();
    } else {
      elasticity_ = not_negative();
    }
  }

  // The points A + (i·AB + j·AC + k·AD)/n with i + j + k ≤ n.
  void read_lattice(bool is_solid) {
    const auto n = static_cast<int>(reader_.count_at(0, 1'000'000, "springs along a side"));
    const std::size_t first = world_.balls.size();
    const double count =
        static_cast<double>(first) + (n + 1.0) * (n + 2.0) / 2 * (is_solid ? (n + 3.0) / 3 : 1);
    reader_.at_this_line([&] {
      limits::require_within(count, limits::spring_particles, "balls");
      limits::require_memory(1000 * count, "this many balls");
    });
    const glm::dvec3 corners[] = {vector_at(1), vector_at(4), vector_at(7), vector_at(is_solid ? 10 : 1)};
    std::vector<std::vector<int>> row_starts;
    for (int k = 0; k <= (is_solid ? n : 0); ++k) {
      row_starts.emplace_back();
      for (int j = 0; j + k <= n; ++j) {
        row_starts[k].push_back(static_cast<int>(world_.balls.size()));
        for (int i = 0; i + j + k <= n; ++i) {
          const glm::dvec4 weights(n - i - j - k, i, j, k);
          world_.balls.push_back(ball((weights.x * corners[0] + weights.y * corners[1] +
                                       weights.z * corners[2] + weights.w * corners[3]) /
                                          (n + 0.0),
                                      {}));
          // Its neighbours that are already there.
          for (const glm::ivec3 at : {glm::ivec3(i - 1, j, k),
                                      {i, j - 1, k},
                                      {i + 1, j - 1, k},
                                      {i, j, k - 1},
                                      {i + 1, j, k - 1},
                                      {i, j + 1, k - 1}}) {
            if (at.x >= 0 && at.y >= 0 && at.z >= 0)
              link(row_starts[at.z][at.y] + at.x, row_starts[k][j] + i);
          }
        }
      }
    }
    end_piece(Kind::balls, first, world_.balls.size());
  }

  void link(int a, int b) {
    world_.links.push_back(
        {a, b, glm::distance(world_.balls[a].position, world_.balls[b].position), constant_});
  }

  ScriptReader reader_;
  SpringsScript& script_;
  BallWorld& world_;
  std::optional<double> radius_;
  double mass_ = 1, elasticity_ = 1, constant_ = 0;
  double stiffest_ = 0;
  std::string stiffest_place_;
  std::set<std::string> unknown_keywords_;
};

void require_copy_of_start(const BallWorld& world, const BallWorld& start) {
  if (world.balls.size() != start.balls.size() || world.anchors.size() != start.anchors.size()) {
    throw InputError(fmt::format("the world has {} balls and {} anchors, and its script {} and {}",
                                 world.balls.size(), world.anchors.size(), start.balls.size(),
                                 start.anchors.size()));
  }
}

}  // namespace

SpringsScript::SpringsScript(std::string_view text, const std::string& file_name) {
  SpringsParser(text, file_name, *this).parse();
}

void SpringsScript::advance(BallWorld& world) const {
  if (updates_per_frame < 1)
    throw InputError(fmt::format("a frame needs at least 1 update, not {}", updates_per_frame));
  for (int i = 0; i < updates_per_frame; ++i) world.update(1.0 / updates_per_frame);
}

std::string SpringsScript::scene_file(const BallWorld& world, std::int64_t frame) const {
  require_copy_of_start(world, start);
  std::string file;
  for (const Piece& piece : pieces) {
    file += piece.text;
    if (piece.kind == Kind::header)
      file += fmt::format("png {} {} {}\n", header.width, header.height, header.frame_name(frame, ".png"));
    for (std::size_t i = 0; i < piece.count; ++i) {
      const BallWorld::Ball& ball =
          (piece.kind == Kind::balls ? world.balls : world.anchors).at(piece.first + i);
      char line[128];
      file.append(line, fmt::format_to(line, FMT_COMPILE("sphere {} {} {} {}\n"), ball.position.x,
                                       ball.position.y, ball.position.z, ball.radius));
    }
  }
  return file;
}

}  // namespace kinelab::sim
