#pragma once

#include "app/scene/scene.hpp"
#include "sim/script/bones_player.hpp"
#include "sim/script/ray_scene.hpp"

// What a script's frame looks like, for the batch modes and the window alike.
namespace kinelab::app {

// Adds the triangles as one mesh, with their colours as the script gives them.
render::Mesh& draw_bones(const sim::BonesFrame& frame, render::DrawList& list);
void draw_bones_shot(const sim::ScriptHeader& header, const sim::BonesFrame& frame, Shot& shot);

void draw_springs(const sim::RayScene& scene, const sim::BallWorld& world, render::DrawList& list);
void draw_springs_shot(const sim::ScriptHeader& header, const sim::RayScene& scene,
                       const sim::BallWorld& world, Shot& shot);

}  // namespace kinelab::app
