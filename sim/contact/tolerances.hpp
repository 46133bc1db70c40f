#pragma once

#include <cstddef>

namespace kinelab::sim {

// The distances and counts that contact is tuned by; sim/world/pacing.cpp has how often it runs. None of them
// adds damping or changes a material.
struct ContactTolerances {
  // Cloth is a surface, so contact gives it a thickness: this share of the least height of its typical
  // triangle. Any thicker, and neighbouring triangles would touch when it bends.
  float thickness_share = 0.4F;
  float most_thickness = 0.008F;  // m; coarse cloth would seem to float
  // m. Fabric folds tightly, and thicker layers would pack its folds into a solid that can stand.
  float most_fabric_thickness = 0.003F;

  // These are shares of that thickness. Vertices hold layers apart, so edges, whose pairs are many more, can
  // have less. Layers rest a little inside it, so that the next search finds them again.
  float edge_share = 0.5F;
  float rest_share = 0.75F;
  float threat_share = 0.05F;  // a pair that comes this near may cross

  // These are shares of the radius of a ball or a rope. Its pairs are followed from so far outside it, and it
  // is never let in further than its core.
  float margin_share = 0.25F;
  float core_share = 0.5F;

  // A round is taken again if a ball or a rope ends this deep in something that it was not known to be near.
  float unheld_overlap = 1e-4F;  // m

  // A pair is a contact already if this many more moves like its last would make it one. It is then stopped
  // gently as it arrives, and not by a correction afterwards.
  float foresight = 1;

  // Things that overlap part gradually, or they would be flung apart: a ball or a rope no faster than this,
  // in m/s, and cloth with this time constant, in seconds.
  float parting_speed = 1;
  float parting_time = 0.1F;

  // A skin pushes out what is up to this deep in it, with this time constant, to the thickness that
  // suits the cloth's mesh, or this gap. Only vertices meet it, and with less it would show through the
  // triangles between them.
  float skin_reach = 0.04F;         // m
  float skin_parting_time = 0.02F;  // s
  float least_skin_gap = 0.004F;    // m

  // In m²: what is added to the squared distance of skin that a garment does not cover. It is a little over
  // that gap's.
  float uncovered_handicap = 2e-5F;
  // In m/s²: the most that a hand can give a particle of a skirt. That brushes loose cloth aside, but cannot
  // crush it against the hip, which the hand may be about to pass through.
  float outside_strength = 200;
  // Likewise for cloth that is not worn. A curtain that a chin has hooked slips through it, and is not torn.
  float passing_strength = 5000;

  // A contact of calm cloth keeps its normal and its weights until they are this far out of date, or give a
  // gap that is.
  float persistent_turn = 0.07F;
  float persistent_gap = 2e-5F;  // m

  // A smaller gap or overlap may be only the rounding of positions. Acting on it would shake what is at rest.
  float rounding = 2e-6F;  // m

  // Where fixed corners carry nearly all of a contact's weight, an exact answer would throw the free ones
  // far. So the sum of the free corners' squared weights counts as at least this.
  float least_leverage = 0.2F;

  // Threats are pushed apart in so many attempts, of so many passes, before they are joined into zones.
  int pushing_attempts = 5, pushing_passes = 4;

  // Impulses start from those of the last substep, so few passes are needed.
  int impulse_passes = 2;
  // A ball that is no faster than this many substeps of falling would make it is resting, and does not
  // bounce.
  float resting_substeps = 4;
  int bouncing_sweeps = 8;

  // More pairs than this are a tangle, which would take too long to sort out.
  std::size_t most_pairs_per_vertex = 300;
};

inline constexpr ContactTolerances tolerances;

}  // namespace kinelab::sim
