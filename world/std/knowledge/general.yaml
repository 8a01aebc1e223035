# The top of the taxonomy. For each verb, the nearest kind above a concept that names the verb decides.
# All figures in this folder are model-written estimates.
kbd: 1
kinds:
  abstraction: {concepts: [entity.n.01], modelled: 0.004, head_noun: 0.05, evidence: false}
  physical_thing: {concepts: [physical_entity.n.01], modelled: 0.05, head_noun: 0.2}
  object: {concepts: [object.n.01], modelled: 0.15, head_noun: 0.4, evidence: true, affords: {pick_up: 0.4}}
  keepsake: {concepts: [charm.n.03, curio.n.01, keepsake.n.01, antiquity.n.03], modelled: 0.6, head_noun: 0.7, affords: {pick_up: 0.88}}
  amulet: {concepts: [amulet.n.01], affords: {wear: 0.92, pick_up: 0.95}}
  artifact: {concepts: [artifact.n.01], modelled: 0.4, head_noun: 0.5, affords: {pick_up: 0.65}}
  contraption: {concepts: [instrumentality.n.03], modelled: 0.5, head_noun: 0.6, affords: {pick_up: 0.68}}
  medium: {concepts: [medium.n.01, system.n.01, connection.n.03], modelled: 0.025, head_noun: 0.3, affords: {pick_up: 0.3}}
  money:
    concepts: [currency.n.01, coin.n.01, money.n.01, credit_card.n.01, postage.n.02]
    modelled: 0.6
    head_noun: 0.6
    evidence: true
    affords: {pick_up: 0.95}
  treasure:
    concepts: [treasure.n.01, valuable.n.01, loot.n.01, gift.n.01, ingot.n.01]
    modelled: 0.4
    head_noun: 0.5
    evidence: true
    affords: {pick_up: 0.8}
  award: {concepts: [decoration.n.02, trophy.n.02, trophy.n.01, badge.n.01], modelled: 0.5, head_noun: 0.9, evidence: true, affords: {pick_up: 0.9}}
  shape: {concepts: [shape.n.02], modelled: 0.02, head_noun: 0.12}
  phenomenon: {concepts: [process.n.06, fire.n.01, light.n.01], modelled: 0.06, head_noun: 0.15, evidence: false}

  # What is read.
  writing:
    concepts: [writing.n.02, correspondence.n.01]
    modelled: 0.08
    head_noun: 0.4
    evidence: true
    affords: {read: 0.88, pick_up: 0.8, burn: 0.8}
  document:
    concepts: [document.n.01, document.n.02, letter.n.01, note.n.02, manuscript.n.02, diary.n.01, card.n.03, map.n.01, recipe.n.01, sacred_text.n.01, blueprint.n.02]
    modelled: 0.5
    head_noun: 0.7
    evidence: true
    affords: {read: 0.92, pick_up: 0.92, burn: 0.85}
  legal_instrument: {concepts: [legal_document.n.01, commercial_document.n.01], modelled: 0.06, head_noun: 0.3}
  paperwork: {concepts: [bill.n.02, ticket.n.01, receipt.n.02, passport.n.02, check.n.01, contract.n.01], modelled: 0.5, head_noun: 0.7}
  listing:
    concepts: [bill.n.07, list.n.01, calendar.n.03, circular.n.01]
    modelled: 0.4
    head_noun: 0.6
    evidence: true
    affords: {read: 0.92, pick_up: 0.88}
  book:
    concepts: [book.n.01, book.n.02, magazine.n.01, magazine.n.02, newspaper.n.01, newspaper.n.03, notebook.n.01, daybook.n.02]
    modelled: 0.9
    head_noun: 0.8
    evidence: true
    affords: {read: 0.97, pick_up: 0.95, open: 0.7, burn: 0.85}
  publication: {concepts: [publication.n.01], modelled: 0.3, head_noun: 0.6, affords: {read: 0.9, pick_up: 0.9}}
  notice:
    concepts: [sign.n.02, signboard.n.01, bulletin_board.n.02, gravestone.n.01, brass.n.07, scoreboard.n.01, blackboard.n.01]
    modelled: 0.7
    head_noun: 0.85
    evidence: true
    affords: {read: 0.85, pick_up: 0.25}
  paper: {concepts: [paper.n.01, sheet.n.02], modelled: 0.5, head_noun: 0.3, evidence: true, affords: {pick_up: 0.93, read: 0.3, write: 0.7, burn: 0.95}}
  card: {concepts: [card.n.01, card.n.02, tag.n.01, label.n.04], modelled: 0.4, head_noun: 0.5, evidence: true, affords: {pick_up: 0.95, read: 0.5}}
  playing_card: {concepts: [playing_card.n.01], modelled: 0.06, affords: {play: 0.8, read: 0.1}}

  # Art and ornament.
  creation: {concepts: [creation.n.02], modelled: 0.12, head_noun: 0.4, affords: {pick_up: 0.45}}
  picture: {concepts: [picture.n.01, photograph.n.01, graphic_art.n.01, drawing.n.02], modelled: 0.45, head_noun: 0.8, affords: {pick_up: 0.7}}
  sculpture: {concepts: [plastic_art.n.01, effigy.n.01, gargoyle.n.02, totem.n.02], modelled: 0.6, head_noun: 0.95, affords: {pick_up: 0.25}}
  figurine: {concepts: [figurine.n.01, model.n.04], modelled: 0.3, head_noun: 0.8, affords: {pick_up: 0.7}}
  ornament: {concepts: [decoration.n.01], modelled: 0.3, head_noun: 0.4, affords: {pick_up: 0.65}}
  pattern: {concepts: [design.n.04, molding.n.02, architectural_ornament.n.01, sewing.n.02], modelled: 0.06, head_noun: 0.15, evidence: false, affords: {pick_up: 0.15}}
  flag: {concepts: [flag.n.01, hanging.n.01], modelled: 0.7, head_noun: 0.92, evidence: true, affords: {pick_up: 0.55, burn: 0.8}}
  bouquet: {concepts: [flower_arrangement.n.01], modelled: 0.6, affords: {pick_up: 0.88}}
  decal: {concepts: [decal.n.01, graffito.n.01, blemish.n.01, smudge.n.02, footprint.n.01], modelled: 0.5, head_noun: 1, evidence: false, affords: {pick_up: 0.03}}
