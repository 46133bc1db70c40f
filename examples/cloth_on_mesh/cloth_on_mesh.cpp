// Drops a cloth on a mesh, and prints it as an OBJ file. Name your own mesh, or it takes a low roof.
#include <cstdio>
#include <kinelab/world.hpp>

using namespace kinelab::sim;

int main(int count, char** arguments) try {
  const TriangleMesh roof{
      {{-0.3, 0.4, -0.3}, {0.3, 0.4, -0.3}, {0.3, 0.4, 0.3}, {-0.3, 0.4, 0.3}, {0, 0.5, 0}},
      {{1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}}};
  const TriangleMesh mesh = count > 1 ? load_mesh(arguments[1]) : roof;
  float top = 0;
  for (const glm::vec3& point : mesh.positions) top = std::max(top, point.y);

  World world({.drag = 2});
  world.add(ColliderDef{.shape = mesh_collider(mesh)});
  const BodyId cloth = world.add(LatticeDef{.size = {1, 0, 1},
                                            .count = {41, 1, 41},
                                            .material = {.spring = 200, .shear = 0.005, .bend = 0.005},
                                            .placement = {.position = {0, top + 0.1, 0}}});
  while (world.time() < 3) world.step(1.0 / 60);

  for (std::size_t i = 0; i < world.size(cloth); ++i) {
    const glm::vec3 at = world.position(cloth, i);
    std::printf("v %g %g %g\n", at.x, at.y, at.z);
  }
  for (const glm::uvec3 t : world.shape(cloth).triangles)
    std::printf("f %u %u %u\n", t.x + 1, t.y + 1, t.z + 1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
