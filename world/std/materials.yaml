# What things are made of. The names are adjectives, since materials share their names with classes, and "stone" is an asset.
kbd: 1

attributes:
  hardness: {min: 0, max: 100}
  burning: {default: false}

actions:
  ignite: {animation: reach, sound: flare}

kinds:
  things_of_wood:
    concepts: [chair.n.01, stool.n.01, bench.n.01, table.n.02, bookcase.n.01, crate.n.01, barrel.n.02, ladder.n.01, lumber.n.01, log.n.01, firewood.n.01]
    is: [woodwork]
  things_of_metal: {concepts: [anvil.n.01, sword.n.01, key.n.01, pan.n.01, caldron.n.01, armor_plate.n.01, safe.n.01, ingot.n.01], is: [metalwork]}
  things_of_stone: {concepts: [rock.n.01, gravestone.n.01, brick.n.01, column.n.07], is: [stonework]}
  things_of_cloth: {concepts: [fabric.n.01, garment.n.01, flag.n.01, curtain.n.01, rug.n.01, bedclothes.n.01], is: [textile]}
  things_of_glass: {concepts: [bottle.n.01, glass.n.02, mirror.n.01], is: [glasswork]}
  things_of_clay: {concepts: [crockery.n.01, ceramic_ware.n.01, plate.n.04, jar.n.01, cup.n.01, mug.n.04], is: [earthenware]}
  things_of_paper: {concepts: [book.n.01, book.n.02, paper.n.01, newspaper.n.03, map.n.01, scroll.n.02], is: [paper_goods]}

# Doors are neither burnt nor broken up, since one that is gone joins nothing.
materials:
  flammable:
    attributes: [burning, scorch, char]
    services:
      flare_up: {when: self.scorch >= 100, do: [self.scorch = 0, self.burning = true]}
      burn_out: {when: self.char >= 100, do: [{create: ash_heap, to: space(self)}, {destroy: self}]}
      # Those who see it put it out or keep away; see danger.yaml.
      draw_attention:
        when: self.burning
        every: 1s
        do: [{each: vulnerable, within: 12, where: 'sees(it, self)', do: ['threat(it, self) = 1']}]
      cool_down: {when: self.char > 0 && !self.burning, every: 1s, do: [self.char -= 0.3]}
      catch_fire:
        action: ignite
        with: lightable
        when: tool.lit && !self.burning && !is(self, "forcible")
        cost: 30
        takes: 2s
        do: [self.burning = true]
      beat_out:
        action: extinguish
        when: self.burning
        takes: 3s
        do: [self.burning = false]
  breakable:
    attributes: [hardness]
    services:
      # Named as smashable's, which comes first: a crate gives way to bare hands.
      shatter:
        action: smash
        when: actor.might >= self.hardness && !is(self, "forcible")
        cost: 30
        takes: 2s
        do: [{create: broken_pieces, to: space(actor)}, {destroy: self}]
  wooden: {is: [flammable, breakable], attributes: {hardness: 20}}
  metallic: {is: [breakable], attributes: {hardness: 90}}
  stony: {is: [breakable], attributes: {hardness: 60}}
  glassy: {is: [breakable], attributes: {hardness: 5}}
  earthen: {is: [breakable], attributes: {hardness: 6}}
  woven: {is: [flammable]}
  papery: {is: [flammable]}

classes:
  ash_heap: {is: [passing_mess]}
  woodwork: {}
  metalwork: {}
  stonework: {}
  textile: {}
  glasswork: {}
  earthenware: {}
  paper_goods: {}

# What a category gives is only a default, so a thing of two kinds is no error, and a game's material wins.
categories:
  usually_wooden: {for: {is: [woodwork]}, material: wooden}
  usually_metallic: {for: {is: [metalwork]}, material: metallic}
  usually_stony: {for: {is: [stonework]}, material: stony}
  usually_woven: {for: {is: [textile]}, material: woven}
  usually_glassy: {for: {is: [glasswork]}, material: glassy}
  usually_earthen: {for: {is: [earthenware]}, material: earthen}
  usually_papery: {for: {is: [paper_goods]}, material: papery}
