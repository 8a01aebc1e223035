# How assets are named: which words of a name matter, and what they say.
kbd: 1
kinds:
  file_types:
    role: extension
    words: [fbx, obj, glb, gltf, dae, blend, max, ma, mb, stl, ply, usd, usda, usdc, usdz, abc, vox, mdl, mesh, dts, prefab, asset, uasset, umap,
            tscn, scn, tres, res, mat, material, xml, json, yaml, png, jpg, jpeg, tga, psd, svg, webp, gif, ase, aseprite, meta, import]
  engine_words:
    role: noise
    words: [sm, sk, skm, bp, pf, pre, mod, geo, msh, obj, lod, ucx, ubx, col, prefab, preset, mesh, static, skeletal, asset, assets,
            collision, collider, convex, lowpoly, highpoly, poly, hd, sd, hq, lq, rigged, optimized, transformed, combined, modular, generic,
            default, variant, var, ver, version, alt, final, wip, temp, tmp, test, clone, instance, inst, placeholder, proxy, sprite, icon, tex,
            level, lvl, tier, anim, idle, misc, dec, deco, decor, pivot, fbx, glb, gltf]
  determiner_words:
    role: noise
    words: [a, an, the, some, many, several, various, few, his, her, their, its, my, your, our, this, these, those, there, also, other, another,
            very, more, most, each, every, all, any, one, two, three, four, five, six, seven, eight, nine, ten]
  preposition_words:
    role: link
    words: [without, in, inside, into, on, upon, at, by, for, from, to, near, beside, behind, under, over, around, along, against,
            that, which, who, where, and, or, made, covered, used, is, are]
  filling_words: {role: filling, words: [of, with, filled, containing, holding]}
  portion_words:
    role: portion
    words: [piece, bit, part, pile, heap, stack, bunch, bundle, cluster, group, set, pair, row, collection, assortment, lot, type, kind, sort,
            slice, chunk, lump, scrap, fragment, shard, sprig, clove, half, quarter, dozen, array, variety, amount, suit, section, segment]
  look_words:
    role: variant
    words: [red, orange, yellow, green, blue, purple, violet, pink, brown, black, white, grey, gray, tan, beige, cyan, teal, dark, pale, color, colour,
            golden, plain, simple, basic, common, classic, standard, fancy, ornate, luxury, detail, pattern, stripe, style, old, new, modern, antique,
            round, square, oval, rectangle, triangle, circle, flat, shape, diagonal, straight, curve, angle, slope, bend, split,
            medium, regular, normal, long, short, tall, high, low, wide, narrow, thick, thin, single, double, triple, extra,
            left, right, top, bottom, front, back, side, center, centre, middle, corner, edge, end, inner, outer, upper, lower, up, down, out,
            interior, exterior, base, full, clean, male, female, spring, summer, autumn, fall, winter, handed]

  # Words that say what sort of thing follows.
  prop_words: {role: noise, words: [prop, props, item, items, itm, pickup, pickups, object, objects, pro], character: false}
  character_words:
    role: noise
    words: [chr, char, chars, character, characters, npc, npcs]
    hints: [person.n.01, animal.n.01, imaginary_being.n.01, spiritual_being.n.01, zombi.n.03, ghost.n.03]
    confidence: 0.99
  attachment_words: {role: noise, words: [attachment, attachments, attach], hints: [artifact.n.01, body_part.n.01], confidence: 0.5, character: false}
  weapon_words: {role: noise, words: [wep, wpn, weap], hints: [weapon.n.01, implement.n.01, weaponry.n.01, armor.n.01], confidence: 0.9}
  vehicle_words: {role: noise, words: [veh], hints: [vehicle.n.01, conveyance.n.03], confidence: 0.85}
  building_words: {role: noise, words: [bld, bldg, wal], hints: [structure.n.01, way.n.06, surface.n.01, protective_covering.n.01], confidence: 0.85}
  environment_words:
    role: noise
    words: [env, environment, terrain]
    hints: [geological_formation.n.01, plant.n.02, natural_object.n.01, location.n.01, way.n.06, structure.n.01, body_of_water.n.01, earth.n.02]
    confidence: 0.7
  decal_words: {role: noise, words: [decal, decals], hints: [decal.n.01], confidence: 1}
  effect_words: {role: noise, words: [fx, vfx, sfx, ui, hud, skybox], hints: [special_effect.n.01], confidence: 1}
  marker_words: {role: noise, words: [trigger, spawner, spawnpoint, waypoint, navmesh, occluder, gizmo, armature], hints: [point.n.02], confidence: 1}
  primitive_words: {role: variant, words: [cube, sphere, cylinder, quad, torus, material]}
  meal_words: {role: variant, words: [food, foods, ingredient], character: false}

  # Words for the state that a thing is in. More are among those that change what it affords.
  cooked_words: {role: variant, words: [cooked, roast, roasted, fried, grilled, baked, boiled, smoked, stewed], state: cooked, character: false}
  prepared_words: {role: variant, words: [salted, pickled, sliced, chopped], character: false}
  raw_words: {role: variant, words: [raw, uncooked], state: raw, character: false}
  burnt_words: {role: variant, words: [burnt, burned, charred], state: burnt}
  frozen_words: {role: variant, words: [frozen], state: frozen}
  poisonous_words: {role: variant, words: [poisonous, poisoned, toxic, venomous], state: poisonous}
  full_words: {words: [full, filled], state: full}
  dirty_words: {role: variant, words: [dirty, filthy, stained, muddy], state: dirty}
  lit_words: {role: variant, words: [lit, burning], state: lit}
  unlit_words: {role: variant, words: [unlit, extinguished], state: unlit}
  open_words: {role: variant, words: [open, opened], state: open}
  closed_words: {role: variant, words: [closed, shut], state: closed}
  locked_words: {role: variant, words: [locked], state: locked}

  # Words that change what a thing affords.
  toy_words:
    role: variant
    words: [toy, miniature]
    affords: {play: 0.9, pick_up: 0.95, eat: 0.02, drink: 0.02, wield: 0.3, ride: 0.1, drive: 0.05, sit: 0.05, lie: 0.03, cut: 0.05, shoot: 0.3}
    character: false
  imitation_words: {role: variant, words: [fake, faux, replica, imitation, artificial], affords: {eat: 0.02, drink: 0.02}, scales: {operate: 0.02, open: 0.02}, character: false}
  inedible_material_words: {words: [plastic, rubber, wax, wooden, ceramic, porcelain], affords: {eat: 0.02, drink: 0.02}, character: false}
  empty_words: {role: variant, words: [empty], state: empty, scales: {eat: 0.005, drink: 0.005}}
  spent_words: {role: variant, words: [rotten, spoiled, spoilt, mouldy, moldy], state: spoiled, scales: {eat: 0.005, drink: 0.005}}
  dead_words: {role: variant, words: [dead], state: dead, character: false}
  broken_words: {role: variant, words: [broken, destroyed, wrecked, ruined, smashed], state: broken, scales: {operate: 0.005, ride: 0.005, drive: 0.005, play: 0.1}}
  large_words: {role: variant, words: [large, big, huge, giant, massive, enormous, heavy], scales: {pick_up: 0.35}}
  small_words: {role: variant, words: [small, little, tiny, mini, portable, handheld], scales: {pick_up: 2.5}}

  # Words of games and of recent life that WordNet lacks, or has only in another sense.
  paladin_words: {words: [paladin], means: knight.n.01}
  chestplate_words: {words: [chestplate], means: breastplate.n.01}
  hoodie_words: {words: [hoodie], means: sweatshirt.n.01}
  polearm_words: {words: [polearm], means: pike.n.04}
  smartphone_words: {words: [smartphone], means: cellular_telephone.n.01}
  gamepad_words: {words: [gamepad], means: joystick.n.02}
  aircon_words: {words: [aircon], means: air_conditioner.n.01}
