# Furniture, fittings and containers.
kbd: 1
kinds:
  furniture: {concepts: [furnishing.n.02], affords: {pick_up: 0.1, push: 0.65, burn: 0.6}}
  seat: {concepts: [seat.n.03, seat.n.04], affords: {sit: 0.97, pick_up: 0.2}}
  sofa: {concepts: [sofa.n.01, chaise_longue.n.01], affords: {lie: 0.85, pick_up: 0.04}}
  bed: {concepts: [bed.n.01, baby_bed.n.01, bedstead.n.01], affords: {lie: 0.97, sit: 0.75, pick_up: 0.05}}
  bedroll: {concepts: [mattress.n.01, sleeping_bag.n.01, bedroll.n.01], affords: {lie: 0.93, sit: 0.6, pick_up: 0.45, contain: 0.1, open: 0.2}}
  table: {concepts: [table.n.02, table.n.03], affords: {pick_up: 0.07, sit: 0.03, contain: 0.05}}
  cabinet:
    concepts: [cabinet.n.01, cabinet.n.03, chest_of_drawers.n.01, wardrobe.n.01, buffet.n.01, cupboard.n.01, drawer.n.01, file.n.03, safe.n.01]
    evidence: true
    affords: {contain: 0.92, open: 0.92, lock: 0.65, pick_up: 0.08, enter: 0.05}
  shelving:
    concepts: [shelf.n.01, bookcase.n.01, etagere.n.01, wall_unit.n.01, rack.n.01, rack.n.05, hallstand.n.01]
    evidence: true
    affords: {contain: 0.6, pick_up: 0.2}
  rug: {concepts: [floor_cover.n.01], affords: {pick_up: 0.55, sit: 0.25, lie: 0.25, push: 0.1}}
  cushion: {concepts: [padding.n.01], affords: {pick_up: 0.9}}
  bedding: {concepts: [bedclothes.n.01, white_goods.n.02], affords: {pick_up: 0.9, wear: 0.15, burn: 0.8}}
  fixture: {concepts: [fixture.n.01], affords: {pick_up: 0.08, operate: 0.5}}
  basin:
    concepts: [sink.n.01, bathtub.n.01, washbasin.n.01, shower.n.01]
    affords: {wash: 0.95, contain: 0.65, operate: 0.45, pick_up: 0.06}
  toilet: {concepts: [toilet.n.02], affords: {sit: 0.85, open: 0.55, contain: 0.4, operate: 0.45}}
  mirror: {concepts: [mirror.n.01], affords: {pick_up: 0.55, break: 0.92, operate: 0.02}}

  container: {concepts: [container.n.01], affords: {contain: 0.88, pick_up: 0.88, open: 0.35}}
  closed_container:
    concepts: [box.n.01, case.n.05, bag.n.01, bag.n.04, can.n.01, canister.n.02, package.n.02, envelope.n.01, bottle.n.01, jar.n.01]
    affords: {contain: 0.93, open: 0.8, pick_up: 0.92, drink: 0.05}
  glassware: {concepts: [bottle.n.01, jar.n.01, glass.n.02, crockery.n.01, ceramic_ware.n.01], affords: {break: 0.9}}
  vase: {concepts: [vase.n.01, urn.n.01], affords: {open: 0.08}}
  large_container:
    concepts: [chest.n.02, coffin.n.01, barrel.n.02, dumpster.n.01, mailbox.n.01, trunk.n.02, strongbox.n.01, case.n.20]
    affords: {contain: 0.95, open: 0.85, pick_up: 0.35, lock: 0.6, push: 0.7}
  tank: {concepts: [tank.n.02, tub.n.02, bunker.n.02, manger.n.01], affords: {contain: 0.85, pick_up: 0.15}}
  bin: {concepts: [bin.n.01, wastepaper_basket.n.01], affords: {contain: 0.95, open: 0.6, pick_up: 0.55}}
  drinking_vessel:
    concepts: [drinking_vessel.n.01, cup.n.01, glass.n.02, bowl.n.01, bowl.n.03, pitcher.n.02, bucket.n.01, basket.n.01]
    affords: {contain: 0.95, pick_up: 0.96, open: 0.05, drink: 0.05}
  tableware: {concepts: [tableware.n.01], affords: {pick_up: 0.97}}
  dish: {concepts: [flatware.n.01, dish.n.01, tray.n.01], affords: {contain: 0.65, pick_up: 0.97, open: 0.03}}
  cutlery: {concepts: [cutlery.n.02, spoon.n.01, ladle.n.01], affords: {contain: 0.15, pick_up: 0.98, open: 0.02}}
  cookware: {concepts: [pot.n.01, pan.n.01], affords: {contain: 0.93, pick_up: 0.92, cook: 0.92, open: 0.4}}
  holder: {concepts: [holder.n.01, sheath.n.01], affords: {contain: 0.6, pick_up: 0.88, operate: 0.03}}
  lid: {concepts: [top.n.09], affords: {pick_up: 0.92}}
