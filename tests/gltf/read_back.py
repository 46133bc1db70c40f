"""Imports each NAME.glb into Blender, and holds it against the frames NAME/0000.obj onward.

blender -b --python read_back.py -- FPS FILE.glb...
"""

import math
import sys
from dataclasses import dataclass, field
from pathlib import Path

import bpy
import numpy
from mathutils import Vector, kdtree

TOLERANCE = 1e-3  # m


@dataclass
class Shape:
    vertices: list[Vector] = field(default_factory=list)
    triangles: int = 0
    lines: int = 0


def read_obj(path: Path) -> Shape:
    shape = Shape()
    for kind, *words in (line.split() for line in path.read_text().splitlines() if line):
        if kind == "v":
            x, y, z = map(float, words[:3])
            shape.vertices.append(Vector((x, -z, y)))  # in Blender z is up
        shape.triangles += kind == "f"
        shape.lines += kind == "l"
    return shape


def shown_at(seconds: float) -> Shape:
    scene = bpy.context.scene
    share, frame = math.modf(seconds * scene.render.fps)
    scene.frame_set(int(frame), subframe=share)
    shape = Shape()
    for thing in bpy.context.evaluated_depsgraph_get().objects:
        if thing.type != "MESH" or thing.matrix_world.median_scale == 0:  # a scale of 0 hides it
            continue
        shape.vertices += [thing.matrix_world @ vertex.co for vertex in thing.data.vertices]
        shape.triangles += len(thing.data.polygons)
        shape.lines += 0 if thing.data.polygons else len(thing.data.edges)
    return shape


def farthest(points: list[Vector], others: list[Vector]) -> float:
    """The largest distance from one of the points to the nearest of the others."""
    if points and not others:
        return math.inf
    tree = kdtree.KDTree(len(others))
    for index, other in enumerate(others):
        tree.insert(other, index)
    tree.balance()
    return float(max((tree.find(point)[2] for point in points), default=0))


def fault_of(glb: Path, fps: float) -> str:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(glb))
    if glb.name.startswith("skin") and not bpy.data.armatures:
        return "it has no armature"
    frames = sorted(glb.with_suffix("").glob("*.obj"))
    worst = 0.0
    for frame in sorted({0, len(frames) // 3, 2 * len(frames) // 3, len(frames) - 1}):
        wanted, shown = read_obj(frames[frame]), shown_at(frame / fps)
        gap = max(farthest(wanted.vertices, shown.vertices), farthest(shown.vertices, wanted.vertices))
        if not gap <= TOLERANCE:
            return f"in frame {frame} a vertex is {gap:.3g} m off"
        counts = [(shape.triangles, shape.lines) for shape in (shown, wanted)]
        if counts[0] != counts[1]:
            return f"in frame {frame} its triangles and lines are {counts[0]}, not {counts[1]}"
        worst = max(worst, gap)
    print(f"Blender: {glb.name} is within {1000 * worst:.3f} mm")
    return ""


def main(fps: str, *files: str) -> None:
    vars(numpy).setdefault("bool", bool)  # which Blender 3.4's importer uses, and NumPy 1.24 lacks
    faults = {Path(file).name: fault for file in files if (fault := fault_of(Path(file), float(fps)))}
    for name, fault in faults.items():
        print(f"Blender: {name} FAILED: {fault}")
    print(f"Blender: {len(files) - len(faults)} passed, {len(faults)} failed", flush=True)
    sys.exit(1 if faults else 0)


main(*sys.argv[sys.argv.index("--") + 1 :])
