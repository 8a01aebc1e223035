# The top of the taxonomy. For each verb, the nearest kind above a concept that names the verb decides.
# All figures in this folder are model-written estimates.
kbd: 1
kinds:
  abstraction: {concepts: [entity.n.01], evidence: false}
  object: {concepts: [object.n.01], evidence: true, affords: {pick_up: 0.4}}
  keepsake: {concepts: [charm.n.03, curio.n.01, keepsake.n.01, antiquity.n.03], affords: {pick_up: 0.88}}
  amulet: {concepts: [amulet.n.01], affords: {wear: 0.92, pick_up: 0.95}}
  artifact: {concepts: [artifact.n.01], affords: {pick_up: 0.65}}
  contraption: {concepts: [instrumentality.n.03], affords: {pick_up: 0.68}}
  medium: {concepts: [medium.n.01, system.n.01, connection.n.03], affords: {pick_up: 0.3}}
  money:
    concepts: [currency.n.01, coin.n.01, money.n.01, credit_card.n.01, postage.n.02]
    evidence: true
    affords: {pick_up: 0.95}
  treasure:
    concepts: [treasure.n.01, valuable.n.01, loot.n.01, gift.n.01, ingot.n.01]
    evidence: true
    affords: {pick_up: 0.8}
  award: {concepts: [decoration.n.02, trophy.n.02, trophy.n.01, badge.n.01], evidence: true, affords: {pick_up: 0.9}}
  phenomenon: {concepts: [process.n.06, fire.n.01, light.n.01], evidence: false}

  # What is read.
  writing:
    concepts: [writing.n.02, correspondence.n.01]
    evidence: true
    affords: {read: 0.88, pick_up: 0.8, burn: 0.8}
  document:
    concepts: [document.n.01, document.n.02, letter.n.01, note.n.02, manuscript.n.02, diary.n.01, card.n.03, map.n.01, recipe.n.01, sacred_text.n.01, blueprint.n.02]
    evidence: true
    affords: {read: 0.92, pick_up: 0.92, burn: 0.85}
  listing:
    concepts: [bill.n.07, list.n.01, calendar.n.03, circular.n.01]
    evidence: true
    affords: {read: 0.92, pick_up: 0.88}
  book:
    concepts: [book.n.01, book.n.02, magazine.n.01, magazine.n.02, newspaper.n.01, newspaper.n.03, notebook.n.01, daybook.n.02]
    evidence: true
    affords: {read: 0.97, pick_up: 0.95, open: 0.7, burn: 0.85}
  publication: {concepts: [publication.n.01], affords: {read: 0.9, pick_up: 0.9}}
  notice:
    concepts: [sign.n.02, signboard.n.01, bulletin_board.n.02, gravestone.n.01, brass.n.07, scoreboard.n.01, blackboard.n.01]
    evidence: true
    affords: {read: 0.85, pick_up: 0.25}
  paper: {concepts: [paper.n.01, sheet.n.02], evidence: true, affords: {pick_up: 0.93, read: 0.3, write: 0.7, burn: 0.95}}
  card: {concepts: [card.n.01, card.n.02, tag.n.01, label.n.04], evidence: true, affords: {pick_up: 0.95, read: 0.5}}
  playing_card: {concepts: [playing_card.n.01], affords: {play: 0.8, read: 0.1}}

  # Art and ornament.
  creation: {concepts: [creation.n.02], affords: {pick_up: 0.45}}
  picture: {concepts: [picture.n.01, photograph.n.01, graphic_art.n.01, drawing.n.02], affords: {pick_up: 0.7}}
  sculpture: {concepts: [plastic_art.n.01, effigy.n.01, gargoyle.n.02, totem.n.02], affords: {pick_up: 0.25}}
  figurine: {concepts: [figurine.n.01, model.n.04], affords: {pick_up: 0.7}}
  ornament: {concepts: [decoration.n.01], affords: {pick_up: 0.65}}
  pattern: {concepts: [design.n.04, molding.n.02, architectural_ornament.n.01, sewing.n.02], evidence: false, affords: {pick_up: 0.15}}
  flag: {concepts: [flag.n.01, hanging.n.01], evidence: true, affords: {pick_up: 0.55, burn: 0.8}}
  bouquet: {concepts: [flower_arrangement.n.01], affords: {pick_up: 0.88}}
  decal: {concepts: [decal.n.01, graffito.n.01, blemish.n.01, smudge.n.02, footprint.n.01], evidence: false, affords: {pick_up: 0.03}}
