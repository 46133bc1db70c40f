"""Drops a mesh on a ball with Blender's default cloth, and prints the milliseconds that a frame takes.

blender -b --factory-startup --python blender_cloth.py -- SHEET.obj FRAMES
"""

import sys
import time

import bpy


def main(sheet_path: str, frames: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 60

    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=(0, 0, 0.25))
    ball = bpy.context.object
    bpy.ops.mesh.primitive_plane_add(size=4)
    for solid in (ball, bpy.context.object):
        solid.modifiers.new("solid", "COLLISION")
        solid.collision.thickness_outer = 0.003

    bpy.ops.wm.obj_import(filepath=sheet_path)
    sheet = bpy.context.selected_objects[0]
    contact = sheet.modifiers.new("cloth", "CLOTH").collision_settings
    contact.distance_min = 0.003
    contact.use_self_collision = True
    contact.self_distance_min = 0.002

    scene.frame_set(1)
    start = time.perf_counter()
    for frame in range(frames):
        scene.frame_set(frame + 2)
    print("milliseconds", 1000 * (time.perf_counter() - start) / frames)


main(sys.argv[-2], int(sys.argv[-1]))
