# Buildings, their parts and the land: mostly scenery.
kbd: 1
kinds:
  place:
    concepts: [location.n.01, geological_formation.n.01, land.n.04, land.n.02, body_of_water.n.01, vegetation.n.01, celestial_body.n.01, atmosphere.n.05, cloud.n.02]
    evidence: false
    affords: {pick_up: 0.03}
  structure:
    concepts: [structure.n.01, facility.n.01, excavation.n.03, opening.n.10, surface.n.01, track.n.03, layer.n.01, paving.n.01]
    evidence: false
    affords: {pick_up: 0.06}
  building:
    concepts: [building.n.01, housing.n.01, establishment.n.04, tower.n.01, stronghold.n.01, shelter.n.01]
    affords: {enter: 0.9}
  room: {concepts: [room.n.01, area.n.05], affords: {enter: 0.85}}
  building_part:
    concepts:
      [partition.n.01, floor.n.01, roof.n.01, ceiling.n.01, arch.n.04, fence.n.01, railing.n.01, bannister.n.02, column.n.06, column.n.07,
       beam.n.02, post.n.04, bridge.n.01, balcony.n.02, porch.n.01, rampart.n.01, chimney.n.01, foundation.n.03, canopy.n.03, platform.n.01]
    evidence: false
    affords: {pick_up: 0.04}
  structural_member: {concepts: [structural_member.n.01, panel.n.01], evidence: false, affords: {pick_up: 0.15}}
  way: {concepts: [way.n.06], evidence: false, affords: {pick_up: 0.03}}
  pipe: {concepts: [tube.n.01], evidence: true, affords: {pick_up: 0.62}}
  stairs: {concepts: [stairway.n.01, step.n.04, ramp.n.01], evidence: false, affords: {climb: 0.9, pick_up: 0.03}}
  ladder: {concepts: [ladder.n.01], evidence: true, affords: {climb: 0.97, pick_up: 0.45}}
  door:
    concepts: [movable_barrier.n.01, trap_door.n.01, portcullis.n.01, drawbridge.n.01]
    evidence: true
    affords: {open: 0.96, lock: 0.85, push: 0.7, pick_up: 0.04}
  window: {concepts: [window.n.01], evidence: true, affords: {open: 0.8, contain: 0.02, break: 0.9, pick_up: 0.04}}
  curtain: {concepts: [curtain.n.01, window_blind.n.01], affords: {open: 0.8, pick_up: 0.45, burn: 0.7}}
  fireplace: {concepts: [fireplace.n.01, campfire.n.01, bonfire.n.01], evidence: true, affords: {light: 0.95, operate: 0.55, cook: 0.7, pick_up: 0.03}}
  furnace: {concepts: [furnace.n.01, boiler.n.01], evidence: true, affords: {operate: 0.8, light: 0.7, pick_up: 0.05}}
  cage: {concepts: [cage.n.01, vivarium.n.01, aquarium.n.01], evidence: true, affords: {contain: 0.75, open: 0.6, pick_up: 0.35, enter: 0.3}}
  water_source: {concepts: [well.n.01, fountain.n.01, trough.n.05], evidence: true, affords: {contain: 0.55, pick_up: 0.04}}
  frame: {concepts: [framework.n.03, support.n.07], evidence: true, affords: {pick_up: 0.4}}
  plug: {concepts: [plug.n.01], evidence: true, affords: {pick_up: 0.9}}
  building_material: {concepts: [building_material.n.01, ceramic.n.01], affords: {pick_up: 0.65}}
  timber: {concepts: [lumber.n.01, log.n.01, firewood.n.01], affords: {pick_up: 0.7, burn: 0.95, chop: 0.8}}
  block: {concepts: [block.n.01, sheet.n.06], affords: {pick_up: 0.55}}
  tile: {concepts: [slab.n.01, roofing_material.n.01, covering_material.n.01], evidence: false, affords: {pick_up: 0.3}}
